import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from tests.support import manifest_row
from woodcore.evaluation.metrics import measure
from woodcore.evaluation.scoring import score
from woodcore.learning.ranks import summed
from woodcore.reports.matrix import confusion_figure, most_confused


def lineages(*names):
    return [{"species": name, "genus": name.split()[0], "family": "F"} for name in names]


def row(lineage, specimen="s"):
    return manifest_row(specimen=specimen, label=lineage["species"], **lineage)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5), st.integers(0, 9)), min_size=1))
def test_figures_and_matrix_equal_scikit_learn_s(images):
    classes = lineages(*(f"G{index // 2} s{index}" for index in range(6)))
    truth, predicted, _ = np.array(images).T
    rows = [row(classes[label], str(specimen)) for label, _, specimen in images]
    scoring = score(rows, np.eye(6)[predicted], classes, "species")
    figures, macro = (
        scoring.figures,
        {"average": "macro", "labels": np.unique(truth), "zero_division": 0},
    )
    for estimate, expected in (
        (figures.accuracy, metrics.accuracy_score(truth, predicted)),
        (figures.precision, metrics.precision_score(truth, predicted, **macro)),
        (figures.recall, metrics.balanced_accuracy_score(truth, predicted)),
        (figures.f1, metrics.f1_score(truth, predicted, **macro)),
    ):
        assert estimate.value == pytest.approx(expected)
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
    assert (scoring.matrix == metrics.confusion_matrix(truth, predicted, labels=range(6))).all()
    assert figures.classes[5].recall is None


def test_intervals_count_specimens_not_images():
    predicted = np.repeat([0] * 9 + [1], 20)
    accuracy = measure(np.zeros(200, int), predicted, np.repeat(range(10), 20), 2).accuracy
    assert (accuracy.low, accuracy.high) == pytest.approx(
        binomtest(9, 10).proportion_ci(method="wilson")
    )


def test_intervals_cover_the_truth_when_blocks_fail_whole():
    rng, covered = np.random.default_rng(0), []
    specimens = np.repeat(range(40), rng.integers(1, 9, 40))
    truth = specimens % 4
    for _ in range(300):
        wrong = (rng.random(40) < 0.2)[specimens]
        figures = measure(truth, (truth + wrong) % 4, specimens, 4)
        estimates = (figures.accuracy, figures.precision, figures.recall, figures.f1)
        covered.append([estimate.low <= 0.8 <= estimate.high for estimate in estimates])
    assert np.mean(covered, 0).min() >= 0.92


def test_two_oaks_beat_one_beech_only_when_summed():
    classes = lineages("Fagus sylvatica", "Quercus alba", "Quercus robur")
    chances, rows = np.array([[0.4, 0.3, 0.3]]), [row(classes[1])]
    assert score(rows, chances, classes, "genus").figures.accuracy.value == 0
    assert score(rows, chances, classes, "genus", by_sum=True).figures.accuracy.value == 1
    for rank in ("species", "genus", "family"):
        assert summed(chances, classes, rank)[1].sum() == pytest.approx(1)


def test_an_image_known_only_to_genus_counts_only_there():
    classes = lineages("Fagus sylvatica", "Quercus alba")
    rows, chances = [row(*lineages("Quercus sp."))], np.array([[0.1, 0.9]])
    assert score(rows, chances, classes, "species").figures is None
    assert score(rows, chances, classes, "genus").figures.accuracy.value == 1


def test_a_matrix_of_112_classes_keeps_every_label_legible():
    classes = lineages(*(f"G{index // 4:02} s{index}" for index in range(112)))
    chances = np.eye(112)[[*range(111), 7]]
    scoring = score([row(lineage) for lineage in classes], chances, classes, "species")
    layout = confusion_figure(scoring, shares=True).layout
    assert len(layout.yaxis.ticktext) == 112
    assert 10 <= layout.yaxis.tickfont.size < (layout.height - layout.margin.t) / 112
    assert [(block.x0, block.x1) for block in layout.shapes] == [
        (n - 0.5, n + 3.5) for n in range(0, 112, 4)
    ]
    narrowed = confusion_figure(
        scoring, np.sort(most_confused(scoring, np.arange(len(scoring.names)))), shares=False
    )
    assert [list(cell) for cell in narrowed.data[1].customdata] == [[7, 7], [111, 7]]
