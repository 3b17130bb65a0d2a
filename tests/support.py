"""Small pictures and collections. They prove mechanics, never accuracy."""

import io
import time
import zlib

import numpy as np
import openpyxl
from PIL import Image

from woodcore.access.roles import ROLES
from woodcore.collection.browsing import list_images
from woodcore.collection.examining import examine_source
from woodcore.collection.importing import save_import
from woodcore.collection.planning import ImportOptions, plan_import
from woodcore.collection.sheets import read_sheet
from woodcore.collection.sources import open_path
from woodcore.curation.deciding import deciding
from woodcore.demo.collection import Shot, draw
from woodcore.learning.manifest import ManifestRow
from woodcore.upkeep.accounts import add_account

MARKUP_NAME = '=1+1 <b>"oak\'s" ![](x)'
PASSWORD = "a long password"
WOODS = {
    "Cedrela odorata": "Cedrela odorata",
    "Khaya ivorensis": "Khaya ivorensis",
    "Khaya senegalensis": "Khaya senegalensis",
    "Guarea glabra": MARKUP_NAME,
}


def encoded(image, format="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def speckle(seed):
    rng = np.random.default_rng(zlib.crc32(seed.encode()))
    return encoded(Image.fromarray(rng.integers(0, 256, (12, 16, 3), dtype=np.uint8)))


def workbook(*rows, adjust=None):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = book.active.cell(number, column, value)
            cell.data_type = "s" if isinstance(value, str) else cell.data_type  # never a formula
    if adjust:
        adjust(book)
    book.save(stream)
    return stream.getvalue()


def write_files(root, files):
    """`files` maps paths to contents, or lists paths that each get a picture of their own."""
    contents = files if isinstance(files, dict) else {path: speckle(path) for path in files}
    for path, content in contents.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    return root


def plan_folder(workspace, folder, sheet=None, **options):
    table = sheet and read_sheet("labels.csv", sheet.encode())
    examined = examine_source(open_path(folder, [workspace.root]))
    return plan_import(workspace, examined, table, ImportOptions(**options))


def import_folder(workspace, folder, sheet=None, **options):
    plan = plan_folder(workspace, folder, sheet, **options)
    save_import(workspace, plan)
    return plan


def write_drawn_collection(root):
    """Four woods of five blocks, and a sheet. One test block of Cedrela is labelled Khaya."""
    blocks = [(wood, label, block) for wood, label in WOODS.items() for block in range(5)]
    blocks.append(("Cedrela odorata", "Khaya ivorensis", 9))
    files, lines = {}, ["file,species,specimen,split"]
    for wood, label, block in blocks:
        for view in range(2):
            shot = Shot(wood, block, view)
            name = f"{shot.serial}-{view}.jpg"
            files[name] = draw(shot)[0]
            quoted = label.replace('"', '""')
            lines.append(f'{name},"{quoted}",B{shot.serial},{"test" if block > 3 else "train"}')
    (root / "labels.csv").write_text("\n".join(lines), encoding="utf-8")
    return write_files(root / "pictures", files), root / "labels.csv"


def wait_for(run, *states):
    return wait_until(run, lambda run: run.status.state in states)


def wait_until(run, condition):
    deadline = time.monotonic() + 180
    while not condition(run := run.refreshed()):
        assert time.monotonic() < deadline, run.status
        time.sleep(0.05)
    return run


def manifest_row(**given):
    blank = dict.fromkeys(ManifestRow._fields, "")
    return ManifestRow(**blank | {"use": "learn", "provisional": False} | given)


def decide(workspace, act, *arguments, viewpoint=None, **options):
    with deciding(workspace, viewpoint) as draft:
        act(draft, *arguments, **options)
    return draft.decision


def add_staff(workspace):
    """An account for each role, called after it."""
    for role in reversed(ROLES):
        add_account(workspace, role, [role], PASSWORD)


def by_file(workspace):
    return {image["file"]: image for image in list_images(workspace)}


def wood(size=(512, 512), view=1, name="Khaya ivorensis"):
    """No model has learnt from it."""
    image = Image.open(io.BytesIO(draw(Shot(name, 8, view))[0]))
    return encoded(image.resize((max(size),) * 2).crop((0, 0, *size)))
