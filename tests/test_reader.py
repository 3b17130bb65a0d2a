import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from tests.support import encoded
from woodcore.collection import reader
from woodcore.collection.reader import inspect_image, read_image
from woodcore.errors import UnreadableFile

ROWS, COLUMNS = np.mgrid[:48, :64]
COLOUR = np.dstack([40 + 3 * COLUMNS, 30 + 4 * ROWS, 200 - ROWS - COLUMNS]).astype(np.uint8)
PICTURE = Image.fromarray(COLOUR)


def difference(content, expected):
    return np.abs(np.asarray(read_image(content), int) - expected).mean()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "BMP", "WEBP", "HEIF"])
def test_formats_are_read_by_content(format):
    assert difference(encoded(PICTURE, format), COLOUR) < 3


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_exif_orientation_agrees_in_size_and_pixels(format):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = encoded(PICTURE.rotate(90, expand=True), format, exif=exif.tobytes())
    facts = inspect_image(content)
    assert (facts.width, facts.height) == (64, 48)
    assert difference(content, COLOUR) < 3


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("white", [4095, 65535])
@pytest.mark.parametrize("grey", [True, False])
def test_deep_images_look_like_their_8_bit_twins(suffix, white, grey):
    twin = COLOUR[..., :1] if grey else COLOUR
    deep = np.rint(twin[..., ::-1] * (white / 255)).astype(np.uint16)
    assert difference(cv2.imencode(suffix, deep)[1].tobytes(), twin) == 0


@pytest.mark.parametrize(("mode", "format"), [("CMYK", "JPEG"), ("P", "PNG"), ("RGBA", "PNG")])
def test_colour_modes(mode, format):
    converted = PICTURE.quantize() if mode == "P" else PICTURE.convert(mode)
    assert difference(encoded(converted, format), COLOUR) < 4


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_and_blue_swapped = (
        srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    )
    assert difference(encoded(PICTURE, icc_profile=red_and_blue_swapped), COLOUR[..., ::-1]) < 1


def test_hidden_pixels_are_not_seen():
    hidden = np.dstack([COLOUR, np.zeros((48, 64), np.uint8)])
    assert difference(encoded(Image.fromarray(hidden)), 255) == 0


@pytest.mark.parametrize("read", [inspect_image, read_image])
@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"just some notes", "not an image"),
        (encoded(PICTURE, "JPEG")[:-150], "cut short"),
        (encoded(PICTURE)[:-60], "cut short"),
        (encoded(PICTURE, "TIFF", save_all=True, append_images=[PICTURE]), "several pages"),
    ],
    ids=["empty", "text", "jpeg", "png", "pages"],
)
def test_bad_files_give_the_reason(read, content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read(content)


def test_a_tiff_thumbnail_is_not_a_page():
    content = encoded(PICTURE, "TIFF", save_all=True, append_images=[PICTURE.reduce(4)])
    assert difference(content, COLOUR) == 0


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PIXELS", 1000)
    with pytest.raises(UnreadableFile, match="megapixels"):
        inspect_image(encoded(PICTURE))
