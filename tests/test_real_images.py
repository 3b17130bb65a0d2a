"""Figures on photographs, which cannot be shipped with the project."""

import os
from pathlib import Path

import pytest

from benchmarks.cameras import accuracy, identified
from benchmarks.swfu import Swfu, is_wrong, wood_of
from woodcore.files import BUNDLE

DATA = Path(os.environ.get("WOODCORE_TEST_DATA", BUNDLE.parent / "shared/data"))


@pytest.mark.skipif(not (DATA / "swfu21").is_dir(), reason="WOODCORE_TEST_DATA has no swfu21")
def test_swfu21(woodcore, workspace):
    imported = woodcore("import", DATA / "swfu21/phone", "--sheet", DATA / "swfu21/phone-split.csv")
    assert (imported["imported"], imported["skipped"], len(imported["taxa"])) == (1125, [], 21)
    figures = woodcore("train")
    assert figures["species"]["n"] == 169
    assert figures["species"]["accuracy"] >= 0.97
    assert "likely too high" in figures["caveats"][0]
    answers = {name: own["share"] for name, own in figures["answers"].items()}
    assert answers["right"] >= 0.85 and answers["right"] + answers["genus_only"] >= 0.9
    for folder, count in (("lamia44", 44), ("board-faces", 30), ("swfu21/other-cameras", 218)):
        named = [
            own["answer"] is not None for own in woodcore("identify", DATA / folder) if own["top"]
        ]
        assert len(named) == count and sum(named) <= 0.05 * count

    # Floors under what docs/figures.md gives, which falls short of its targets.
    images = Swfu(DATA)
    assert accuracy(identified(images, workspace.root)) >= 0.5
    assert accuracy(identified(images, workspace.root, images.examples(), "quick")) >= 0.8
    taught = images.halves["other half"]
    found = identified(images, workspace.root, [*{*taught} & {*images.examples()}], "quick")
    wrong = [is_wrong(wood_of(file), found[file]["answer"]) for file in found.keys() - {*taught}]
    assert sum(wrong) <= 0.05 * len(wrong)
