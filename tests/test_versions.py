import tomllib
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]


def test_all_that_a_pack_or_an_export_imports_is_held_to_the_older_python():
    graph = grimp.build_graph("woodcore")
    needed = graph.find_upstream_modules("woodcore.learning", as_package=True)
    needed |= graph.find_upstream_modules("woodcore.field.runner")
    ruff = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["ruff"]
    held = {file for glob in ruff["per-file-target-version"] for file in ROOT.glob(glob)}
    assert needed and {ROOT / f"{name.replace('.', '/')}.py" for name in needed} <= held
