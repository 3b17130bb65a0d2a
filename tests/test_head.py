import numpy as np
import pytest
import torch
from sklearn.covariance import shrunk_covariance

from woodcore.learning.calibration import calibrate, fit_temperature
from woodcore.learning.head import fit_head
from woodcore.progress import silent

pytestmark = pytest.mark.usefixtures("seeded")


@pytest.fixture
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.mark.parametrize(("images", "size"), [(30, 80), (90, 12)])
def test_the_head_is_shrunken_discriminant_analysis(images, size):
    labels = torch.arange(images) % 3
    features = torch.randn(images, size) * torch.rand(size) + 0.3 * labels[:, None]
    standard = ((features - features.mean(0)) / features.std(0, correction=0)).double().numpy()
    means = np.stack([standard[labels == label].mean(0) for label in range(3)])
    covariance = shrunk_covariance(np.cov((standard - means[labels]).T, bias=True), 0.3)
    weights = np.linalg.solve(covariance, means.T).T
    expected = standard @ weights.T - 0.5 * (weights * means).sum(1)
    assert fit_head(features, labels, 3, 0.3)(features).numpy() == pytest.approx(expected, abs=2e-3)


def test_a_known_temperature_is_recovered():
    logits = 2 * torch.randn(5000, 4)
    labels = torch.multinomial(logits.softmax(1), 1)[:, 0]
    assert fit_temperature(50 * logits, labels, 5000) == pytest.approx(50, rel=0.06)


def test_a_few_right_answers_do_not_make_it_certain():
    scores = 1000 * torch.eye(4)
    temperature = fit_temperature(scores, torch.arange(4), 4)
    assert float((scores / temperature).softmax(1).max()) == pytest.approx(5 / 6, abs=0.01)


def test_remembering_blocks_earns_no_confidence():
    """Each block is distinctive and its label is arbitrary: only a leak could look accurate."""
    blocks = torch.arange(40).repeat_interleave(5)
    features, labels = torch.randn(40, 300)[blocks] + 0.1 * torch.randn(200, 300), blocks % 2
    head, unseen = fit_head(features, labels, 2, 0.3), torch.randn(500, 300)

    def sureness(groups):
        temperature = calibrate(features, labels, list(map(str, groups)), 0.3, 0, silent)[
            0
        ].temperature
        return float((head(unseen) / temperature).softmax(1).amax(1).mean())

    assert sureness(blocks.tolist()) < 0.6 < sureness(range(200))


@pytest.mark.parametrize(("copies", "held_out"), [(3, "images"), (1, "nothing")])
def test_tiny_collections_train_and_say_how_they_were_calibrated(copies, held_out):
    labels = torch.arange(3).repeat(copies)
    features = torch.randn(3, 20)[labels] + 0.1 * torch.randn(len(labels), 20)
    calibration, _ = calibrate(features, labels, list(map(str, labels.tolist())), 0.3, 0, silent)
    assert calibration.held_out == held_out
    assert torch.equal(fit_head(features, labels, 3, 0.3)(features).argmax(1), labels)
