import io
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image, ImageFilter

from tests.support import encoded, import_folder, wood
from woodcore.collection.sources import open_path, open_uploads
from woodcore.evaluation.results import evaluate
from woodcore.jobs.fields import fields_of_view
from woodcore.jobs.launching import train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import finished_run
from woodcore.learning.calibration import set_bar
from woodcore.learning.discriminant import Discriminant
from woodcore.learning.evidence import Bar, Clarity, Evidence, Limits
from woodcore.learning.framing import Framing
from woodcore.learning.head import fit_head
from woodcore.screening.answers import Rule
from woodcore.screening.identifying import Identifier
from woodcore.screening.scales import OutOfScale, tiles_of
from woodcore.screening.trial import Trial

NAMES = ("Cedrela odorata", "Khaya ivorensis", "Khaya senegalensis", "Teak")
CLASSES = [{"species": name, "genus": name.split()[0], "family": "F"} for name in NAMES]
RULE = Rule(CLASSES, "species", Limits(Bar(0.6, 0.4), Bar(0.5, 0.5), 0.2, 0.1, 0.3))
CEDRELA, IVORENSIS, SENEGALENSIS, TEAK = np.eye(4) * 0.96 + 0.01


def seen(chances, likeness=0.9, distance=0.1, **clarity):
    clear = Clarity(0, 0.5, 0.5)._replace(**clarity)
    return Evidence(np.log(chances), np.full(4, distance), likeness, clear)


@pytest.mark.parametrize(
    ("evidence", "taxon", "doubt"),
    [
        (seen(IVORENSIS), "Khaya ivorensis", None),
        (seen([0.04, 0.5, 0.45, 0.01]), "Khaya", "split"),
        (seen(IVORENSIS, distance=0.45), "Khaya", "loose"),
        (seen(IVORENSIS, likeness=0.55), "Khaya", "loose"),
        (seen(TEAK, distance=0.45), None, "stranger"),
        (seen(IVORENSIS, distance=0.6), None, "stranger"),
        (seen([0.5, 0.48, 0.01, 0.01]), None, "undecided"),
        (seen(IVORENSIS, likeness=0.4), None, "unfamiliar"),
        (seen(IVORENSIS, sharpness=0.29), None, "blurred"),
        (seen(IVORENSIS, sharpness=0.31), "Khaya ivorensis", None),
        (seen(IVORENSIS, likeness=0.4, sharpness=0.31), None, "blurred"),
        (seen(IVORENSIS, brightness=0.05), None, "dark"),
        (seen(IVORENSIS, burnt=0.5), None, "burnt"),
    ],
)
def test_a_species_a_genus_or_nothing(evidence, taxon, doubt):
    answer = RULE.decide(evidence)
    assert (answer.taxon, answer.doubt) == (taxon, doubt)
    assert RULE.decide_piece([evidence])[0] == answer
    assert replace(RULE, limits=None).decide(evidence).taxon is None


@pytest.mark.parametrize(
    ("pictures", "taxon"),
    [
        ([seen(IVORENSIS), seen([0.04, 0.5, 0.45, 0.01])], "Khaya ivorensis"),
        ([seen(IVORENSIS), seen(CEDRELA, likeness=0, sharpness=0.1)], "Khaya ivorensis"),
        ([*[seen(IVORENSIS)] * 5, seen(SENEGALENSIS)], "Khaya"),
        ([*[seen(IVORENSIS)] * 5, seen(CEDRELA)], None),
        ([seen(IVORENSIS), *[seen(IVORENSIS, distance=0.9)] * 3], None),
        ([seen([0.3, 0.6, 0.05, 0.05])] * 20, None),
    ],
    ids=["settled", "one blurred", "two species", "two genera", "one lucky", "repeated"],
)
def test_one_piece_gets_one_answer(pictures, taxon):
    assert RULE.decide_piece(pictures)[0].taxon == taxon


@pytest.mark.parametrize("share", [0.05, 0.1])
def test_a_bar_refuses_its_share_of_fresh_images(share):
    likeness, distance = torch.randn(2, 2, 20_000, generator=torch.Generator().manual_seed(0))
    bar = set_bar(likeness[0], distance[0], share)
    met = list(map(bar.is_met, likeness[1].tolist(), distance[1].tolist(), strict=True))
    assert 1 - np.mean(met) == pytest.approx(share, abs=0.01)


def test_a_stranger_is_far_from_every_class_and_noise_does_not_count():
    torch.manual_seed(0)
    labels, means = torch.arange(4).repeat(50), 3 * torch.randn(5, 300)
    features = means[labels] + torch.randn(200, 300)
    fitted = Discriminant.of(fit_head(features, labels, 4, 0.3), features, labels)
    distances = fitted.distances(means + torch.randn(5, 300))
    assert distances[:4].diagonal().max() < 0.2 < 0.7 < distances[4].min()
    assert fitted.distances(features.mean(0)[None]).tolist() == [pytest.approx([1] * 4, abs=1e-3)]


def identify(workspace, pictures, **options):
    files = open_uploads(pictures.items()).files
    return Identifier(finished_run(workspace)).identify(files, **options)


def test_a_poor_picture_gets_its_remedy_and_spoils_no_piece(trained, drawn):
    good = (drawn[0] / "31-0.jpg").read_bytes()
    image = Image.open(io.BytesIO(good))
    poor = {
        "Blurred": encoded(image.filter(ImageFilter.GaussianBlur(8))),
        "Much of it is plain white": encoded(image.point(lambda value: min(255, 5 * value))),
        "Too dark": encoded(image.point(lambda value: value // 8)),
    }
    for result in identify(trained, poor):
        assert (result.answer.taxon, len(result.top)) == (None, 3)
        assert result.reason.startswith(result.file)
    (piece,) = identify(trained, poor | {"good": good, "notes.txt": b"x"}, piece=True)
    assert (piece.answer.taxon, len(piece.set_aside)) == ("Cedrela odorata", 4)


def test_the_figures_are_of_the_answers_that_identify_gives(trained, drawn):
    run = finished_run(trained)
    given = {own.file: own.answer for own in Identifier(run).identify(open_path(drawn[0]).files)}
    trial = Trial(evaluate(run))
    assert trial.answers == [given[row.file] for row in trial.rows]
    assert {
        row.specimen for row, own in zip(trial.rows, trial.outcomes, strict=True) if own == "wrong"
    } == {"B40"}


def stripes(side, period):
    rows = 255 * (np.arange(side) % period < period / 2)
    return encoded(Image.fromarray(np.tile(rows.astype(np.uint8), (side, 1))))


@pytest.mark.parametrize(
    ("side", "um_per_px", "tiles"),
    [(200, 10, 1), (800, 2.5, 1), (400, 10, 4), (400, 2.5, 1), (4000, 5, 9)],
)
def test_every_tile_has_the_learnt_scale(side, um_per_px, tiles):
    picture = stripes(side, 200 / um_per_px)
    cut = tiles_of(picture, Framing(100, 100, "whole"), um_per_px, [[2000, 2000]]).pixels
    assert [tile.shape for tile in cut] == [(100, 100, 3)] * tiles
    for tile in cut:  # ten stripes
        assert np.count_nonzero(np.diff(tile[50, :, 0] > 127)) == 19


@pytest.mark.parametrize(("um_per_px", "remedy"), [(1, "wider view"), (100, "come closer")])
def test_a_scale_out_of_reach_is_refused(um_per_px, remedy):
    with pytest.raises(OutOfScale, match=remedy):
        tiles_of(stripes(200, 20), Framing(100, 100, "whole"), um_per_px, [[2000, 2000]])


def test_a_source_of_few_woods_sets_no_scale():
    def images(source, woods, um_per_px):
        size = {"width": 40, "height": 30, "um_per_px": um_per_px}
        return [size | {"source": source, "taxon": name} for name in woods]

    every = images("a", "ABCD", 10) + images("b", "A", 1) + images("c", "ABC", None)
    assert fields_of_view(every) == [[400, 300]]


def test_a_known_scale_brings_a_wider_view_back(workspace, drawn, woodcore, tmp_path):
    import_folder(workspace, drawn[0], drawn[1].read_text(), um_per_px=10)
    train_now(workspace, TrainOptions())
    wide = Image.new("RGB", (1536, 1536))
    for x, y in np.ndindex(3, 3):
        wide.paste(Image.open(io.BytesIO(wood(name="Cedrela odorata"))), (512 * x, 512 * y))
    wide.save(file := tmp_path / "wide.png")
    told = ([], ["--um-per-px", 10], ["--um-per-px", 0.1])
    unscaled, scaled, tiny = (woodcore("identify", file, *words)[0] for words in told)
    assert [own["answer"] for own in (unscaled, scaled, tiny)] == [None, "Cedrela odorata", None]
    assert (len(tiny["top"]), "check the scale" in tiny["reason"]) == (3, True)
    assert "above 0" in woodcore("identify", file, "--um-per-px", "nan", fails=True)
