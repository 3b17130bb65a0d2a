"""Findings, comparisons, corrected layers, expected mistakes and the collection's map."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support import MARKUP_NAME, by_file, decide, manifest_row
from woodcore.anatomy.layer import Layer
from woodcore.anatomy.measures import measure
from woodcore.annotation.layers import corrected, describe_layer
from woodcore.collection.browsing import list_images
from woodcore.collection.names import Taxon
from woodcore.curation.deciding import undo
from woodcore.curation.determinations import determine
from woodcore.curation.features import edit_profile, features
from woodcore.curation.flags import list_flags
from woodcore.curation.look_alikes import set_look_alikes
from woodcore.curation.marking import mark_images
from woodcore.curation.outlining import correct_layer
from woodcore.curation.reviews import record_finding
from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import evaluate
from woodcore.jobs.runs import finished_run
from woodcore.learning.originals import Original
from woodcore.review import atlas
from woodcore.review.cases import of_cell, of_images, of_mistakes, tally
from woodcore.review.comparisons import compare
from woodcore.review.expectations import expected_groups, judge_mistakes
from woodcore.review.trees import cladogram, confusion_tree
from woodcore.review.witness import Witness

CEDRELA, KHAYA, SENEGAL = "Cedrela odorata", "Khaya ivorensis", "Khaya senegalensis"
MISLABELLED = "40-0.jpg"


def find(workspace, cause, file=MISLABELLED):
    return decide(workspace, record_finding, by_file(workspace)[file], "run-1", cause, KHAYA)


def flags(workspace):
    return [(flag.specimen["accession"], flag.state) for flag in list_flags(workspace)]


def test_mistakes_come_with_the_most_confident_first(trained):
    run = finished_run(trained)
    scoring = evaluate(run).at()
    guessed = replace(scoring, predicted=(scoring.truth + 1) % 4, probability=np.arange(10) / 10)
    assert [case.image for case in of_mistakes(run, guessed).cases] == [
        row.hash for row in reversed(scoring.rows)
    ]
    cell = of_cell(run, scoring, KHAYA, CEDRELA)
    assert [(case.label, case.rival) for case in cell.cases] == [(KHAYA, CEDRELA)] * 2


def test_a_wrong_label_flags_the_specimen_until_the_finding_changes(trained):
    first = find(trained, "label")
    assert flags(trained) == [("B40", "open")] and by_file(trained)[MISLABELLED]["flagged"]
    second = find(trained, "poor")
    assert flags(trained) == [("B40", "withdrawn")]
    undo(trained, second)
    assert flags(trained) == [("B40", "open")]
    undo(trained, first)
    assert flags(trained) == []


def test_a_specimen_that_was_renamed_since_is_not_flagged(trained):
    decide(trained, determine, "B40", Taxon(CEDRELA, "Cedrela"))
    find(trained, "label")
    assert flags(trained) == []


def test_findings_add_up_for_their_own_run(trained):
    run = finished_run(trained)
    mistakes = of_cell(run, evaluate(run).at(), KHAYA, CEDRELA)
    for cause in ("model", "artifact"):
        find(trained, cause)
    find(trained, "atypical", "61-0.jpg")
    found = tally(trained, mistakes)
    assert (found.mistakes, found.others, found.waiting) == ({"artifact": 1}, {"atypical": 1}, 1)
    assert tally(trained, replace(mistakes, run="run-2")).waiting == 2
    with pytest.raises(WoodcoreError, match="one of"):
        find(trained, "luck")


def test_a_comparison_has_archetypes_neighbours_and_the_profiles_differences(trained):
    run, images = finished_run(trained), by_file(trained)
    one, two, three = list(features())[:3]
    said = {one: ("present", "present"), two: ("variable", "absent"), three: ("present", "absent")}
    for feature, states in said.items():
        for taxon, state in zip((CEDRELA, KHAYA), states, strict=True):
            decide(trained, edit_profile, taxon, feature, state)
    decide(trained, mark_images, [images["61-0.jpg"]], "archetype")
    (case,) = of_images("", run, "species", [images[MISLABELLED]]).cases
    shown = compare(Witness(trained, run), Original.of(images[MISLABELLED]), case, "species")
    rival, label = shown["rival"], shown["label"]
    assert (rival["name"], rival["leads"], rival["archetypes"]) == (CEDRELA, True, False)
    assert {own["taxon"] for own in [*rival["references"], shown["nearest"][0]]} == {CEDRELA}
    assert len({own["accession"] for own in shown["nearest"]}) == 4
    assert [own["file"] for own in label["references"]] == ["61-0.jpg"]
    assert [(line["states"], line["separates"], line["differs"]) for line in shown["profiles"]] == [
        (["present", "absent"], True, True),
        (["variable", "absent"], False, True),
        (["present", "present"], False, False),
    ]


def square(x, y, side=10):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def test_corrections_change_the_figures():
    found = Layer(100, 100, [square(10, 10), square(40, 10), square(70, 10)], 0, 20)
    edits = {"a": {"not_at": [15, 15]}, "b": {"outline": square(35, 5, 20)}}
    edits |= {"c": {"outline": square(10, 60, 30)}, "ray spacing": 25}
    measures = measure(corrected(found, edits), 10)
    assert sorted(vessel.diameter_px for vessel in measures.vessels) == [10, 20, 30]
    assert (measures.vessels_per_mm2, measures.rays_per_mm) == (3, 4)
    assert corrected(found, {"ray angle": 80}).ray_spacing is None
    ruled_out = measure(corrected(found, {"vessels": False, "ray angle": False}), 10)
    assert (ruled_out.vessels_per_mm2, ruled_out.rays_per_mm) == (None, None)


def test_a_few_drawn_vessels_give_no_count_until_all_are_outlined():
    refused, edits = Layer(100, 100, None, None, None, "Blurred."), {"a": {"outline": square(9, 9)}}
    assert measure(corrected(refused, edits), 10).vessels_per_mm2 is None
    assert measure(corrected(refused, edits | {"vessels": True}), 10).vessels_per_mm2 == 1


def test_a_correction_is_kept_and_can_be_undone(imported):
    image = by_file(imported)["61-0.jpg"]
    found = np.array(describe_layer(imported, image["hash"])["found"]).tolist()
    point = {"not_at": np.mean(found[0], 0).tolist()}
    decision = decide(imported, correct_layer, image, "a", point)
    assert describe_layer(imported, image["hash"])["found"] == found[1:]
    undo(imported, decision)
    assert describe_layer(imported, image["hash"])["found"] == found
    for key, value in (("ray spacing", 0), ("a", {"outline": [[0, 0]]}), ("ray angle", np.nan)):
        with pytest.raises(WoodcoreError, match="not a correction"):
            decide(imported, correct_layer, image, key, value)


def nested(tree):
    return frozenset(map(nested, tree.branches)) or tree.name


def test_the_meliaceae_begin_with_the_paper_s_cladogram(demo):
    run = finished_run(demo)
    tree = cladogram(evaluate(run).at("genus").names, expected_groups(demo, run, "genus"))
    mahoganies = frozenset({frozenset({"Khaya", "Carapa"}), "Swietenia"})
    assert nested(tree) == {frozenset({"Cabralea", "Guarea"}), mahoganies, "Cedrela"}
    assert not tree.alike


def test_an_edit_of_the_cladogram_decides_which_mistakes_are_expected(trained):
    run = finished_run(trained)
    scoring = evaluate(run).at()
    cedrela, khaya, senegal = map(scoring.names.index, (CEDRELA, KHAYA, SENEGAL))
    scoring = replace(scoring, truth=np.array([khaya] * 2), predicted=np.array([cedrela, senegal]))

    def expected():
        judged = judge_mistakes(scoring, expected_groups(trained, run, "species"))
        return {
            own.confusion.predicted: own.expected_by.origin for own in judged if own.expected_by
        }

    assert expected() == {SENEGAL: "same genus"}
    decide(trained, set_look_alikes, [KHAYA, "Cedrela"], alike=True)
    assert expected() == {SENEGAL: "same genus", CEDRELA: "added"}
    tree = cladogram(scoring.names, expected_groups(trained, run, "species"))
    assert nested(tree) == {frozenset({frozenset({CEDRELA, KHAYA}), SENEGAL}), MARKUP_NAME}
    decide(trained, set_look_alikes, ["Khaya"], alike=False)
    assert expected() == {CEDRELA: "added"}


def test_the_model_s_tree_joins_the_woods_that_it_confuses(trained):
    evaluation = evaluate(finished_run(trained))
    a, b, c, d = woods = evaluation.run.folder.settings.labels
    given = np.array([[0.8, 0, 0.2, 0], [0, 0.98, 0, 0.02], [0, 0, 1, 0], [0, 0, 0, 1]])
    rows = [manifest_row(species=wood) for wood in woods]
    tree = confusion_tree(replace(evaluation, rows=rows, probabilities=given), "species", woods)
    assert nested(tree) == {frozenset({a, c}), frozenset({b, d})}
    assert sorted(branch.height for branch in tree.branches) == pytest.approx([1, 2])


def test_on_the_collection_s_map_an_image_lies_by_its_own_wood(trained, monkeypatch):
    run = finished_run(trained)
    whole = atlas.Atlas.of(trained, run)
    points, genera = whole.points(), np.array([image["genus"] or "" for image in whole.images])
    apart = np.linalg.norm(points - points[:, None], axis=2) + 1e9 * np.eye(len(points))
    assert len(points) == len(list_images(trained))
    assert (genera[apart.argmin(1)] == genera).mean() > 0.85
    monkeypatch.setattr(atlas, "MOST_POINTS", 12)
    sample = atlas.Atlas.of(trained, run).images
    assert len(sample) == 12 and len({image["taxon"] for image in sample}) == 4
    assert MISLABELLED in {image["file"] for image in sample}
