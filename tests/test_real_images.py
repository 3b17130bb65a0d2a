"""Figures on photographs, which cannot be shipped with the project."""

import os
from pathlib import Path

import pytest

from woodcore.files import BUNDLE

DATA = Path(os.environ.get("WOODCORE_TEST_DATA", BUNDLE.parent / "shared/data"))


@pytest.mark.skipif(not (DATA / "swfu21").is_dir(), reason="WOODCORE_TEST_DATA has no swfu21")
def test_swfu21(woodcore):
    imported = woodcore("import", DATA / "swfu21/phone", "--sheet", DATA / "swfu21/phone-split.csv")
    assert (imported["imported"], imported["skipped"], len(imported["taxa"])) == (1125, [], 21)
    figures = woodcore("train")
    assert figures["species"]["n"] == 169
    assert figures["species"]["accuracy"] >= 0.97
    assert "likely too high" in figures["caveats"][0]
    strangers = woodcore("identify", DATA / "lamia44", DATA / "board-faces")
    assert len(strangers) == 74
    assert sum(result["answer"] is not None for result in strangers) <= 3
