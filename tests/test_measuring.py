"""Drawings prove the mechanics. Only the photographs at the end say anything about wood."""

import io
import json
import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageOps

from benchmarks.measuring import XILOTECA_UM_PER_PX, demo, matches
from tests.test_real_images import DATA
from woodcore.anatomy import rays, vessels
from woodcore.anatomy.finding import find_layer
from woodcore.anatomy.layer import Layer
from woodcore.anatomy.measures import measure
from woodcore.demo.collection import Shot, all_shots, draw

FIGURES = [
    "vessels_per_mm2",
    "vessels_per_megapixel",
    "mean_diameter_um",
    "mean_diameter_px",
    "solitary_share",
    "ray_angle",
    "ray_spacing_px",
    "rays_per_mm",
]


def scattered(count, diameter, size=(400, 300), room=1.5):
    """The x, y and diameter of spots that do not touch."""
    rng, step = np.random.default_rng(count), room * diameter + 6
    cells = [(x, y) for x in range(int(size[0] // step)) for y in range(int(size[1] // step))]
    centres = (rng.permutation(cells)[:count] + 0.5) * step + rng.uniform(-2, 2, (count, 2))
    return [(x, y, diameter) for x, y in centres.tolist()]


def picture(spots, size=(400, 300), ground=170, lumen=40, noise=4, spacing=0, ray=30, stretch=1):
    """In grey, with vertical rays if they have a spacing."""
    image = Image.new("L", (3 * size[0], 3 * size[1]), ground)
    pen = ImageDraw.Draw(image)
    for x in range(0, image.width, 3 * spacing) if spacing else []:
        pen.rectangle((x, 0, x + 5, image.height), ground + ray)
    for x, y, diameter in 3 * np.reshape(spots, (-1, 3)):
        across, down = diameter / 2, stretch * diameter / 2
        pen.ellipse((x - across, y - down, x + across - 1, y + down - 1), lumen)
    shades = np.array(image.reduce(3)) + np.random.default_rng(0).normal(0, noise, size[::-1])
    return Image.fromarray(shades.clip(0, 255).astype(np.uint8))


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def measured(image, um_per_px=10):
    return measure(find_layer(encoded(image)), um_per_px)


def assert_found(measures, spots):
    pairs = matches([(vessel.x, vessel.y) for vessel in measures.vessels], spots)
    assert len(pairs) == len(measures.vessels) == len(spots)
    assert measures.mean_diameter_px == pytest.approx(spots[0][2], rel=0.04, abs=0.6)


def assert_no_figures(measures):
    document = measures.as_json()
    assert {name: document[name] for name in FIGURES} == dict.fromkeys(FIGURES)
    assert document["vessels"] == []
    assert document["no_vessels"]
    assert document["no_rays"]
    assert not any(letter.isdigit() for _, words in measures.lines() for letter in words)


def oval(x, y, across, down):
    turns = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    return [(x + across / 2 * math.cos(turn), y + down / 2 * math.sin(turn)) for turn in turns]


def test_figures_of_a_corrected_layer():
    pair = [oval(100, 100, 20, 30), oval(100, 131, 20, 30)]
    alone = [oval(300, 100, 20, 30), oval(300, 200, 20, 30)]
    cut, beyond, stray_click = oval(2, 200, 50, 50), oval(-5, 50, 50, 50), [(9.0, 9.0)]
    layer = Layer(400, 250, [*pair, *alone, cut, beyond, stray_click], 0, 25)
    assert measure(layer, 4).lines() == [
        ("Vessels", "5"),
        ("Tangential diameter", "80 µm on average (IAWA 41: 50–100 µm)"),
        ("Vessel frequency", "3.1 per mm² (IAWA 46: up to 5 per mm²)"),
        ("Solitary vessels", "50%"),
        ("Ray direction", "Vertical"),
        ("Ray spacing", "100 µm, or 10.0 rays per mm (IAWA 115: 4–12 per mm)"),
        ("Caution", "The mean is of 4 vessels; 25 or more are advised."),
    ]


@pytest.mark.parametrize(("angle", "diameter"), [(0, 20), (90, 45), (None, 30)])
def test_the_diameter_is_taken_across_the_rays(angle, diameter):
    measures = measure(Layer(100, 100, [oval(50, 50, 20, 45)], angle, None), None)
    assert measures.mean_diameter_px == pytest.approx(diameter, abs=0.1)
    assert measures.as_json()["diameters_are_tangential"] == (angle is not None)


@pytest.mark.parametrize(
    ("um_per_px", "numbers"),
    [
        (0.9, (40, 50, 116)),
        (1.5, (40, 49, 116)),
        (2, (41, 48, 116)),
        (4, (42, 47, 115)),
        (9, (43, 46, 114)),
    ],
)
def test_iawa_classes(um_per_px, numbers):
    layer = Layer(100, 100, [oval(50, 50, 30, 30)], 0, 30)
    classes = measure(layer, um_per_px).classes
    assert tuple(classes[name].number for name in ("diameter", "frequency", "rays")) == numbers
    assert classes["grouping"].number == 9


@pytest.mark.parametrize(
    ("steps", "angle", "share"),
    [
        ([(0, 28)] * 4, 0, 0),
        ([(0, 28)] * 4, None, 0),
        ([(28, 0)] * 4, 0, 1),
        ([(0, 28), (28, 0), (20, 20), (-20, 20)], 0, 1),
        ([(0, 34)] * 4, 0, 1),
    ],
)
def test_a_thick_wall_joins_vessels_only_where_they_line_up_with_the_rays(steps, angle, share):
    outlines = []
    for place, (right, down) in enumerate(steps):
        x = 50 + 120 * place
        outlines += [oval(x, 30, 20, 20), oval(x + right, 30 + down, 20, 20)]
    assert measure(Layer(500, 100, outlines, angle, None), None).solitary_share == share


def test_doubtful_outlines_are_not_called_exclusively_solitary():
    layer = Layer(100, 100, [oval(50, 50, 30, 30)], 0, 30, caution=vessels.FAINT)
    assert measure(layer, 5).classes["grouping"] is None


def test_without_a_scale_the_figures_are_in_pixels():
    measures = measure(Layer(100, 100, [oval(50, 50, 30, 30)], -12, 30), None)
    document, lines = measures.as_json(), dict(measures.lines())
    assert (document["mean_diameter_px"], document["vessels_per_megapixel"]) == (
        pytest.approx(30, abs=0.1),
        100,
    )
    assert document["mean_diameter_um"] is document["vessels_per_mm2"] is None
    assert document["iawa"]["diameter"] is document["iawa"]["frequency"] is None
    assert lines["Ray direction"] == "12° anticlockwise from vertical"
    assert lines["Ray spacing"] == "30.0 pixels"


def test_no_outlines_count_as_none_but_unfound_vessels_do_not():
    layer = Layer(100, 100, [], None, None)
    assert (measure(layer, 5).vessels_per_mm2, measure(layer, 5).mean_diameter_um) == (0, None)
    assert_no_figures(measure(replace(layer, vessels=None), 5))


def test_an_unlikely_scale_is_questioned():
    layer = Layer(100, 100, [oval(50, 50, 30, 30)], 0, 30)
    assert "check the scale" in measure(layer, 100).as_json()["caution"]
    assert "check the scale" not in measure(layer, 5).as_json()["caution"]


def test_the_demos_truth():
    figures = demo(all_shots()[::30])
    assert figures["f1"]["all"] >= 0.97
    assert figures["pictures with f1 under 0.9"] == 0
    for name, limit in {
        "count, %": 8,
        "mean diameter, %": 6,
        "solitary, points": 8,
        "ray angle, degrees": 1.5,
        "ray spacing, %": 12,
    }.items():
        assert figures["errors"][name]["n"] == 10, name
        assert figures["errors"][name]["worst"] <= limit, name


@pytest.mark.parametrize(
    ("count", "diameter", "looks"),
    [
        (1, 30, {}),
        (3, 90, {}),
        (5, 10, {}),
        (300, 7, {}),
        (30, 20, {"noise": 0}),
        (30, 20, {"noise": 25}),
        (30, 20, {"ground": 255, "lumen": 0, "noise": 0}),
        (30, 20, {"ground": 70, "lumen": 25}),
        (30, 20, {"ground": 100, "lumen": 215, "spacing": 14}),
        (30, 20, {"spacing": 11, "ray": -35}),
        (30, 16, {"spacing": 25, "stretch": 1.5}),
    ],
)
def test_drawn_vessels(count, diameter, looks):
    spots = scattered(count, diameter, room=1.3 * looks.get("stretch", 1) ** 2)
    measures = measured(picture(spots, **looks))
    assert_found(measures, spots)
    assert measures.vessels_per_mm2 == pytest.approx(count / 12)
    assert measures.solitary_share == 1
    assert (measures.layer.ray_spacing or 0) == pytest.approx(looks.get("spacing", 0), rel=0.03)
    pale = looks.get("lumen", 0) > 200
    assert measures.layer.caution == (vessels.PALE if pale else vessels.FEW if count < 5 else "")


def test_filled_vessels_among_open_ones():
    spots = scattered(30, 20)
    shades = np.array(picture(spots[:22], ground=140), int)
    shades += np.array(picture(spots[22:], ground=0, lumen=90, noise=0))
    assert_found(measured(Image.fromarray(shades.clip(0, 255).astype(np.uint8))), spots)


def test_narrow_latewood_vessels_count_beside_wide_ones():
    earlywood = [(x, 40, 50) for x in range(40, 400, 64)]
    latewood = [(x, y + 90, diameter) for x, y, diameter in scattered(24, 8, (400, 200))]
    widths = sorted(
        vessel.diameter_px for vessel in measured(picture(earlywood + latewood)).vessels
    )
    assert widths == pytest.approx([8] * 24 + [50] * 6, abs=1)


def test_a_line_over_a_vessel_does_not_make_two():
    spots = scattered(30, 20)
    shades = np.array(picture(spots))
    shades[:, np.arange(400) % 23 < 2] = 205
    assert_found(measured(Image.fromarray(shades)), spots)


def test_radial_pairs_are_two_vessels_and_not_solitary():
    spots = scattered(20, 20, room=2.4)
    spots += [(x, y + 21, diameter) for x, y, diameter in spots[:5]]
    measures = measured(picture(spots, spacing=15))
    assert_found(measures, spots)
    assert measures.solitary_share == pytest.approx(15 / 25)


@pytest.mark.parametrize(("turn", "corners"), [(25, 0), (-60, 255), (90, 0)])
def test_a_turned_picture_gives_the_same_figures(turn, corners):
    upright = picture(scattered(30, 16, room=1.8), spacing=18, stretch=1.4)
    turned = upright.rotate(-turn, Image.Resampling.BICUBIC, expand=True, fillcolor=corners)
    measures = measured(turned)
    assert len(measures.vessels) == 30
    assert abs((measures.layer.ray_angle - turn + 90) % 180 - 90) < 1
    assert measures.mean_diameter_px == pytest.approx(16, abs=0.6)
    assert measures.layer.ray_spacing == pytest.approx(18, rel=0.03)
    assert measures.vessels_per_mm2 == pytest.approx(30 / 12, rel=0.05)


def test_rays_are_told_from_stronger_bands():
    image = picture(scattered(12, 16), spacing=8, ray=14)
    rows, columns = np.mgrid[:300, :400]
    bands = np.sin((rows + 3 * np.sin(columns / 17)) / 3.5) > 0.6
    shades = np.array(image) + 45 * bands * (np.array(image) > 120)
    layer = measured(Image.fromarray(shades.clip(0, 255).astype(np.uint8))).layer
    assert (layer.ray_angle, layer.ray_spacing) == pytest.approx((0, 8), abs=0.5)


def test_places_are_those_of_the_upright_picture():
    spots, exif = scattered(20, 20), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    on_its_side = picture(spots, spacing=20).transpose(Image.Transpose.ROTATE_90)
    layer = find_layer(encoded(on_its_side, "JPEG", exif=exif, quality=90))
    assert (layer.width, layer.height) == (400, 300)
    assert layer.ray_angle == pytest.approx(0, abs=0.5)
    assert_found(measure(layer, None), spots)


def test_three_megapixels_are_measured_in_their_own_pixels():
    spots = scattered(40, 14)
    measures = measured(picture(spots, spacing=12).resize((2000, 1500), Image.Resampling.BICUBIC))
    assert_found(measures, (5 * np.array(spots)).tolist())
    assert measures.layer.ray_spacing == pytest.approx(60, rel=0.03)


@pytest.mark.parametrize(("box", "ink"), [(None, 255), (None, 0), (255, 0), (0, 255)])
def test_a_scale_bar_is_not_a_vessel(box, ink):
    spots = scattered(30, 16, (400, 240))
    image = picture(spots, spacing=20)
    pen = ImageDraw.Draw(image)
    if box is not None:
        pen.rectangle((270, 245, 390, 292), box)
    pen.rectangle((280, 280, 380, 285), ink)
    pen.text((285, 250), "1000 um", ink, font_size=22)
    assert_found(measured(image), spots)


def test_a_frame_is_not_counted_as_wood():
    measures = measured(ImageOps.expand(picture(scattered(30, 20)), 40, 0))
    assert measures.vessels_per_mm2 == pytest.approx(30 / 12, rel=0.04)


def softwood():
    """Rows of tracheids, which grow narrow and dark at the end of each ring."""
    rows, columns = np.mgrid[:300, :400]
    walls = np.maximum(np.cos(rows * 1.5), np.cos(columns * 1.4))
    shades = 170 + 20 * walls - 70 * (rows % 90 / 90) ** 4
    return Image.fromarray(np.random.default_rng(0).normal(shades, 4).astype(np.uint8))


def board():
    """Dark grain and a knot."""
    rows, columns = np.mgrid[:300, :400]
    grain = np.sin(columns / 5 + 3 * np.sin(columns / 37) + np.sin(rows / 90)).clip(0) ** 4
    knot = np.exp(-(((rows - 150) / 40) ** 2) - ((columns - 120) / 22) ** 2)
    shades = 180 - 35 * grain - 60 * knot
    return Image.fromarray(np.random.default_rng(0).normal(shades, 4).astype(np.uint8))


def blurred_demo(radius):
    content, _ = draw(Shot("Khaya ivorensis", 0, 0))
    return Image.open(io.BytesIO(content)).filter(ImageFilter.GaussianBlur(radius))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        pytest.param(lambda: picture([], noise=0), vessels.NO_PORES, id="flat"),
        pytest.param(lambda: picture([], ground=0, noise=0), vessels.NO_PORES, id="black"),
        pytest.param(lambda: Image.linear_gradient("L"), vessels.NO_PORES, id="gradient"),
        pytest.param(lambda: picture([], ground=128, noise=60), vessels.NO_PORES, id="noise"),
        pytest.param(softwood, vessels.NO_PORES, id="softwood"),
        pytest.param(board, vessels.NO_PORES, id="board"),
        pytest.param(lambda: blurred_demo(6), vessels.BLURRED, id="blur"),
        pytest.param(lambda: picture(scattered(600, 3)), vessels.TOO_SMALL, id="tiny vessels"),
        pytest.param(
            lambda: picture(scattered(16, 10, (80, 80), 1.2)), vessels.ONE_PATCH, id="one patch"
        ),
        pytest.param(lambda: picture([], (1, 1)), "too little wood", id="one pixel"),
        pytest.param(lambda: picture([], (900, 20)), "too little wood", id="sliver"),
        pytest.param(lambda: Image.new("L", (40_000, 50)), "too little wood", id="long strip"),
    ],
)
def test_a_refusal_has_a_reason_and_no_number(make, reason):
    measures = measured(make())
    assert reason in measures.layer.no_vessels
    assert_no_figures(measures)


def test_vessels_are_measured_where_rays_cannot_be():
    lines = dict(measured(picture(scattered(30, 20))).lines())
    assert lines["Rays"] == f"Not measured. {rays.NO_LINES}"
    assert "Diameter in any direction" in lines


def test_the_command_gives_figures_without_loading_torch(tmp_path):
    picture(scattered(24, 15), spacing=20).save(tmp_path / "wood.png")
    program = (
        "import sys, woodcore.cli as c; sys.exit(c.main(sys.argv[1:]) or 'torch' in sys.modules)"
    )
    words = ["--json", "measure", tmp_path / "wood.png", "--um-per-px", "10"]
    done = subprocess.run([sys.executable, "-c", program, *words], capture_output=True, check=True)
    document = json.loads(done.stdout)
    assert len(document["vessels"]) == 24
    assert {"x", "y", "diameter_px"} <= document["vessels"][0].keys()
    assert document["vessels_per_mm2"] == 2
    assert document["mean_diameter_um"] == pytest.approx(150, rel=0.04)


@pytest.mark.parametrize("scale", ["0", "-3", "nan", "inf", "1e-300"])
def test_a_bad_scale_is_one_message(woodcore, tmp_path, scale):
    picture([]).save(tmp_path / "wood.png")
    message = woodcore("measure", tmp_path / "wood.png", "--um-per-px", scale, fails=True)
    assert "µm per pixel" in message
    assert message.count("\n") == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "no file"),
        (b"", "empty"),
        (b"notes", "not an image"),
        (encoded(board())[:900], "cut short"),
    ],
    ids=["missing", "empty", "text", "cut short"],
)
def test_an_unreadable_file_is_one_message(woodcore, tmp_path, content, reason):
    if content is not None:
        (tmp_path / "wood.png").write_bytes(content)
    message = woodcore("measure", tmp_path / "wood.png", fails=True)
    assert reason in message
    assert message.count("\n") == 1


def needs(folder):
    missing = not (DATA / folder).is_dir()
    return pytest.mark.skipif(missing, reason=f"WOODCORE_TEST_DATA has no {folder}")


@needs("board-faces")
@pytest.mark.parametrize("name", ["jati_61", "jati_64", "mahoni_61", "mahoni_66", "mahoni_72"])
def test_boards_with_knots_and_grain_get_no_number(name):
    file = next((DATA / "board-faces").rglob(f"{name}.*"))
    assert_no_figures(measure(find_layer(file.read_bytes()), 10))


@needs("swfu21")
def test_a_real_softwood_has_no_vessels():
    files = sorted((DATA / "swfu21").glob("*/Taiwania*/*.jpg"))[::6]
    assert len(files) >= 5
    assert [file.name for file in files if find_layer(file.read_bytes()).vessels] == []


@needs("xiloteca30")
def test_the_workbooks_large_and_scarce_pores_measure_larger_and_fewer():
    large_and_scarce, medium_and_numerous = (
        measure(find_layer((DATA / f"xiloteca30/{name}.jpg").read_bytes()), XILOTECA_UM_PER_PX)
        for name in ("Cedrorana", "Breu")
    )
    assert large_and_scarce.mean_diameter_um > 200 > medium_and_numerous.mean_diameter_um
    assert large_and_scarce.vessels_per_mm2 < 5 < medium_and_numerous.vessels_per_mm2
