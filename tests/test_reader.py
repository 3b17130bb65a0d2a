import io

import numpy as np
import pytest
from PIL import Image

from tests.pictures import COLOUR, GREY, PICTURE, TWINS, deep, tiff, written
from tests.support import encoded
from woodcore.collection.arrivals import content_hash
from woodcore.collection.reader import (
    inspect_image,
    pages_in,
    read_image,
    reads_alike_anywhere,
    scale_in,
)
from woodcore.errors import UnreadableFile


def difference(content, expected):
    return np.abs(np.asarray(read_image(content), int) - expected).mean()


@pytest.mark.parametrize("name", TWINS)
def test_a_picture_is_its_plain_twin(name):
    content, twin = TWINS[name]
    facts = inspect_image(content)
    assert (facts.width, facts.height) == (64, 48)
    lossless = (
        any(depth in name for depth in ("-12", "-14", "-16", "-48")) and "profile" not in name
    )
    assert difference(content, twin) <= (0 if lossless else 3.5)
    assert list(pages_in(content)) == [content]
    if reads_alike_anywhere(content):
        plain = Image.open(io.BytesIO(content)).convert("RGB")
        assert "profile" in name or difference(content, np.asarray(plain)) == 0


@pytest.mark.parametrize("read", [inspect_image, read_image])
@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"just some notes", "not an image"),
        (encoded(PICTURE, "JPEG")[:-150], "cut short"),
        (encoded(PICTURE)[:-60], "cut short"),
        (tiff(COLOUR)[:-500], "cut short"),
        (tiff(deep(COLOUR))[:-500], "cut short"),
        (tiff(deep(COLOUR), compression="lzw")[:-500], "cut short"),
        (TWINS["colour-16.png"][0][:-60], "cut short"),
        (tiff(COLOUR, COLOUR), "2 pages"),
        (tiff(COLOUR, subfiletype=1), "raw file"),
    ],
    ids=range(10),
)
def test_bad_files_give_the_reason(read, content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read(content)


@pytest.mark.parametrize(
    ("save", "twin"),
    [
        (lambda pages: tiff(*pages, compression="lzw"), COLOUR),
        (lambda pages: tiff(*(deep(page, 4095) for page in pages), byteorder=">"), COLOUR),
        (lambda pages: tiff(*(page[..., 0] for page in pages)), GREY),
        (lambda pages: tiff(pages[0], COLOUR[::4, ::4], pages[1]), COLOUR),
        (lambda pages: written(deep(np.moveaxis(pages, -1, 1)), imagej=True), COLOUR),
    ],
    ids=["lzw", "12-bit", "grey", "thumbnail", "imagej"],
)
def test_each_full_page_is_a_picture(save, twin):
    first, second = pages_in(save([COLOUR, COLOUR[::-1]]))
    assert (difference(first, twin), difference(second, twin[::-1])) == (0, 0)


def test_a_stack_that_is_cut_short_does_not_pass_for_fewer_pages():
    stack = tiff(COLOUR, COLOUR[::-1], COLOUR[:, ::-1])
    for length in (len(stack) // 2, len(tiff(COLOUR)), len(stack) - 500):
        with pytest.raises(UnreadableFile, match="cut short"):
            list(map(inspect_image, pages_in(stack[:length])))


def test_a_page_keeps_its_hash_from_release_to_release():
    """Or a stack that is imported again would come in twice."""
    assert content_hash(next(pages_in(tiff(COLOUR, COLOUR[::-1])))).startswith("922d97fb23e5daf8")


def imagej(per_unit, unit, values=COLOUR):
    return written(values, imagej=True, resolution=(per_unit,) * 2, metadata={"unit": unit})


@pytest.mark.parametrize(
    ("content", "um_per_px"),
    [
        (imagej(0.32, "micron"), 3.125),
        (imagej(0.32, "\\u00B5m"), 3.125),
        (imagej(20, "mm"), 50),
        (imagej(300, "inch"), None),
        (imagej(1, "pixel"), None),
        (written(COLOUR, ome=True, metadata={"PhysicalSizeX": 2.5, "PhysicalSizeY": 2.5}), 2.5),
        (tiff(COLOUR, resolution=(4000, 4000), resolutionunit="centimeter"), 2.5),
        (tiff(COLOUR, resolution=(2400, 2400), resolutionunit="inch"), 10.5833),
        (tiff(COLOUR, resolution=(2400, 1200), resolutionunit="inch"), None),
        (tiff(COLOUR, resolution=(118.11, 118.11), resolutionunit="centimeter"), None),
        *((encoded(PICTURE, "TIFF", dpi=(dpi, dpi)), None) for dpi in (72, 96, 300, 600)),
        (tiff(COLOUR), None),
        (encoded(PICTURE, "JPEG", dpi=(2400, 2400)), None),
    ],
    ids=range(16),
)
def test_only_a_true_scale_is_read(content, um_per_px):
    assert scale_in(content) == um_per_px


def test_pages_keep_their_scale():
    stack = imagej(0.32, "micron", np.stack([COLOUR, COLOUR[::-1]]))
    assert list(map(scale_in, pages_in(stack))) == [3.125, 3.125]
