"""What is past a limit is refused under a cap on memory and processor time."""

import json
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import openpyxl
import pytest
import tifffile
from PIL import Image

from tests.pictures import COLOUR, tiff
from tests.support import speckle, write_files
from woodcore.collection.sources import MAX_FILE_BYTES
from woodcore.collection.tables import MAX_ROWS, MAX_SHEET_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

_CAPPED = """
import resource, sys
from woodcore.cli import main
from woodcore.api import Lab
held = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (held + int(sys.argv[1]) * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[2]),) * 2)
sys.exit(main([*sys.argv[3:], "--json"]))
"""


def capped(*words, megabytes=600, seconds=30):
    """The command's document, or its one line of refusal."""
    command = [sys.executable, "-c", _CAPPED, *map(str, (megabytes, seconds, *words))]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return done.stderr if done.returncode else json.loads(done.stdout)


def png_of_size(width, height):
    """Only its header is that large."""
    content = speckle("vast")
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


def test_images_past_the_limits_are_skipped(tmp_path):
    files = {"good.png": speckle("a"), "vast.png": png_of_size(60_000, 60_000)}
    folder = write_files(tmp_path / "photos", files | {"pages.tif": tiff(*[COLOUR[:2]] * 1001)})
    sparse(folder / "heavy.tif", MAX_FILE_BYTES + 1)
    tifffile.imwrite(folder / "deep.tif", shape=(20_000, 20_000), dtype="uint16")
    with (folder / "deep.tif").open("r+b") as file:
        file.truncate(4096)
    done = capped("import", folder)
    assert done["imported"] == 1
    assert {own["file"]: own["reason"] for own in done["skipped"]} == {
        "deep.tif": "it has more than 250 megapixels",
        "heavy.tif": "it is larger than 2 GB",
        "pages.tif": "it has more than 1,000 pages: save it in parts",
        "vast.png": "it has more than 250 megapixels",
    }


def swollen_zip(path, entries, megabytes):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("good.png", speckle("a"))
        for number in range(entries):
            archive.writestr(f"{number}.png", bytes(1000))
            archive.filelist[-1].file_size = megabytes * 2**20
    return path


def test_a_zip_that_swells_is_refused(tmp_path):
    done = capped("import", swollen_zip(tmp_path / "one.zip", 1, 1500))
    assert done["imported"] == 1 and "200 times its size" in done["skipped"][0]["reason"]
    assert "past the limits for a zip" in capped(
        "import", swollen_zip(tmp_path / "all.zip", 999, 50)
    )


def test_sheets_past_the_limits_are_refused(tmp_path):
    folder = write_files(tmp_path / "photos", ["a.png"])
    (tmp_path / "long.csv").write_text("file,species\n" + "a.png,Oak\n" * 4 * MAX_ROWS)
    book = openpyxl.Workbook()
    book.active.append(["file", "species"])
    book.active["XFD400000"] = "stray"
    book.save(tmp_path / "stray.xlsx")
    sparse(tmp_path / "heavy.csv", MAX_SHEET_BYTES + 1)
    causes = {"long.csv": "500,000 rows", "stray.xlsx": "stray cells", "heavy.csv": "over 256 MB"}
    for name, cause in causes.items():
        assert cause in capped("import", folder, "--sheet", tmp_path / name)


def test_scans_of_100_megapixels_come_in_one_at_a_time(tmp_path, workspace):
    folder = tmp_path / "scans"
    folder.mkdir()
    for number in range(3):
        scan = Image.fromarray(np.roll(COLOUR, number, 0)).resize((10_000, 10_000), 0)
        scan.save(folder / f"{number}.png", compress_level=1)
    assert capped("import", folder, megabytes=750, seconds=120)["imported"] == 3
    assert {(own["width"], own["height"]) for own in capped("list")} == {(10_000, 10_000)}
