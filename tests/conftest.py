import json
import shutil

import pytest
from hypothesis import settings

from tests.support import import_folder, write_drawn_collection
from woodcore.cli import main
from woodcore.demo.building import build_demo
from woodcore.jobs.launching import train_now
from woodcore.jobs.selection import TrainOptions
from woodcore.workspace import DEMO_VARIABLE, WORKSPACE_VARIABLE, Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Named in the environment too, so that no test can reach a real collection."""
    monkeypatch.setenv(WORKSPACE_VARIABLE, str(tmp_path / "workspace"))
    monkeypatch.delenv(DEMO_VARIABLE, raising=False)
    return Workspace.locate()


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    return write_drawn_collection(tmp_path_factory.mktemp("drawn"))


@pytest.fixture(scope="session")
def trained_once(drawn, tmp_path_factory):
    workspace = Workspace.locate(tmp_path_factory.mktemp("trained"))
    import_folder(workspace, drawn[0], drawn[1].read_text(encoding="utf-8"))
    train_now(workspace, TrainOptions())
    return workspace


@pytest.fixture
def trained(trained_once, workspace):
    """A copy, so every test that uses it also shows that a workspace can be moved."""
    shutil.copytree(trained_once.root, workspace.root)
    return workspace


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return build_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def woodcore(capsys):
    """Run a command with --json: its document, or with `fails` its message."""

    def run(*words, fails=False):
        status = main([*map(str, words), "--json"])
        printed = capsys.readouterr()
        assert bool(status) == fails, printed.err
        return printed.err if fails else json.loads(printed.out)

    return run
