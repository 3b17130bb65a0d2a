"""A small workspace of each format, as text. `python -m tests.formats` writes the present one.

A file here is never changed once its format has been released.
"""

import base64
import json
import tempfile
from pathlib import Path

import duckdb

from woodcore.files import STORAGE

HERE = Path(__file__).parent
_CATALOG = "catalog/"


def freeze(root, file):
    with tempfile.TemporaryDirectory() as dump:
        with duckdb.connect(root / "catalog.duckdb") as catalog:
            # An export lists views in an order in which they cannot be made.
            for (view,) in catalog.execute("SELECT view_name FROM duckdb_views").fetchall():
                catalog.execute(f"DROP VIEW {view}")
            catalog.execute("DROP TABLE catalogued")  # views.sql makes it again
            catalog.execute(f"EXPORT DATABASE '{dump}' (FORMAT csv, NULL '\\N')")
        text = {
            _CATALOG + own.name: own.read_text("utf-8").replace(f"{dump}/", "")
            for own in Path(dump).iterdir()
        }
    text[f"{_CATALOG}views.sql"] = (STORAGE / "views.sql").read_text("utf-8")
    binary = {}
    for own in root.rglob("*"):
        name = own.relative_to(root).as_posix()
        if own.is_dir() or name.startswith(("cache/", "catalog")) or own.suffix == ".lock":
            continue
        if own.suffix in (".png", ".safetensors"):
            binary[name] = base64.b64encode(own.read_bytes()).decode()
        else:
            text[name] = own.read_text("utf-8").replace(str(root.parent), "")
    file.write_text(json.dumps({"text": text, "base64": binary}, indent=0, sort_keys=True) + "\n")


def thaw(file, root):
    saved = json.loads(file.read_text())
    files = {name: own.encode() for name, own in saved["text"].items()}
    files |= {name: base64.b64decode(own) for name, own in saved["base64"].items()}
    root.mkdir()
    with tempfile.TemporaryDirectory() as dump:
        for name, content in files.items():
            place = (Path(dump) if name.startswith(_CATALOG) else root) / name
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(content)
        with duckdb.connect(root / "catalog.duckdb") as catalog:
            catalog.execute(f"IMPORT DATABASE '{dump}/catalog'")
            catalog.execute(saved["text"][f"{_CATALOG}views.sql"])
