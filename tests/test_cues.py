"""Model cues against hand-lens features."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.planting import MARKED, plant
from tests.support import by_file, decide, encoded, import_folder, write_files
from woodcore.curation.marking import draw_region
from woodcore.demo.anatomy import lay_out
from woodcore.demo.collection import Shot, draw
from woodcore.demo.drawing import paint
from woodcore.demo.woods import WOODS
from woodcore.evaluation.intervals import mean_over_specimens
from woodcore.evaluation.results import evaluate
from woodcore.explain.cues import weigh_cues
from woodcore.explain.sight import Confidence, Sight
from woodcore.jobs.launching import train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import finished_run
from woodcore.learning.framing import Framing
from woodcore.review.cues import is_weighed, subjects_by_wood, subjects_of, weigh_all
from woodcore.review.reliance import reliance_on_kinds, resting_on_artifacts
from woodcore.review.witness import Witness

REGIONS = {
    "vessels": [[(x, 400), (x + 3, 400), (x + 3, 403), (x, 403)] for x in range(20, 980, 40)],
    "rays": [[(100, 0), (130, 0), (90, 600), (60, 600)]],
    "artifacts": [[(500, 0), (1000, 0), (1000, 300), (500, 300)]],
    "blur": [[(0, 0), (1000, 0), (1000, 600), (0, 600)]],
}


def weighed(heat_of, framing=None):
    sight = Sight(
        framing or Framing(60, 60, "whole"), np.zeros((60, 100, 3), np.uint8), (1000, 600)
    )
    heat = np.where(sight.seen, heat_of(*np.indices((60, 100))), np.nan)
    return weigh_cues(lambda sight: Confidence(0, True), sight, heat, REGIONS)


@pytest.mark.parametrize("fit", ["whole", "patches"])
def test_a_uniform_map_scores_one_for_every_kind(fit):
    cues = weighed(lambda y, x: 0.3 + 0 * x, Framing(60, 60, fit))
    assert cues.keys() == REGIONS.keys() - ({"rays"} if fit == "patches" else set())
    assert [cue.times_chance for cue in cues.values()] == pytest.approx([1] * len(cues))


def test_heat_on_a_quarter_of_the_picture_is_four_times_chance():
    cues = weighed(lambda y, x: (y < 30) & (x >= 50))
    assert (cues["artifacts"].area, cues["artifacts"].times_chance) == pytest.approx(
        (0.25, 4), 0.02
    )
    assert cues["rays"].times_chance == 0
    assert cues["blur"].fall is None


def test_a_specimen_counts_once_however_many_images_it_has():
    mean = mean_over_specimens([1, 1, 1, 1, 3, 5], list("aaaabc"))
    assert (mean.value, mean.images, mean.specimens) == (3, 6, 3)
    assert mean.reach == pytest.approx(4.303 * 2 / 3**0.5, 1e-3)
    assert mean_over_specimens([1, 2], ["a", "a"]).reach is None


def outline(stroke, *, upright):
    points = np.array(stroke.points)
    half = max(stroke.width_px, 2) / 2 * np.array([upright, not upright])
    return [*(points - half).tolist(), *(points + half)[::-1].tolist()]


def test_vessels_come_first_on_woods_that_differ_only_in_them(workspace, tmp_path):
    base, files, anatomies, lines = WOODS["Guarea grandifolia"], {}, {}, ["file,split"]
    for name, diameter in (("Narrow", 110), ("Wide", 190)):
        for number in range(20):
            wood = replace(base, vessel_diameter=diameter, vessels_per_mm2=5, band_spacing=900)
            rng, file = np.random.default_rng([diameter, number]), f"{name}/{number}.png"
            anatomies[file] = lay_out(wood, rng)
            files[file] = encoded(paint(wood, anatomies[file], None, rng)[0])
            lines.append(f"{file},{'test' if number < 4 else 'train'}")
    import_folder(workspace, write_files(tmp_path / "woods", files), "\n".join(lines))
    run, images = train_now(workspace, TrainOptions()), by_file(workspace)

    def draw_features(draft):
        for row in run.folder.test_rows:
            anatomy = anatomies[row.file]
            kinds = {"rays": anatomy.rays[::3], "axial parenchyma": anatomy.parenchyma_bands}
            for label, strokes in kinds.items():
                for index, stroke in enumerate(strokes):
                    points = outline(stroke, upright=label == "rays")
                    region = {"label": label, "shape": "polygon", "points": points}
                    draw_region(draft, images[row.file], f"{label} {index}", region)

    decide(workspace, draw_features)
    by_wood = subjects_by_wood(workspace, run, evaluate(run).at())
    witness = Witness(workspace, run)
    for subjects in (by_wood["Narrow"], by_wood["Wide"], [*by_wood["Narrow"], *by_wood["Wide"]]):
        first, *others = reliance_on_kinds(weigh_all(witness, subjects))
        assert first.kind == "vessels"
        assert {own.kind for own in others} == {"rays", "axial parenchyma"}
        assert first.times_chance.value > max(own.times_chance.value for own in others)
    assert "On both the model looks at vessels" in first.sentences("both")[0]
    assert "; 8 images)" in first.sentences("both")[0]


def test_only_an_answer_that_needs_its_artifact_is_listed(planted, tmp_path):
    rng, witness = np.random.default_rng(3), Witness(planted, finished_run(planted))
    marked = {
        f"{MARKED}/{blot}.png": plant(draw(Shot("Khaya ivorensis", 8, 1))[0], rng)
        for blot in ("cue", "decoy")
    }
    contents = {file: own.content for file, own in marked.items()}
    import_folder(planted, write_files(tmp_path / "more", contents), folders=["species"])
    images = {file: by_file(planted)[file] for file in marked}
    hashes = [image["hash"] for image in images.values()]
    weigh_all(witness, subjects_of(planted, hashes, and_drawn=False))
    for (file, own), blot in zip(marked.items(), ("cue", "decoy"), strict=True):
        places = np.argwhere(getattr(own, blot))[:, ::-1]
        corners = [(places.min(0) - 3).tolist(), (places.max(0) + 3).tolist()]
        region = {"label": "ink", "shape": "box", "points": corners}
        decide(planted, draw_region, images[file], "blot", region)
    subjects = subjects_of(planted, [], and_drawn=True)
    assert [is_weighed(witness, subject) for subject in subjects] == [False, False]
    resting = resting_on_artifacts(weigh_all(witness, subjects))
    assert [own.subject.image["file"] for own in resting] == [f"{MARKED}/cue.png"]
