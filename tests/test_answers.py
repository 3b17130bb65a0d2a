import numpy as np
import pytest

from woodcore.jobs.runs import finished_run
from woodcore.screening.answers import decide


@pytest.mark.parametrize(
    ("chances", "likeness", "familiar_from", "answer"),
    [
        ([0.05, 0.9, 0.05, 0], 0.7, 0.5, "Khaya ivorensis"),
        ([0.05, 0.5, 0.45, 0], 0.7, 0.5, "Khaya"),
        ([0.5, 0.5, 0, 0], 0.7, 0.5, None),
        ([0, 1, 0, 0], 0.4, 0.5, None),
        ([0, 1, 0, 0], 1, None, None),
    ],
)
def test_a_species_a_genus_or_nothing(trained_once, chances, likeness, familiar_from, answer):
    settings = finished_run(trained_once).folder.settings
    assert decide(np.array(chances, float), likeness, settings, familiar_from).taxon == answer
