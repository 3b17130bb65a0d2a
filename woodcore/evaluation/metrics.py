"""Accuracy, precision, recall and F1, overall and per class."""

from dataclasses import dataclass

import numpy as np

from woodcore.evaluation.intervals import Estimate, over_specimens
from woodcore.loading import loading_library


@dataclass(frozen=True)
class ClassFigures:
    """A class without test images is untested: its figures are None, never 0."""

    images: int
    specimens: int
    recall: Estimate | None = None
    precision: float | None = None
    """Also None when the class was never predicted."""
    f1: float | None = None


@dataclass(frozen=True)
class Figures:
    images: int
    specimens: int
    accuracy: Estimate
    precision: Estimate
    """Like `recall` and `f1`, the plain mean over the tested classes."""
    recall: Estimate
    f1: Estimate
    classes: list[ClassFigures]


def measure(
    truth: np.ndarray, predicted: np.ndarray, specimens: np.ndarray, classes: int
) -> Figures:
    """All three arrays hold one whole number for each of at least one image."""
    with loading_library:  # it takes a second to load
        from sklearn.metrics import precision_recall_fscore_support

    precision, recall, f1, support = precision_recall_fscore_support(
        truth, predicted, labels=np.arange(classes), average=None, zero_division=0
    )
    tested = support > 0
    called = np.bincount(predicted, minlength=classes)
    recall_weights = 1 / support[truth]
    precision_weights = tested[predicted] / called[predicted]

    def of_class(index: int) -> ClassFigures:
        if not tested[index]:
            return ClassFigures(0, 0)
        own = specimens[truth == index]
        return ClassFigures(
            len(own),
            len(set(own)),
            over_specimens(float(recall[index]), own, np.ones(len(own))),
            float(precision[index]) if called[index] else None,
            float(f1[index]),
        )

    def mean(values: np.ndarray, weights: np.ndarray) -> Estimate:
        return over_specimens(float(values.mean()), specimens, weights)

    return Figures(
        images=len(truth),
        specimens=len(set(specimens)),
        accuracy=mean(truth == predicted, np.ones(len(truth))),
        precision=mean(precision[tested], precision_weights),
        recall=mean(recall[tested], recall_weights),
        f1=mean(f1[tested], recall_weights + precision_weights),
        classes=[of_class(index) for index in range(classes)],
    )
