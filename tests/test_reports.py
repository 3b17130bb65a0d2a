import io
import re
import zipfile
from html import unescape
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.support import MARKUP_NAME, by_file, decide, import_folder, manifest_row, write_files
from woodcore.curation.flags import MISIDENTIFICATION, raise_flag
from woodcore.curation.reviews import record_finding
from woodcore.jobs.launching import train_now
from woodcore.jobs.runs import finished_run
from woodcore.reports.documents import report_file
from woodcore.reports.listings import crossings
from woodcore.reports.readiness import readiness
from woodcore.reports.report import build_report
from woodcore.screening.answers import Answer
from woodcore.screening.cites import bundled_table
from woodcore.screening.trial import Trial

KHAYA, SENEGAL, TEAK = "Khaya ivorensis", "Khaya senegalensis", "Tectona grandis"
SANDERS, PADAUK = "Pterocarpus santalinus", "Pterocarpus indicus"


def trial_of(said, *, numbered=True, per_specimen=1):
    """`said` has each wood's answers."""
    lineages = [{"species": name, "genus": name.split()[0], "family": "F"} for name in said]

    def row(lineage, specimen, use):
        name = lineage["species"]
        about = {"specimen": f"{name} {specimen}", "use": use, "provisional": not numbered}
        return manifest_row(taxon=name, label=name, **lineage, **about)

    rows = [
        row(lineage, index // per_specimen, "test")
        for lineage in lineages
        for index in range(len(said[lineage["species"]]))
    ]
    ranks = ("species", "genus")
    settings = SimpleNamespace(rank="species", ranks=ranks, classes=lineages, labels=list(said))
    manifest = rows + [row(lineage, "learnt", "learn") for lineage in lineages]
    run = SimpleNamespace(folder=SimpleNamespace(settings=settings, manifest=manifest))
    trial = Trial(SimpleNamespace(run=run, rows=rows))
    given = [name for names in said.values() for name in names]
    vars(trial)["answers"] = [Answer(name, name and ranks[" " not in name]) for name in given]
    return trial


@pytest.mark.parametrize(
    ("said", "options", "states"),
    [
        ({KHAYA: [KHAYA] * 4 + [None], TEAK: []}, {}, ["Ready", "Untested"]),
        ({KHAYA: [KHAYA] * 4}, {}, ["Untested"]),
        ({KHAYA: [KHAYA] * 99}, {"numbered": False}, ["Untested"]),
        ({KHAYA: [KHAYA] * 40}, {"per_specimen": 10}, ["Untested"]),
        ({KHAYA: [KHAYA, "Khaya"] * 3}, {}, ["Only to genus"]),
        ({KHAYA: [KHAYA] * 5, SENEGAL: [KHAYA, SENEGAL] * 3}, {}, ["Only to genus"] * 2),
        ({KHAYA: [KHAYA, None] * 3}, {}, ["Not ready"]),
        ({KHAYA: [KHAYA] * 5, TEAK: [KHAYA]}, {}, ["Not ready"] * 2),
    ],
)
def test_readiness(said, options, states):
    assert [own.state for own in readiness(trial_of(said, **options))] == states


def test_only_a_wrong_name_crosses_the_listings():
    trial = trial_of(
        {
            KHAYA: [TEAK, SANDERS, KHAYA, None],
            SANDERS: [PADAUK, "Pterocarpus"],
            PADAUK: [PADAUK, "Tectona"],
            TEAK: ["Khaya", TEAK, TEAK],
        }
    )
    screener = SimpleNamespace(judge=trial.judge, cites=bundled_table(), run=trial.evaluation.run)
    found = crossings(trial, screener)
    shares = (found.listed_as_unlisted, found.listed_as_by_origin, found.unlisted_as_listed)
    assert [(own.count, own.images) for own in shares] == [(2, 8), (1, 2), (1, 3)]
    assert found.escaping == [KHAYA, PADAUK, SANDERS]


def test_the_file_the_tables_and_evaluate_agree(trained, woodcore, tmp_path):
    figures = woodcore("evaluate")
    for suffix in ("html", "xlsx", "zip"):
        written = woodcore("report", "--out", tmp_path / f"r.{suffix}")
    assert (written["answers"], written["claims"]) == (figures["answers"], figures["claims"])
    sheets, page = (
        pd.read_excel(tmp_path / "r.xlsx", None, engine="openpyxl"),
        (tmp_path / "r.html").read_text(),
    )
    for rank, row in zip(
        ("species", "genus", "family"), sheets["Accuracy by rank"].values, strict=True
    ):
        own = figures[rank]
        expected = [own["accuracy"], *own["intervals"]["accuracy"], own["n"], own["specimens"]]
        assert list(row[1:]) == pytest.approx(expected)
        assert f"{own['accuracy']:.1%}" in page
    species = sheets["Accuracy by species"]
    classes = [[own["recall"], *own["recall_interval"]] for own in figures["species"]["classes"]]
    assert species.iloc[:, 1:4].to_numpy() == pytest.approx(np.array(classes))

    assert not re.search(r"<script|<link|(src|href)=\"(?!data:)", page)
    assert MARKUP_NAME in unescape(page) and '<b>"oak' not in page
    cell = openpyxl.load_workbook(tmp_path / "r.xlsx")["Accuracy by species"]["A5"]
    assert (cell.value, cell.data_type) == (MARKUP_NAME, "s")
    text = zipfile.ZipFile(tmp_path / "r.zip").read("accuracy-by-species.csv")
    assert pd.read_csv(io.BytesIO(text))["Species"].iloc[-1] == f"'{MARKUP_NAME}"
    assert "end in .html" in woodcore("report", "--out", tmp_path / "r.pdf", fails=True)


def test_what_qualifies_the_figures_and_what_to_do_follow_the_work(trained, woodcore):
    run = finished_run(trained)
    before = build_report(trained, run)
    assert "one source" in before.qualifications[-1]
    assert any(step.action.startswith("Review ") for step in before.steps)
    image = by_file(trained)["40-0.jpg"]
    decide(trained, record_finding, image, run.name, "artifact", image["taxon"])
    decide(trained, raise_flag, "B40", MISIDENTIFICATION)
    after = build_report(trained, run)
    steps = [f"{step.action}. {step.why}" for step in after.steps]
    assert "Resolve 1 open flag. They are on B40." in steps
    assert any("an artifact misled it" in step for step in steps)
    assert "2 images left out" in after.qualifications[-1]
    assert after.headline == before.headline

    woodcore("train")
    later = build_report(trained, finished_run(trained))
    assert any("after a model had disagreed" in words for words in later.qualifications)
    (history,) = (table for table in later.tables if table.title == "Accuracy over time")
    assert [row["Accuracy"].images for row in history.rows] == [10, 8]


@pytest.mark.parametrize("rank", ["genus", "family"])
def test_a_coarser_run_has_a_report(imported, small, rank):
    report = build_report(imported, train_now(imported, small("quick", rank=rank)))
    assert list(report.headline) == [f"Right {rank}", "No answer", "Wrong name"]
    assert b"Only to genus" not in report_file(report, ".html")


def test_a_run_without_test_images_claims_nothing(workspace, small, tmp_path, woodcore):
    import_folder(workspace, write_files(tmp_path / "photos", ["Oak/1/a.png", "Ash/2/a.png"]))
    report = build_report(workspace, train_now(workspace, small("quick")))
    assert (report.woods["Untested"], set(report.headline.values())) == (["Ash", "Oak"], {None})
    assert b"<b>untested</b>" in report_file(report, ".html") and report_file(report, ".xlsx")
    out = tmp_path / "model.zip"
    assert "answer nothing" in woodcore("export", "model", "--out", out, fails=True)
    assert not out.exists()
