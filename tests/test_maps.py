"""Heat maps: where they lie, what they answer to, and whether they earn trust."""

import io
from functools import partial

import numpy as np
import pytest
import pytorch_grad_cam
import torch
from PIL import ExifTags, Image
from safetensors.torch import load_file, save_file
from timm.models.swin_transformer import SwinTransformerBlock

from benchmarks.planting import MARKED, PLAIN, plant
from tests.miniatures import write_miniature
from tests.support import encoded, wood
from woodcore.explain.attention import _through_windows
from woodcore.explain.deletion import score_by_deletion
from woodcore.explain.explainer import Explainer
from woodcore.explain.layers import layer_to_map
from woodcore.explain.methods import methods_for
from woodcore.explain.questions import Question
from woodcore.jobs.launching import train_now
from woodcore.jobs.runs import delete_run, finished_run, use_run
from woodcore.learning.originals import Original
from woodcore.learning.prediction import Examiner
from woodcore.review.witness import Witness

KHAYA = "Khaya ivorensis"


def heat_of(run, workspace, content, method=None, taxon=KHAYA, against=None):
    explainer = Explainer(run.folder, workspace.images)
    question = Question.about(run.folder.settings, method, taxon, against)
    return explainer.heat(explainer.look(content), question)


@pytest.fixture
def explain(woodcore, tmp_path):
    def run(content, *words, **options):
        (tmp_path / "in.png").write_bytes(content)
        files = "--out", tmp_path / "out.png", "--values", tmp_path / "values.npy"
        said = woodcore("explain", tmp_path / "in.png", *files, *words, **options)
        return said if options else (said, np.load(tmp_path / "values.npy"))

    return run


@pytest.mark.parametrize("size", [(512, 512), (640, 400), (380, 600)])
def test_the_default_map_finds_a_planted_cue_and_not_its_decoy(planted, explain, tmp_path, size):
    rng = np.random.default_rng(size)
    for name in ("Cedrela odorata", "Guarea glabra", KHAYA):
        marked = plant(wood(size, name=name), rng)
        said, values = explain(marked.content, "--taxon", MARKED)
        assert said["seen"] == 1
        assert Image.open(tmp_path / "out.png").size == size == values.shape[::-1]
        assert (values.min(), values.max()) == (pytest.approx(0, abs=0.05), 1)
        cue, decoy = marked.heat_on_marks(values)
        assert cue >= 3 and cue >= 2 * decoy


def test_a_map_lies_on_the_upright_picture(planted, explain):
    marked, turned = plant(wood((640, 400)), np.random.default_rng(0)), Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    lying = Image.open(io.BytesIO(marked.content)).rotate(90, expand=True)
    assert np.allclose(explain(encoded(lying, exif=turned))[1], explain(marked.content)[1])


def test_a_contrast_shows_what_speaks_for_one_wood_only(planted, explain):
    marked = plant(wood(), np.random.default_rng(0))

    def heats(*options):
        maps = (
            explain(marked.content, "--taxon", taxon, "--against", against, *options)[1]
            for taxon, against in ((MARKED, PLAIN), (PLAIN, MARKED))
        )
        return [marked.heat_on_marks(own)[0] for own in maps]

    for_marked, for_plain = heats("--method", "centred")
    assert for_marked > 3 > 1 > for_plain
    # The default matches the mark with its rivals' marks, which leaves it about the mean heat of 1.
    for_marked, for_plain = heats()
    assert for_marked > 3 * max(1, for_plain) and for_plain < 1.5


def test_deletion_tells_a_true_map_from_a_misplaced_one(planted, explain):
    marked = plant(wood(), np.random.default_rng(0))
    said = explain(marked.content, "--check")[0]
    assert said["taxon"] == MARKED
    score = said["deletion"]
    assert score["better"] and score["hottest"] > max(score["random"], score["coldest"])
    folder = finished_run(planted).folder
    explainer, question = (
        Explainer(folder, planted.images),
        Question.about(folder.settings, None, MARKED),
    )
    look = explainer.look(marked.content)
    upside_down = 1 - explainer.heat(look, question).cells
    bad = score_by_deletion(partial(explainer.confidence, question), look.sight, upside_down)
    assert "no better than a random one" in bad.sentence()


@pytest.mark.parametrize("recipe", ["quick", "finetune", "vgg16-avg", "deit", "beit", "swin"])
def test_every_recipe_has_maps_that_change_when_its_weights_are_randomised(imported, small, recipe):
    run, content = train_now(imported, small(recipe)), wood((512, 300))
    methods = [method.name for method in methods_for(run.folder.settings.recipe)]
    assert ("rollout" in methods) == (recipe != "vgg16-avg")
    before = {method: heat_of(run, imported, content, method) for method in methods}
    randomise(run)
    for method, heat in before.items():
        values, seen = heat.full_size()
        assert values.shape == (300, 512) and seen.all() and 0 <= values.min() <= values.max() <= 1
        after = heat_of(run, imported, content, method).cells
        assert np.abs(after - heat.cells).max() > 0.1, method


def randomise(run):
    torch.manual_seed(1)
    weights = load_file(run.folder.weights)
    for name, own in weights.items():
        if own.ndim > 1 and name not in ("features.mean", "features.std") and "index" not in name:
            weights[name] = torch.randn_like(own) * own[0].numel() ** -0.5
    save_file(weights, run.folder.weights)


def test_a_planted_cue_is_lost_with_the_weights(planted):
    run, marked = finished_run(planted), plant(wood(), np.random.default_rng(0))
    before = heat_of(run, planted, marked.content, taxon=MARKED).cells
    randomise(run)
    after = heat_of(run, planted, marked.content, taxon=MARKED).cells
    assert not after.any() or np.corrcoef(before.ravel(), after.ravel())[0, 1] < 0.5


def test_a_convolutional_backbone_of_one_s_own_is_mapped(imported, small, tmp_path):
    folder = write_miniature(tmp_path / "own", "test_resnet")
    run = train_now(imported, small("quick", weights=str(folder)))
    assert heat_of(run, imported, wood((512, 300))).full_size()[0].max() == 1


def test_grad_cam_is_the_package_s(imported, small):
    run, content = train_now(imported, small("deit")), wood()
    ours = heat_of(run, imported, content, "gradcam", KHAYA, "Cedrela odorata").cells
    model, labels = Examiner(run.folder).model, run.folder.settings.labels
    theirs = pytorch_grad_cam.GradCAM(
        model,
        [layer_to_map(model)],
        lambda tokens: tokens[:, 1:].unflatten(1, (4, 4)).permute(0, 3, 1, 2),
    )(
        model.features.prepare(content),
        [lambda scores: scores[labels.index(KHAYA)] - scores[labels.index("Cedrela odorata")]],
    )[0]
    assert ours.any() and np.allclose(ours, theirs, atol=0.05)


@pytest.mark.parametrize("shift", [0, 2])
def test_swin_s_attention_goes_back_to_the_tokens_that_a_token_drew_on(shift):
    block, kept = SwinTransformerBlock(8, (8, 12), 2, window_size=4, shift_size=shift), []
    block.attn.fused_attn = False
    block.attn.attn_drop.register_forward_hook(lambda *call: kept.append(call[-1].mean(1)))
    tokens, weight = torch.randn(1, 8, 12, 8, requires_grad=True), torch.zeros(1, 8, 12)
    weight[0, 1, 6] = 1
    block._attn(tokens)[0, 1, 6].square().sum().backward()
    spread = _through_windows(weight, block, kept[0].detach())
    assert torch.equal(spread > 1e-12, tokens.grad.abs().sum(-1) > 1e-12)
    assert float(spread.sum()) == pytest.approx(1)


def test_what_the_model_never_saw_is_hatched_and_has_no_heat(planted, explain, tmp_path):
    said, values = explain(wood((600, 100)))
    assert said["seen"] == pytest.approx(2 / 3)
    assert not values[:, :100].any() and not values[:, 500:].any() and values.max() == 1
    overlay = np.array(Image.open(tmp_path / "out.png").convert("L"), int)
    assert (np.ptp(overlay[:12, :100], axis=0) > 60).all()


def test_the_page_s_map_is_the_command_s_and_is_kept(trained, explain, small):
    run = finished_run(trained)
    row, question = run.folder.test_rows[0], Question.about(run.folder.settings, None, "Khaya")
    image = Original(row.file, row.hash, row.stored)
    values = explain((trained.images / row.stored).read_bytes(), "--taxon", "khaya")[1]
    Witness(trained, run).heat(image, question)
    run.folder.weights.unlink()
    assert np.allclose(
        Witness(trained, run).heat(image, question).full_size()[0], values, atol=2e-3
    )
    use_run(trained, train_now(trained, small("quick")).name)
    delete_run(trained, run.name)
    assert not trained.run_cache(run.name).exists()


def test_a_learnt_image_is_not_its_own_rival(trained):
    run = finished_run(trained)
    row = next(row for row in run.folder.learnt_rows if row.label != KHAYA)
    explainer = Explainer(run.folder, trained.images)
    nearest = explainer.look((trained.images / row.stored).read_bytes()).nearest
    assert [*run.folder.learnt_rows].index(row) not in nearest


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--method", "magic"], "Choose from"),
        (["--taxon", "Oak"], "has not learnt 'Oak'"),
        (["--taxon", "Khaya", "--against", KHAYA], "overlap"),
        (["--method", "rollout", "--against", KHAYA], "same for every wood"),
        (["--out", "map.txt"], "does not end in .png"),
    ],
)
def test_a_wrong_request_names_its_cause(trained, explain, words, expected):
    assert expected in explain(wood(), *words, fails=True)


def test_explaining_never_overwrites_the_picture(trained, explain, tmp_path):
    assert "would be lost" in explain(wood(), "--out", tmp_path / "in.png", fails=True)
    assert (tmp_path / "in.png").read_bytes() == wood()
    assert "not an image" in explain(b"words", fails=True)
