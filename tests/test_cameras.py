"""Teaching a model another camera, and guessing on one that it has not learnt."""

import io
import json
from dataclasses import replace

import pytest
import torch
from PIL import Image

from tests.support import WOODS, encoded, import_folder, wait_for, write_files
from tests.test_pages import labelled, open_page, words
from woodcore.api import Lab
from woodcore.demo.collection import Shot, draw
from woodcore.jobs.launching import preview_run, train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.retraining import same_again
from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.learning.anatomy_views import whole_views, zoomed_views
from woodcore.learning.cameras import cameras_of
from woodcore.learning.discriminant import Discriminant
from woodcore.learning.head import fit_head
from woodcore.learning.networks import build_features
from woodcore.learning.recipes import ROBUST

NAMED = list(WOODS)[:3]


def closer(wood, block, view=0):
    """Twice as close, and with red and blue exchanged."""
    image = Image.open(io.BytesIO(draw(Shot(wood, block, view))[0]))
    near = image.resize(image.size, box=(100, 100, 356, 356))
    return encoded(Image.merge("RGB", near.split()[::-1]), "JPEG")


def examples(root, each=3):
    files = {f"{wood}/{n}.jpg": closer(wood, 5 + n) for wood in NAMED for n in range(each)}
    return write_files(root, files)


@pytest.fixture
def shoot():
    """Features of made-up woods. A camera shifts them all, and each in a way of its own."""
    torch.manual_seed(0)
    woods, shift = torch.randn(8, 200), 1.5 * torch.randn(200) + torch.randn(8, 200)

    def features(labels, camera):
        return woods[labels] + camera * shift[labels] + 0.5 * torch.randn(len(labels), 200)

    return features


@pytest.mark.parametrize(("camera", "found"), [(1, 1), (0, 0)])
def test_a_source_is_a_camera_only_if_its_images_differ(shoot, camera, found):
    many, few = torch.arange(160) % 8, torch.arange(40) % 8
    features = torch.cat([shoot(many, 0), shoot(few, camera)])
    cameras = cameras_of(features, torch.cat([many, few]), ["first"] * 160 + ["second"] * 40)
    assert cameras.tolist() == [0] * 160 + [found] * 40


def test_a_source_for_each_wood_is_one_camera(shoot):
    labels = torch.arange(160) % 8
    assert not cameras_of(shoot(labels, 0), labels, list(map(str, labels.tolist()))).any()


def test_teaching_some_woods_leaves_the_rest_far_away(shoot):
    many, few = torch.arange(160) % 8, torch.arange(20) % 4
    features, labels = torch.cat([shoot(many, 0), shoot(few, 1)]), torch.cat([many, few])
    cameras = (torch.arange(180) >= 160).long()
    head = fit_head(features, labels, 8, 0.3, cameras)
    distances = Discriminant.of(head, features, labels, cameras).distances
    taught, untaught = shoot(few, 1), shoot(few + 4, 1)
    assert torch.equal(head(taught).argmax(1), few)
    assert distances(taught).amin(1).max() < 0.6 and distances(untaught).min() > 1


def test_views_lose_colour_and_lighting_and_repeat_exactly():
    network = build_features(replace(ROBUST, size=112), None)
    pixels = network.framing.decode(content := draw(Shot(NAMED[0], 1, 0))[0])
    dim = (pixels * [0.7, 0.6, 0.8]).astype("uint8")
    plain, dimmed = (whole_views(own, network) for own in (pixels, dim))
    assert (plain - dimmed).abs().mean() < 0.1 * plain.std()
    assert torch.equal(zoomed_views(content, network), zoomed_views(content, network))


def test_robust_changes_only_refused_guesses(trained, drawn, tmp_path):
    lab, unknown = Lab(), examples(tmp_path / "unknown")
    quick, robust = lab.model(), lab.train("robust")
    assert same_again(robust.run).recipe == "robust"
    before, after = (model.identify(drawn[0], unknown) for model in (quick, robust))
    answered = before["answer"].notna()
    assert answered.any() and before["answer"].equals(after["answer"])
    assert before["top"][answered].tolist() == after["top"][answered].tolist()
    assert after["answer"][-9:].isna().all()
    assert (before["probability"] != after["probability"])[-9:].all()
    alone = robust.identify(unknown / NAMED[0] / "0.jpg")
    assert alone["top"][0] == after["top"].iloc[-9]
    assert robust.explain(unknown / NAMED[0] / "0.jpg").taxon == alone["guess"][0]

    sheet = "file,split\n" + "\n".join(f"{w}/{n}.jpg,test" for w in NAMED for n in range(3))
    import_folder(trained, unknown, sheet)
    tested = lab.train("robust").evaluate("unknown").predictions
    assert tested["probability"].tolist() == pytest.approx(after["probability"][-9:], abs=0.02)


@pytest.mark.parametrize("network", ["quick", "swin", "vgg16-avg"])
def test_robust_takes_other_networks_and_long_pictures(
    imported, small, miniatures, network, tmp_path
):
    weights = miniatures / TrainOptions(network).chosen_recipe().weights.backbone
    run = train_now(imported, small("robust", weights=str(weights)))
    long = encoded(Image.open(io.BytesIO(closer(NAMED[0], 1))).crop((0, 0, 500, 90)))
    flat = encoded(Image.new("RGB", (40, 60), "blue"))
    found = (
        Lab().model(run.name).identify(write_files(tmp_path / "x", {"a.png": long, "b.png": flat}))
    )
    assert found["probability"].between(0.25, 1).all()


def test_the_first_five_examples_are_all_learnt(trained, tmp_path):
    import_folder(trained, examples(tmp_path / "lens", each=5))
    added = [row for row in preview_run(trained, TrainOptions()).manifest if row.source == "lens"]
    assert [row.use for row in added] == ["learn"] * 15


def test_import_and_train_add_a_camera(trained, woodcore, tmp_path):
    woodcore("import", examples(tmp_path / "given"), "--source", "lens")
    result = woodcore("train")
    main, lens = result["sources"]
    assert (lens["source"], lens["learnt"], lens["accuracy"]["n"]) == ("lens", 9, 9)
    assert (len(lens["untaught"]), main["untaught"]) == (1, [])
    new = write_files(tmp_path / "new", {"a.jpg": closer(NAMED[0], 6, view=1)})
    assert woodcore("identify", new, "--run", result["run"])[0]["top"][0]["taxon"] == NAMED[0]
    assert json.dumps(woodcore("evaluate")["sources"]) == json.dumps(result["sources"])


def test_the_page_adds_a_camera(trained, tmp_path):
    app = open_page("Cameras")
    labelled(app.text_input, "Folder or zip").set_value(str(examples(tmp_path / "given")))
    assert "Give the camera a name" in words(app.run())
    labelled(app.text_input, "The camera's name").set_value("lens")
    assert "No pictures, 1 wood" in (said := words(app.run()))
    assert "Fewer than 5 pictures, 3 woods" in said
    labelled(app.button, "Add the camera").click().run()
    run = wait_for(list_runs(trained)[-1], "finished", "failed")
    assert (run.finished, run.folder.settings.recipe.name) == (True, "robust")
    lens = app.run().dataframe[0].value.set_index("Camera or batch").loc["lens"]
    assert (lens["Woods learnt from it"], lens["Pictures tried"]) == ("3 of 4", 9)
    assert run_in_use(trained).number == 1
    labelled(app.button, "Use this model").click().run()
    assert run_in_use(trained).number == 2
