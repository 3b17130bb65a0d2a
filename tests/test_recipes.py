"""Every recipe through the one loop, on miniature networks."""

import json
import shutil

import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import load_file

from tests.miniatures import write_miniature
from tests.support import encoded, import_folder, write_files
from woodcore.collection.sources import open_path
from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import evaluate
from woodcore.jobs.control import resume_now
from woodcore.jobs.launching import freeze_run, train_now
from woodcore.jobs.runs import list_runs
from woodcore.jobs.worker import work
from woodcore.learning import learner, recorder
from woodcore.learning.augmentation import Augmentation
from woodcore.learning.devices import Device
from woodcore.learning.journal import read_log
from woodcore.learning.learner import Learner
from woodcore.learning.model import build_model
from woodcore.learning.recipes import RECIPES
from woodcore.learning.replay import Replay
from woodcore.screening.identifying import Identifier
from woodcore.workspace import Workspace

FINE_TUNED = [name for name, recipe in RECIPES.items() if recipe.fine_tunes]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")


@pytest.fixture
def checkpoint_every_step(monkeypatch):
    monkeypatch.setattr(recorder, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(recorder, "_LEAST_WORK_PER_SAVE", 0)


def stop_at(where):
    def progress(stage, done, total):
        if (stage, done) == where:
            raise KeyboardInterrupt

    return progress


def validation(run):
    return [point for point in run.journal.points if point.part == "validation"]


@pytest.mark.parametrize("recipe", FINE_TUNED)
def test_it_trains_resumes_and_predicts(recipe, imported, small, drawn, checkpoint_every_step):
    options = small(recipe, {} if recipe.startswith("vgg") else {"augment": True})
    unbroken = train_now(imported, options)
    with pytest.raises(KeyboardInterrupt):
        train_now(imported, options, stop_at(("All layers, epoch 1 of 2", 1)))
    with pytest.raises(KeyboardInterrupt):
        resume_now(imported, "2", stop_at(("All layers, epoch 2 of 2", 1)))
    resumed = resume_now(imported, "2")

    assert read_log(resumed.folder.path).count("Going on from the checkpoint") == 2
    assert resumed.folder.weights.read_bytes() == unbroken.folder.weights.read_bytes()
    assert resumed.journal.points == unbroken.journal.points
    assert len({point.loss for point in validation(resumed)}) > 1
    assert not resumed.folder.checkpoint.exists()

    evaluation = evaluate(resumed)
    identified = {r.file: r for r in Identifier(resumed).identify(open_path(drawn[0]).files)}
    assert len(evaluation.rows) == 10
    for row, chances in zip(evaluation.rows, evaluation.probabilities, strict=True):
        best = identified[row.file].top[0]
        assert chances[resumed.folder.settings.labels.index(best.taxon)] == pytest.approx(
            best.probability, abs=0.05
        )


def test_the_head_stage_resumes_and_leaves_the_convolutions_alone(
    imported, small, miniatures, checkpoint_every_step
):
    unbroken = train_now(imported, small("vgg16-avg"))
    with pytest.raises(KeyboardInterrupt):
        train_now(imported, small("vgg16-avg"), stop_at(("Head alone, epoch 2 of 2", 1)))
    saved = load_file(list_runs(imported)[1].folder.checkpoint)
    start = load_file(miniatures / "vgg16.tv_in1k/model.safetensors")
    assert saved["model/features.backbone.14.weight"].equal(start["features.14.weight"])
    assert (
        resume_now(imported, "2").folder.weights.read_bytes()
        == unbroken.folder.weights.read_bytes()
    )
    assert [p.stage for p in validation(unbroken)] == ["Head alone"] * 2 + ["All layers"] * 2
    figures = evaluate(unbroken).as_json()
    assert (figures["species"]["patches"]["n"], figures["genus"]["patches"]["n"]) == (16, 16)


def test_ravindran_s_network_sums_five_strips():
    model = build_model(RECIPES["vgg16-max"], 10, None)
    kinds = [type(layer).__name__ for layer in (*model.features.backbone, *model.head)]
    assert (kinds.count("Conv2d"), kinds.count("MaxPool2d")) == (7, 3)
    assert kinds[-5:] == ["AdaptiveMaxPool2d", "Flatten", "BatchNorm1d", "Dropout", "Linear"]
    strips = model.features.prepare(encoded(Image.linear_gradient("L")))
    assert strips.shape == (5, 3, 192, 512)
    assert strips.mean((1, 2, 3)).diff().tolist() == pytest.approx([80 / 512] * 4, abs=0.002)
    views = torch.randn(3, 5, 256)
    summed = model.head(views.flatten(0, 1)).softmax(1).view(3, 5, 10).mean(1)
    assert torch.allclose(model.image_scores(views).softmax(1), summed, atol=1e-6)


def test_kilic_s_networks_use_imagenet_s_normalisation_and_squeeze(small):
    features = build_model(small("beit").chosen_recipe(), 2, None).features
    assert features.backbone.pretrained_cfg["mean"] == [0.5, 0.5, 0.5]
    assert features.mean.flatten().tolist() == pytest.approx([0.485, 0.456, 0.406])
    assert features.prepare(encoded(Image.new("RGB", (400, 100)))).shape == (1, 3, 64, 64)


def test_the_licences_are_timm_s():
    for recipe in RECIPES.values():
        assert recipe.weights.licence == timm.get_pretrained_cfg(recipe.weights.backbone).license


def test_three_copies_of_each_training_image_are_augmented_and_nothing_else(
    imported, small, monkeypatch
):
    seen, augment = [], Augmentation.__call__
    monkeypatch.setattr(Augmentation, "__call__", lambda *a: seen.append(len(a[1])) or augment(*a))
    train_now(imported, small("swin"))
    assert seen == []
    run = train_now(imported, small("swin", {"augment": True}))
    assert sum(seen) == 2 * 3 * len(run.folder.learnt_rows)


def test_the_loop_learns(workspace, small, tmp_path):
    colours = {
        f"{c}/{n}.png": encoded(Image.new("RGB", (9 + n, 9), c))
        for c in ("red", "tan", "blue")
        for n in range(8)
    }
    import_folder(workspace, write_files(tmp_path / "colours", colours))
    run = train_now(workspace, small("deit", {"epochs": 10, "learning_rate": 0.003}))
    assert validation(run)[-1].loss < validation(run)[0].loss / 5
    assert evaluate(run).as_json()["species"]["accuracy"] == 1


def test_finetune_begins_as_quick_and_never_keeps_worse_weights(imported, small, drawn, tmp_path):
    wrecked = train_now(imported, small("finetune", {"learning_rate": 0.3}))
    start, *later = validation(wrecked)
    assert max(point.accuracy for point in later) < start.accuracy
    assert wrecked.journal.kept_epoch == 0

    aside = {row.file for row in wrecked.folder.validation_rows}
    lines = drawn[1].read_text(encoding="utf-8").splitlines()
    other = Workspace.locate(tmp_path / "other")
    import_folder(other, drawn[0], "\n".join(x for x in lines if x.split(",")[0] not in aside))
    quick = evaluate(train_now(other, small("quick")))
    assert (evaluate(wrecked).at().predicted == quick.at().predicted).mean() >= 0.9


@pytest.mark.parametrize(
    "backbone", ["test_resnet", "test_efficientnet", "test_vit3", "densenet121"]
)
def test_finetune_takes_any_backbone(backbone, imported, small, tmp_path):
    folder = write_miniature(tmp_path / backbone, backbone)
    run = train_now(imported, small("finetune", {"epochs": 1, "size": 64}, weights=str(folder)))
    assert run.folder.settings.recipe.weights.backbone == backbone
    assert evaluate(run).probabilities.sum(1) == pytest.approx([1] * 10)


def test_test_images_do_not_shape_a_fine_tuned_model(imported, small, drawn, tmp_path):
    lines = drawn[1].read_text(encoding="utf-8").splitlines()
    other = Workspace.locate(tmp_path / "other")
    import_folder(other, drawn[0], "\n".join(x for x in lines if not x.endswith(",test")))
    with_test, without = (train_now(place, small("vgg16-avg")) for place in (imported, other))
    assert without.folder.test_rows == []
    assert with_test.folder.weights.read_bytes() == without.folder.weights.read_bytes()


@pytest.mark.parametrize("recipe", ["vgg16-avg", "swin", "finetune"])
@pytest.mark.parametrize("each", [1, 4])
def test_tiny_sets_of_tiny_images_train_and_keep_every_test_image(
    recipe, each, workspace, small, tmp_path
):
    learnt = [f"train/{wood}/{n}.png" for wood in ("Ash", "Elm", "Oak") for n in range(each)]
    folder = write_files(tmp_path / "few", [*learnt, "test/Ash/a.png"])
    write_files(folder, {"test/Oak/wide.png": encoded(Image.new("RGB", (300, 2), "tan"))})
    import_folder(workspace, folder)
    # With four of each, nine images or patches are left for batches of eight.
    patches = {"patches": 3} if recipe.startswith("vgg") else {}
    figures = evaluate(train_now(workspace, small(recipe, {"batch_size": 8} | patches))).as_json()
    assert [(c["taxon"], c["n"]) for c in figures["species"]["classes"]] == [
        ("Ash", 1),
        ("Elm", 0),
        ("Oak", 1),
    ]
    assert figures["species"]["classes"][1]["recall"] is None


def test_half_precision_resumes_with_its_loss_scale(
    imported, small, monkeypatch, checkpoint_every_step
):
    monkeypatch.setattr(Device, "named", lambda name: Device(torch.device(name), torch.float16))
    unbroken = train_now(imported, small("deit"))
    with pytest.raises(KeyboardInterrupt):
        train_now(imported, small("deit"), stop_at(("All layers, epoch 2 of 2", 1)))
    assert "float16" in unbroken.journal.device
    assert (
        resume_now(imported, "2").folder.weights.read_bytes()
        == unbroken.folder.weights.read_bytes()
    )


def test_a_queued_run_keeps_its_own_copy_of_the_weights(imported, small, miniatures, tmp_path):
    folder = shutil.copytree(miniatures / RECIPES["deit"].weights.backbone, tmp_path / "mine")
    run = freeze_run(imported, small("deit", weights=str(folder)))
    shutil.rmtree(folder)
    work(imported, run.folder)
    assert run.refreshed().finished
    assert run.folder.settings.recipe.weights.licence == "cc0-1.0"


def test_wrong_weights_are_refused_by_cause(imported, small, miniatures, tmp_path):
    folder = shutil.copytree(miniatures / RECIPES["swin"].weights.backbone, tmp_path / "mine")
    with pytest.raises(WoodcoreError, match="needs the weights of a VGG"):
        train_now(imported, small("vgg16-avg", weights=str(folder)))
    (folder / "config.json").write_text(json.dumps({"model_type": "swin"}))
    with pytest.raises(WoodcoreError, match="does not describe a timm model"):
        train_now(imported, small("swin", weights=str(folder)))
    (folder / "config.json").unlink()
    with pytest.raises(WoodcoreError, match="do not fit swin_tiny"):
        train_now(imported, small("swin", weights=str(folder)))
    (folder / "model.safetensors").rename(folder / "model.pt")
    with pytest.raises(WoodcoreError, match=r"one \.safetensors file"):
        train_now(imported, small("swin", weights=str(folder)))


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        (torch.OutOfMemoryError("CUDA out of memory."), "smaller batch size"),
        (OSError(28, "No space left on device"), "the disk has room"),
    ],
)
def test_a_failure_names_its_remedy_and_can_be_resumed(fault, remedy, imported, small, monkeypatch):
    def fail(*arguments):
        raise fault

    with monkeypatch.context() as patch, pytest.raises(WoodcoreError, match=remedy):
        patch.setattr(Learner, "step", fail)
        train_now(imported, small("swin"))
    assert remedy in list_runs(imported)[0].status.error
    assert resume_now(imported, "1").finished


@needs_cuda
@pytest.mark.parametrize("precision", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("recipe", ["finetune", "vgg16-avg", "beit", "swin"])
def test_on_a_card_replaying_and_resuming_leave_the_curves_alone(
    recipe, precision, imported, small, monkeypatch, checkpoint_every_step
):
    monkeypatch.setattr(Device, "named", lambda name: Device(torch.device(name), precision))
    options = small(recipe, {"batch_size": 7}, device="cuda")
    with monkeypatch.context() as patch:
        patch.setattr(learner, "record", lambda *arguments: None)
        plain = train_now(imported, options)
    replays, replay = [], Replay.__call__
    monkeypatch.setattr(Replay, "__call__", lambda *a: replays.append(1) or replay(*a))
    with pytest.raises(KeyboardInterrupt):
        train_now(imported, options, stop_at(("All layers, epoch 2 of 2", 1)))
    resumed = resume_now(imported, "2")

    assert 0 < len(replays) < resumed.journal.steps  # the last batch of an epoch is short
    assert [point.loss for point in resumed.journal.points] == pytest.approx(
        [point.loss for point in plain.journal.points], rel=0.01
    )
