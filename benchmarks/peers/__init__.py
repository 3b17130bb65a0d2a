"""The tools that Woodcore is compared with. They run in environments of their own.

Each script here takes a job as JSON on standard input, and prints JSON as its last line.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent
_ENVIRONMENT = _HERE.parents[1] / ".venv-peers"


def environment(place: Path, python: str, *packages: str) -> Path:
    """Its folder of programs. It is made on first use."""
    programs, mark = place / "bin", place / "installed"
    if not mark.exists():
        subprocess.run([python, "-m", "venv", place], check=True)
        install = [str(programs / "python"), "-m", "pip", "install", "-q", "--prefer-binary"]
        subprocess.run([*install, *packages], check=True)
        mark.touch()
    return programs


def peers_python() -> Path:
    return environment(_ENVIRONMENT, sys.executable, "fastai", "timm", "cleanvision") / "python"


def run_peer(script: str, **job: object) -> dict[str, Any]:
    given = json.dumps(job, default=str)
    printed = subprocess.check_output(
        [peers_python(), _HERE / f"{script}.py"], input=given, text=True
    )
    return json.loads(printed.splitlines()[-1])


def label_studio(python: str) -> Path:
    return environment(_ENVIRONMENT / "label-studio", python, "label-studio") / "label-studio"
