"""Accounts, and roles as they hold beneath the pages."""

import io
from dataclasses import replace

import pytest

from benchmarks.kills import note_event
from tests.support import PASSWORD, add_staff, by_file, decide, write_files
from tests.test_pages import labelled, open_page, words
from woodcore.access import sessions
from woodcore.access.roles import NotAllowed
from woodcore.annotation.events import save_events
from woodcore.api import Lab, WoodcoreError
from woodcore.catalog.events import Search
from woodcore.collection.browsing import set_family
from woodcore.collection.sheets import read_sheet
from woodcore.curation import determinations, flags, marking, regrouping, reviews, taxa
from woodcore.curation.deciding import undo
from woodcore.hosts import answers_to
from woodcore.jobs import control, runs
from woodcore.jobs.launching import freeze_run
from woodcore.jobs.options import TrainOptions
from woodcore.screening.cases import refer
from woodcore.upkeep import accounts
from woodcore.upkeep.backups import back_up
from woodcore.upkeep.checking import check
from woodcore.upkeep.history import search_history

ROLES = ("anatomist", "curator", "manager", "administrator")
WORKERS, CURATOR, ADMINISTRATOR = {"anatomist", "curator"}, {"curator"}, {"administrator"}
GROUNDS = ("a curator", "sections")


def image(workspace):
    return by_file(workspace)["31-0.jpg"]


ACTS = {
    "read": (set(ROLES), lambda own: Lab(own).download("history", ".csv")),
    "mark": (WORKERS, lambda own: decide(own, marking.mark_images, [image(own)], "good")),
    "review": (
        WORKERS,
        lambda own: decide(own, reviews.record_finding, image(own), "run-1", "poor", ""),
    ),
    "flag": (WORKERS, lambda own: decide(own, flags.raise_flag, "B31", "other", "Odd")),
    "screen": (WORKERS, lambda own: Lab(own).model().recognise([])),
    "refer": (WORKERS, lambda own: refer(own, 1)),
    "train": (WORKERS, lambda own: freeze_run(own, TrainOptions())),
    "cancel": (WORKERS, lambda own: control.cancel_run(own, "9")),
    "resume": (WORKERS, lambda own: control.resume_now(own, "9")),
    "unpack": (WORKERS, lambda own: control.unpack_results(own, io.BytesIO())),
    "re-determine": (
        CURATOR,
        lambda own: decide(own, determinations.redetermine, "B31", "Oak", *GROUNDS),
    ),
    "name the named": (CURATOR, lambda own: decide(own, determinations.name_unnamed, "B31", "Ash")),
    "exclude": (CURATOR, lambda own: decide(own, determinations.exclude, "B31", "")),
    "number": (CURATOR, lambda own: decide(own, regrouping.give_number, "B40", own.user)),
    "synonym": (
        CURATOR,
        lambda own: decide(own, taxa.add_alias, "Acajou", taxa.TRADE_NAME, "Khaya"),
    ),
    "family": (CURATOR, lambda own: set_family(own, "Khaya", "Rutaceae")),
    "update": (
        CURATOR,
        lambda own: Lab(own).update(read_sheet("s.csv", f"specimen,by\nB31,{own.user}".encode())),
    ),
    "use": (CURATOR, lambda own: runs.use_run(own, "1")),
    "delete": (CURATOR, lambda own: runs.delete_run(own, "9")),
    "add": (ADMINISTRATOR, lambda own: accounts.add_account(own, "a@lab.test", ["manager"], None)),
    "promote": (ADMINISTRATOR, lambda own: accounts.set_roles(own, "a@lab.test", ["curator"])),
    "reset": (ADMINISTRATOR, lambda own: accounts.reset_password(own, "manager", PASSWORD)),
    "allow": (ADMINISTRATOR, lambda own: accounts.allow_folder(own, "/")),
    "back up": (ADMINISTRATOR, lambda own: back_up(own, own.root.with_name("b.zip"))),
    "check": (ADMINISTRATOR, check),
    "export to a path": (
        ADMINISTRATOR,
        lambda own: Lab(own).export("labels", own.root.with_name("t.csv")),
    ),
    "undo an import": (CURATOR, lambda own: Lab(own).undo_import(1)),
}


def is_allowed(act, workspace):
    try:
        act(workspace)
    except WoodcoreError as error:  # any other fault shows that it got past the door
        return not isinstance(error, NotAllowed)
    return True


def test_each_role_may_do_its_own_work_and_no_other(trained):
    add_staff(trained)
    for name, (roles, act) in ACTS.items():
        assert {role for role in ROLES if is_allowed(act, replace(trained, user=role))} == roles, (
            name
        )


@pytest.fixture
def staff(imported):
    add_staff(imported)
    return {role: replace(imported, user=role) for role in ROLES}


def test_an_anatomist_takes_back_only_their_own(staff, tmp_path):
    anatomist, curator = staff["anatomist"], staff["curator"]
    theirs = decide(curator, flags.raise_flag, "B31", "other", "Odd")
    decide(anatomist, flags.raise_flag, "B31", "other", "Odd")
    first, second = flags.list_flags(anatomist)
    decide(anatomist, flags.withdraw, "B31", second.id)
    assert not is_allowed(lambda own: decide(own, flags.withdraw, "B31", first.id), anatomist)
    assert not is_allowed(lambda own: undo(own, theirs), anatomist)
    Lab().import_images(write_files(tmp_path / "more", ["x.png"]))
    undo(
        anatomist,
        decide(
            anatomist, determinations.name_unnamed, by_file(curator)["x.png"]["specimen"], "Oak"
        ),
    )
    assert [flag.state for flag in flags.list_flags(anatomist)] == ["open", "withdrawn"]


def test_rights_end_with_the_role_or_the_account(staff, imported):
    event = note_event(image(imported)["hash"], "page")
    accounts.set_roles(imported, "anatomist", ["manager"])
    accounts.remove_account(imported, "curator")
    for own in ("anatomist", "curator"):
        assert "Only an anatomist" in save_events(staff[own], [event])[0]["message"]
    assert len(Lab().table("history")) == 1


def test_only_an_administrator_names_any_path(staff, imported, tmp_path):
    inbox, private = (
        write_files(tmp_path / "inbox", ["Oak/a.png"]),
        write_files(tmp_path / "inbox2", ["Ash/b.png"]),
    )
    (inbox / "link").symlink_to(private)
    lab = Lab(staff["curator"])
    assert not is_allowed(lambda own: lab.import_images(inbox), None)
    accounts.allow_folder(staff["administrator"], inbox)
    for path in (private, inbox / "link", inbox / ".." / "inbox2", tmp_path / "absent", "inbox"):
        with pytest.raises(NotAllowed):
            lab.import_images(path)
    assert not is_allowed(lambda own: lab.import_images(inbox, private / "s.csv"), None)
    assert not is_allowed(lambda own: lab.train(weights=str(private)), None)
    done = lab.import_images(inbox)
    assert (done.count, done.skipped["file"].tolist()) == (1, ["link"])
    accounts.set_roles(imported, "curator", ["curator", "administrator"])
    assert lab.import_images(private).count == 1


def test_history_names_the_person_and_can_be_filtered(staff, imported):
    decide(staff["anatomist"], marking.mark_images, [image(imported)], "good")
    undo(staff["curator"], decide(staff["curator"], determinations.exclude, "B31", "Rotten"))
    freeze_run(staff["anatomist"], TrainOptions())

    def found(reader="manager", **search):
        return [
            (own["person"], own["kind"])
            for own in search_history(staff[reader], Search(**search))[0]
        ]

    assert found(person="anatomist") == [("anatomist", "Model"), ("anatomist", "Annotation")]
    assert found(words="rotten b31") == [("curator", "Undo"), ("curator", "Curation")]
    assert (found(until=1), found(kind="Account"), len(found("administrator", kind="Account"))) == (
        [],
        [],
        4,
    )


def test_the_history_page_filters_and_undoes(imported):
    decide(imported, marking.mark_images, [image(imported)], "good")
    app = labelled(open_page("History").selectbox, "Kind").select("Annotation").run()
    assert "Marked 31-0.jpg" in words(app) and "Imported" not in words(app)
    labelled(app.button, "Undo").click().run()
    assert image(imported)["mark"] is None


def test_accounts_from_the_command_line(woodcore, workspace, monkeypatch, tmp_path):
    assert "needs an administrator" in woodcore(
        "users", "add", "a", "--role", "curator", fails=True
    )
    assert not workspace.has_sign_in
    made = woodcore("users", "add", "Ana", "--role", "administrator", "--role", "curator")
    assert made["users"] == [
        {"name": "Ana", "roles": ["curator", "administrator"], "provider": False}
    ]
    stored = workspace.root / "accounts.json"
    assert "$argon2id$" in stored.read_text() and made["password"] not in stored.read_text()
    assert stored.stat().st_mode & 0o077 == 0
    account = sessions.Doorkeeper().admit(workspace.root, " ana", made["password"])
    token = sessions.token_for(workspace.root, account)
    assert sessions.holder_of(workspace.root, token).name == "Ana"
    assert sessions.holder_of(workspace.root, token[:-2]) is None
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
    assert woodcore("users", "password", "Ana", "--password-stdin")["password"] is None
    assert sessions.holder_of(workspace.root, token) is None
    assert "needs an administrator" in woodcore("users", "remove", "Ana", fails=True)
    assert "already an account" in woodcore("users", "add", "ANA", "--role", "manager", fails=True)
    assert "overlaps the workspace" in woodcore("users", "allow", tmp_path, fails=True)


def test_failures_slow_further_tries(workspace):
    add_staff(workspace)
    now = [0.0]
    door = sessions.Doorkeeper(lambda: now[0])

    def outcome(password, name="curator"):
        try:
            return door.admit(workspace.root, name, password, "here").name
        except WoodcoreError as error:
            return str(error)

    assert {outcome("wrong") for _ in range(3)} == {outcome("wrong", "nobody")}
    assert outcome(PASSWORD) == "Too many tries. Wait 2 seconds."
    now[0] += 2
    assert [outcome("wrong"), outcome(PASSWORD)][1] == "Too many tries. Wait 4 seconds."
    assert outcome(PASSWORD, "manager") == "manager"
    now[0] += 4
    assert outcome(PASSWORD) == "curator"
    assert "Too many" in [outcome("wrong", f"guess {number}") for number in range(20)][-1]


def test_a_page_without_a_session_shows_nothing(imported):
    add_staff(imported)
    shown = words(open_page("Home"))
    assert "not signed in" in shown and "collection" not in shown


def test_host_names(monkeypatch):
    monkeypatch.setenv("WOODCORE_HOST_NAMES", "Wood.Lab.test")
    hosts = ("localhost", "wood.lab.test", "192.0.2.7", "elsewhere.test", None)
    assert [answers_to(host, "127.0.0.1") for host in hosts] == [True, True, False, False, False]
    assert [answers_to(host, "0.0.0.0") for host in hosts] == [True, True, True, False, False]
