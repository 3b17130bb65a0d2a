from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torchvision.transforms import InterpolationMode
from torchvision.transforms.v2 import functional as reference

from tests.support import manifest_row
from woodcore.learning import devices
from woodcore.learning.augmentation import AUGMENTATIONS, DRAWS
from woodcore.learning.checkpoints import Position
from woodcore.learning.framing import Framing
from woodcore.learning.recipes import RECIPES
from woodcore.learning.replay import record
from woodcore.learning.samples import Sampler, in_batches
from woodcore.learning.stages import stages_of

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")


def augmented(pixels, index, draw):
    draws = torch.zeros(len(pixels), DRAWS)
    draws[0, index] = draw
    return AUGMENTATIONS["kilic"](pixels, draws)


@pytest.mark.parametrize(
    ("index", "draw", "expected"),
    [
        (0, -1, reference.horizontal_flip),
        (1, 1, lambda image: reference.rotate(image, 20, InterpolationMode.BILINEAR)),
        (3, 1, lambda image: reference.adjust_brightness(image, 1.2)),
        (4, -1, lambda image: reference.adjust_contrast(image, 0.8)),
        (5, 1, lambda image: reference.adjust_saturation(image, 1.2)),
        (6, 5 / 3, lambda image: reference.adjust_hue(image, 1 / 3)),
    ],
)
def test_augmentation_is_torchvision_s_and_each_image_s_own(index, draw, expected):
    pixels = torch.rand(2, 3, 32, 32, generator=torch.Generator().manual_seed(0))
    changed, untouched = augmented(pixels, index, draw)
    assert torch.allclose(changed, expected(pixels[0]), atol=1e-3)
    assert torch.allclose(untouched, pixels[1], atol=1e-5)


def test_patches_balance_classes_and_keep_species_proportions():
    taxa = ["Khaya a"] * 30 + ["Khaya b"] * 10 + ["Carapa c"]
    rows = [manifest_row(taxon=name, label=name.split()[0]) for name in taxa]
    sampler = Sampler(RECIPES["vgg16-avg"], Framing(192, 512, "patches"), rows, [(1024, 512)] * 41)
    patches = sampler.training(np.random.default_rng(0))
    assert Counter(taxa[p.image] for p in patches) == {
        "Khaya a": 375,
        "Khaya b": 125,
        "Carapa c": 500,
    }
    assert len(set(patches)) == 1000
    assert all(0 <= patch.box.top <= 1024 - 192 for patch in patches)


@given(st.integers(2, 200), st.integers(2, 32))
def test_batches_hold_every_sample_once_and_none_alone(count, size):
    batches = in_batches(np.arange(count), size)
    assert np.concatenate(batches).tolist() == list(range(count))
    assert all(2 <= len(batch) <= size + 1 for batch in batches)


def test_kilic_s_rate_falls_on_a_plateau_before_training_stops():
    (stage,), position, rates = stages_of(RECIPES["swin"]), Position(), []
    for loss in (1.0, 0.5, 0.6, 0.4, 0.5, 0.5, 0.5):
        assert not stage.is_over(position)
        rates.append(stage.rate(position, 10))
        stage.end_epoch(position, -loss)
    assert stage.is_over(position)
    assert rates == pytest.approx([1e-4] * 6 + [1e-5])


def test_ravindran_s_head_stage_never_stops_early_and_the_second_decays():
    head, whole = stages_of(RECIPES["vgg16-avg"])
    stalled = Position(epoch=20, without_gain=10)
    assert (head.is_over(stalled), whole.is_over(stalled)) == (False, True)
    assert head.is_over(replace(stalled, epoch=30))
    assert whole.rate(Position(epoch=2), 100) == pytest.approx(1e-3 / 2)


@pytest.mark.parametrize(
    ("cards", "apple", "expected"),
    [(2, True, ["cuda:0", "cuda:1"]), (0, True, ["mps"]), (0, False, ["cpu"])],
)
def test_the_order_of_devices(cards, apple, expected, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
    assert devices.device_names() == expected
    assert devices.device_names("cpu") == ["cpu"]


def test_patches_avoid_artifacts_and_pass_over_an_image_that_is_all_artifact():
    drawn = ("[[0.4, 0.1, 0.6, 0.2]]", "[[0.1, 0, 0.9, 1]]")
    rows = [manifest_row(label="Oak", artifacts=artifacts) for artifacts in drawn]
    sampler = Sampler(RECIPES["vgg16-avg"], Framing(192, 512, "patches"), rows, [(1000, 512)] * 2)
    patches = sampler.training(np.random.default_rng(0))
    assert [patch.image for patch in patches] == [0] * 500
    above, below = (
        sum(fits(patch.box.top) for patch in patches)
        for fits in (lambda top: top + 192 <= 400, lambda top: top >= 600)
    )
    assert (above, below) == (250, 250)


def small_network():
    layers = torch.nn.Conv2d(3, 4, 3), torch.nn.GELU(), torch.nn.Flatten()
    return torch.nn.Sequential(*layers).cuda(), torch.rand(2, 3, 8, 8, device="cuda")


@needs_cuda
def test_a_replay_follows_new_pixels_and_new_weights():
    (network, pixels), device = small_network(), devices.Device.named("cuda:0")

    def forward(pixels):
        with device.autocast():
            return network(pixels).float()

    replay = record(forward, network, pixels, device)
    optimiser = torch.optim.SGD(network.parameters(), 0.5)
    for _ in range(3):
        pixels, found = torch.rand_like(pixels), []
        for run in (forward, replay):
            optimiser.zero_grad()
            features = run(pixels)
            (features - 1).square().mean().backward()
            found.append([features.detach(), *(own.grad.clone() for own in network.parameters())])
        torch.testing.assert_close(*found, rtol=0.01, atol=1e-4)
        optimiser.step()


@needs_cuda
def test_a_network_that_waits_for_the_card_or_fills_it_is_not_recorded(monkeypatch):
    (network, pixels), device = small_network(), devices.Device.named("cuda:0")
    assert record(lambda own: network(own) * own.max().item(), network, pixels, device) is None
    monkeypatch.setattr(devices.Device, "has_room_for", lambda self, size: False)
    assert record(network, network, pixels, device) is None
    assert all(weights.grad is None for weights in network.parameters())
