import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import MARKUP_NAME, by_file, decide, import_folder, speckle, write_files
from woodcore.annotation.events import save_events
from woodcore.annotation.items import describe_images
from woodcore.annotation.queues import QueueChoice, last_choice, open_queue
from woodcore.catalog.decisions import Viewpoint
from woodcore.curation.deciding import Stale, apply_anyway, current_version, undo
from woodcore.curation.determinations import confirm, exclude, redetermine
from woodcore.curation.features import assess, edit_profile, read_profile
from woodcore.curation.flags import MISIDENTIFICATION, comment_on, list_flags, raise_flag
from woodcore.curation.marking import draw_region, mark_images, set_scale
from woodcore.curation.records import held_decisions, read_history, read_record
from woodcore.curation.regrouping import give_number, merge, split_off
from woodcore.curation.taxa import add_alias, list_aliases, rename_taxon
from woodcore.errors import WoodcoreError
from woodcore.jobs.launching import preview_run
from woodcore.jobs.options import TrainOptions

KHAYA, CEDRELA = "Khaya ivorensis", "Cedrela odorata"
BLOCKS = {"K1": "train", "K2": "train", "K3": "test", "C1": "train", "C2": "train", "C3": "test"}
GROUNDS = ("the curator", "thin sections")


def file(block, view="a"):
    return f"{BLOCKS[block]}/{KHAYA if block[0] == 'K' else CEDRELA}/{block}/{view}.png"


@pytest.fixture
def photos(workspace, tmp_path):
    folder = write_files(tmp_path / "photos", [file(b, view) for b in BLOCKS for view in "ab"])
    import_folder(workspace, folder)
    return folder


def standing(workspace, block, *keys):
    return tuple(by_file(workspace)[file(block)][key] for key in keys)


def looking(workspace, page="mine"):
    return Viewpoint(page, current_version(workspace))


def test_a_flag_is_discussed_and_resolved_and_all_of_it_can_be_undone(workspace, photos):
    before = by_file(workspace)
    made = [decide(workspace, raise_flag, "K1", MISIDENTIFICATION, MARKUP_NAME)]
    assert preview_run(workspace, TrainOptions()).left_out == {
        "of specimens flagged as perhaps misidentified": 2
    }
    made.append(decide(workspace, comment_on, "K1", list_flags(workspace)[0].id, "Marginal bands."))
    (flag,) = list_flags(workspace)
    assert (flag.state, flag.text, flag.comments[0]["text"]) == (
        "in discussion",
        MARKUP_NAME,
        "Marginal bands.",
    )
    made.append(decide(workspace, redetermine, "K1", "cedrela_odorata L.", *GROUNDS))
    assert standing(workspace, "K1", "taxon", "genus", "flagged", "written_name") == (
        CEDRELA,
        "Cedrela",
        False,
        KHAYA,
    )
    assert list_flags(workspace)[0].state == "re-determined"
    latest = read_history(workspace, read_record(workspace, "K1").subjects)[0]
    assert latest["summary"].endswith("by the curator. Basis: thin sections.")
    assert latest["person"] and latest["made"]
    for decision in reversed(made):
        undo(workspace, decision)
    assert (by_file(workspace), list_flags(workspace)) == (before, [])
    assert [own["undone"] for own in read_history(workspace)] == [True] * 3 + [False]


def test_only_a_misidentification_keeps_a_specimen_out(workspace, photos):
    decide(workspace, raise_flag, "K1", "poor surface")
    decide(workspace, exclude, "C1", "Sapwood only.")
    decide(workspace, mark_images, [by_file(workspace)[file("K2")]], "exclude")
    assert preview_run(workspace, TrainOptions()).left_out == {
        "of excluded specimens": 2,
        "marked to be excluded": 1,
    }


def test_suspecting_an_image_flags_its_specimen_until_the_mark_changes(workspace, photos):
    decide(workspace, mark_images, [by_file(workspace)[file("K1", "b")]], "suspect")
    assert standing(workspace, "K1", "flagged") == (True,)
    decide(workspace, mark_images, [by_file(workspace)[file("K1", "b")]], "good")
    assert [flag.state for flag in list_flags(workspace)] == ["withdrawn"]


def test_a_stale_change_is_kept_but_does_not_overwrite(workspace, photos):
    stale = looking(workspace)
    decide(workspace, redetermine, "K1", CEDRELA, *GROUNDS, viewpoint=looking(workspace, "theirs"))
    with pytest.raises(Stale, match=r"Re-determined K1.*Yours is kept"):
        decide(workspace, confirm, "K1", KHAYA, *GROUNDS, viewpoint=stale)
    assert standing(workspace, "K1", "taxon") == (CEDRELA,)
    decide(workspace, exclude, "K2", "", viewpoint=stale)
    apply_anyway(workspace, held_decisions(workspace)[0]["decision"])
    assert (standing(workspace, "K1", "taxon"), held_decisions(workspace)) == ((KHAYA,), [])


def test_a_change_to_a_specimen_that_was_merged_away_is_held(workspace, photos):
    stale = looking(workspace)
    decide(workspace, merge, "K1", "K2")
    for act in ((exclude, "K1", ""), (raise_flag, "K1", MISIDENTIFICATION)):
        with pytest.raises(Stale, match="Merged K1 into K2"):
            decide(workspace, *act, viewpoint=stale)
    for held in held_decisions(workspace):
        with pytest.raises(WoodcoreError, match="since been merged"):
            apply_anyway(workspace, held["decision"])


def test_resolving_leaves_open_a_flag_that_the_curator_has_not_seen(workspace, photos):
    stale = looking(workspace)
    decide(workspace, raise_flag, "K1", MISIDENTIFICATION)
    decide(workspace, confirm, "K1", KHAYA, *GROUNDS, viewpoint=stale)
    assert standing(workspace, "K1", "flagged") == (True,)


def test_a_merge_of_two_splits_trains_and_takes_its_flag_along(workspace, photos):
    decide(workspace, raise_flag, "K1", MISIDENTIFICATION)
    merged = decide(workspace, merge, "K1", "K3")
    assert standing(workspace, "K1", "specimen", "split", "flagged") == ("K3", "train", True)
    assert standing(workspace, "K3", "split") == ("train",)
    assert [flag.specimen["specimen"] for flag in list_flags(workspace)] == ["K3"]
    undo(workspace, merged)
    assert standing(workspace, "K3", "split", "flagged") == ("test", False)


def test_a_merge_is_not_undone_from_under_a_later_change(workspace, photos):
    merged = decide(workspace, merge, "K1", "K3")
    flagged = decide(workspace, raise_flag, "K3", MISIDENTIFICATION)
    with pytest.raises(WoodcoreError, match="Undo that first: Flagged K3"):
        undo(workspace, merged)
    for decision in (flagged, merged):
        undo(workspace, decision)
    assert standing(workspace, "K1", "specimen") == ("K1",)


def test_split_off_images_keep_their_name_and_side(workspace, photos):
    decide(workspace, split_off, "K3", [by_file(workspace)[file("K3")]["hash"]])
    specimen, *rest = standing(workspace, "K3", "specimen", "provisional", "taxon", "split")
    assert rest == [True, KHAYA, "test"]
    decide(workspace, give_number, specimen, "0042", "MADw")
    assert standing(workspace, "K3", "accession", "taxon", "split") == ("MADw 0042", KHAYA, "test")
    assert by_file(workspace)[file("K3", "b")]["specimen"] == "K3"


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        ((merge, "K1", "C1"), "re-determine the wrong one first"),
        ((give_number, "K1", "K2"), "merge them"),
        ((split_off, "K1", []), "but not all"),
        ((redetermine, "K1", CEDRELA, "", ""), "who made the determination"),
        ((redetermine, "K1", " ", *GROUNDS), "Type the name"),
        ((add_alias, CEDRELA, "synonym", KHAYA), "Merge it"),
        ((rename_taxon, "Khaya nova", KHAYA), "No specimen is called"),
        ((set_scale, "photos", 0), "above 0"),
    ],
)
def test_a_slip_is_named_and_saves_nothing(workspace, photos, act, cause):
    with pytest.raises(WoodcoreError, match=cause):
        decide(workspace, *act)
    assert len(read_history(workspace)) == 1  # the import


def test_importing_again_undoes_no_curation(workspace, photos):
    decide(workspace, redetermine, "K1", CEDRELA, *GROUNDS)
    decide(workspace, merge, "K1", "C1")
    decide(workspace, redetermine, "K2", "Khaya anthotheca", *GROUNDS)
    decide(workspace, split_off, "C2", [by_file(workspace)[file("C2")]["hash"]], "C9")
    before = by_file(workspace)
    import_folder(workspace, write_files(photos, [file("K2", "new")]))
    after = by_file(workspace)
    added = after.pop(file("K2", "new"))
    assert after == before
    assert (added["specimen"], added["taxon"]) == ("K2", "Khaya anthotheca")


def test_a_flag_survives_an_import_that_gives_the_number(workspace, tmp_path):
    folder = write_files(tmp_path / "loose", {"Oak/a.png": speckle("a")})
    import_folder(workspace, folder)
    decide(workspace, raise_flag, by_file(workspace)["Oak/a.png"]["specimen"], MISIDENTIFICATION)
    import_folder(workspace, folder, "file,specimen\nOak/a.png,B7")
    assert by_file(workspace)["Oak/a.png"]["flagged"]
    decide(workspace, redetermine, "B7", "Ash", *GROUNDS)
    image = by_file(workspace)["Oak/a.png"]
    assert (image["taxon"], image["disputed"], image["flagged"]) == ("Ash", False, False)


def test_a_renamed_taxon_keeps_its_other_names_and_later_imports_follow(workspace, photos):
    decide(workspace, add_alias, "African mahogany", "trade name", KHAYA)
    decide(workspace, rename_taxon, KHAYA, "Khaya anthotheca")
    assert [tuple(alias.values()) for alias in list_aliases(workspace)] == [
        ("African mahogany", "trade name", "Khaya anthotheca"),
        (KHAYA, "synonym", "Khaya anthotheca"),
    ]
    import_folder(workspace, write_files(photos, [f"train/{KHAYA}/K8/a.png"]))
    assert {image["taxon"] for image in by_file(workspace).values()} == {
        "Khaya anthotheca",
        CEDRELA,
    }
    decide(workspace, rename_taxon, "Khaya anthotheca", KHAYA)
    assert standing(workspace, "K1", "taxon") == (KHAYA,)
    assert [alias["name"] for alias in list_aliases(workspace)] == [
        "African mahogany",
        "Khaya anthotheca",
    ]


def test_a_profile_is_drawn_from_trusted_specimens_and_can_be_overruled(workspace, photos):
    def tyloses():
        return next(
            own.state for own in read_profile(workspace, KHAYA) if own.feature.key == "tyloses"
        )

    assert tyloses() is None
    decide(workspace, assess, "K1", "tyloses", "present")
    decide(workspace, assess, "K2", "tyloses", "absent")
    assert tyloses() == "variable"
    decide(workspace, exclude, "K2", "")
    assert tyloses() == "present"
    decide(workspace, edit_profile, KHAYA, "tyloses", "absent")
    assert tyloses() == "absent"


def test_artifacts_on_training_images_are_frozen_with_the_run(workspace, photos):
    for block, label in (("K1", "crack"), ("K2", "rays"), ("K3", "crack")):
        region = {"label": label, "shape": "polygon", "points": [[4, 3], [8, 3], [99, 6]]}
        decide(workspace, draw_region, by_file(workspace)[file(block)], "r", region)
    rows = preview_run(workspace, TrainOptions("vgg16-avg")).manifest
    assert {row.file: json.loads(row.artifacts) for row in rows if row.artifacts} == {
        file("K1"): [[0.25, 0.25, 0.5, 1]]
    }


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.sampled_from("msru"), st.integers(0, 11), st.integers(0, 11)),
        min_size=4,
        max_size=8,
    )
)
def test_no_run_of_decisions_loses_an_image_or_cuts_a_specimen(workspace, photos, steps):
    for kind, first, second in steps:
        images = list(by_file(workspace).values())
        one, other = images[first], images[second]
        with suppress(WoodcoreError):
            if kind == "m":
                decide(workspace, merge, one["specimen"], other["specimen"])
            elif kind == "s":
                decide(workspace, split_off, one["specimen"], [one["hash"]])
            elif kind == "r":
                decide(workspace, redetermine, one["specimen"], other["taxon"], *GROUNDS)
            elif history := read_history(workspace)[:-1]:  # all but the import
                undo(workspace, history[first % len(history)]["decision"])
    images = by_file(workspace).values()
    assert len(images) == 12
    assert all(image["taxon"] for image in images)
    assert len({(i["specimen"], i["split"]) for i in images}) == len(
        {i["specimen"] for i in images}
    )


def event(workspace, number, image, page="mine", **change):
    return {
        "id": f"{page} {number}",
        "page": page,
        "seen": current_version(workspace),
        "images": [image["hash"]],
        **change,
    }


def test_an_event_sent_twice_lands_once_and_a_bad_one_spoils_no_other(workspace, photos):
    image = by_file(workspace)[file("K1")]
    events = [
        event(workspace, 1, image, type="mark", value="good"),
        event(workspace, 2, image, type="mark", value="splendid"),
        event(workspace, 3, image, type="mark", value="archetype"),
        event(workspace, 4, image, type="note", value=MARKUP_NAME),
        event(workspace, 5, image, type="undo", key="mine 3"),
    ]
    for _ in "12":
        assert [problem["id"] for problem in save_events(workspace, events)] == ["mine 2"]
    (item,) = describe_images(workspace, [image["hash"]], None)["items"]
    assert (item["mark"], item["note"], len(read_history(workspace))) == ("good", MARKUP_NAME, 4)


def test_two_anatomists_on_one_image(workspace, photos):
    image = by_file(workspace)[file("K1")]
    theirs, same, mine = (
        event(workspace, 1, image, page, type="mark", value=mark)
        for page, mark in (("theirs", "good"), ("third", "good"), ("mine", "artifact"))
    )
    assert [(own["id"], own["held"]) for own in save_events(workspace, [theirs, same, mine])] == [
        ("mine 1", True)
    ]
    assert standing(workspace, "K1", "mark") == ("good",)
    assert save_events(workspace, [event(workspace, 2, image, type="insist", key="mine 1")]) == []
    assert standing(workspace, "K1", "mark") == ("artifact",)


def test_a_queue_resumes_where_it_stopped(workspace, photos):
    khaya = QueueChoice("all", {"genus": "Khaya"})
    hashes = open_queue(workspace, khaya).images
    save_events(
        workspace,
        [event(workspace, 1, {"hash": hashes[0]}, type="mark", value="good")],
        (khaya.key, hashes[4]),
    )
    queue = open_queue(workspace, last_choice(workspace))
    assert (queue.images, queue.start, queue.marked, queue.total) == (hashes, 4, 1, 6)
    assert open_queue(workspace, QueueChoice("unseen", khaya.filters)).images == hashes[1:]
