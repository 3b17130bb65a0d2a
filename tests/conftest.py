import json
import shutil

import pytest
from hypothesis import settings

from benchmarks.planting import import_planted
from tests.miniatures import write_miniatures
from tests.support import import_folder, write_drawn_collection
from woodcore.cli import main
from woodcore.demo.building import build_demo
from woodcore.demo.collection import all_shots, draw
from woodcore.jobs.launching import train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.status import cancel_mark, run_folders
from woodcore.learning.recipes import RECIPES
from woodcore.workspace import DEMO_VARIABLE, WORKSPACE_VARIABLE, Workspace

pytest_plugins = ["tests.browsing"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Named in the environment too, so that no test can reach a real collection."""
    monkeypatch.setenv(WORKSPACE_VARIABLE, str(tmp_path / "workspace"))
    monkeypatch.delenv(DEMO_VARIABLE, raising=False)
    workspace = Workspace.locate()
    yield workspace
    for folder in run_folders(workspace.runs):  # a failed test must leave no worker behind
        cancel_mark(folder).touch()


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    return write_drawn_collection(tmp_path_factory.mktemp("drawn"))


@pytest.fixture(scope="session")
def imported_once(drawn, tmp_path_factory):
    workspace = Workspace.locate(tmp_path_factory.mktemp("imported"))
    import_folder(workspace, drawn[0], drawn[1].read_text(encoding="utf-8"))
    return workspace


@pytest.fixture
def imported(imported_once, workspace):
    shutil.copytree(imported_once.root, workspace.root)
    return workspace


@pytest.fixture(scope="session")
def miniatures(tmp_path_factory):
    return write_miniatures(tmp_path_factory.mktemp("miniatures"))


@pytest.fixture
def small(miniatures):
    """Options for a recipe on its miniature network, on the processor, in a second or two."""

    def options(recipe, settings=(), **others):
        own = {"epochs": 2} if RECIPES[recipe].fine_tunes else {}
        if recipe.startswith("vgg"):
            own |= {"size": 32, "patches": 6, "test_patches": 4, "head_epochs": 2}
        elif RECIPES[recipe].any_backbone:
            own |= {"size": 56}
        defaults = {"weights": str(miniatures), "device": "cpu"}
        return TrainOptions(recipe, settings=own | dict(settings), **defaults | others)

    return options


@pytest.fixture(scope="session")
def trained_once(imported_once, tmp_path_factory):
    workspace = Workspace.locate(tmp_path_factory.mktemp("trained"))
    shutil.copytree(imported_once.root, workspace.root, dirs_exist_ok=True)
    train_now(workspace, TrainOptions())
    return workspace


@pytest.fixture
def trained(trained_once, workspace):
    """A copy, so every test that uses it also shows that a workspace can be moved."""
    shutil.copytree(trained_once.root, workspace.root)
    return workspace


@pytest.fixture(scope="session")
def planted_once(tmp_path_factory):
    """A quick model of two classes that differ only in an ink mark."""
    workspace = Workspace.locate(tmp_path_factory.mktemp("planted"))
    import_planted(workspace, [draw(shot)[0] for shot in all_shots()[::5]])
    train_now(workspace, TrainOptions())
    return workspace


@pytest.fixture
def planted(planted_once, workspace):
    shutil.copytree(planted_once.root, workspace.root)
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
