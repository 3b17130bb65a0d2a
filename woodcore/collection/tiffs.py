"""What Pillow cannot be trusted with in a TIFF: pages, deep samples and the scale."""

import io
import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from woodcore.errors import UnreadableFile

MAX_PAGES = 1000
# Programs write 72 to 600 dpi for printing, whatever the picture shows.
LEAST_TRUE_DPI = 1000
_LEAST_SHARE_OF_PAGE = 0.3
_THUMBNAIL_SIDE = 256
_UM_PER_INCH = 25_400
_UM_PER_UNIT = {
    **dict.fromkeys(("micron", "microns", "um", "µm", "μm", "\\u00b5m", "micrometer"), 1),
    **{"nm": 1e-3, "mm": 1e3, "millimeter": 1e3, "cm": 1e4, "centimeter": 1e4},
    **{"inch": _UM_PER_INCH, "in": _UM_PER_INCH},
}
_MODES = {
    PHOTOMETRIC.MINISBLACK: "L",
    PHOTOMETRIC.MINISWHITE: "L",
    PHOTOMETRIC.SEPARATED: "CMYK",
    **dict.fromkeys((PHOTOMETRIC.RGB, PHOTOMETRIC.PALETTE), "RGB"),
}
_JPEG = (6, 7)
_ORIENTATION, _MOST_VALUE, _DNG_VERSION = 274, 281, 50706

# Its remarks name no file. What makes a file unusable is raised.
logging.getLogger("tifffile").setLevel(logging.CRITICAL)

Planes = list[TiffPage]
"""One picture: a page, or the three that ImageJ keeps a colour picture's channels on."""


class Samples(NamedTuple):
    values: np.ndarray
    """Rows, columns and channels."""
    mode: str
    white: int | None
    """Where the file states it."""
    inverted: bool
    profile: bytes | None
    orientation: int


def sizes(content: bytes) -> list[tuple[int, int]]:
    """The width and height of each full-size page, without decoding any."""
    with _pictures(content) as pictures:
        return [(page.imagewidth, page.imagelength) for page, *_ in pictures]


def samples(content: bytes) -> Samples:
    """Of the first full-size page."""
    with _pictures(content) as pictures:
        return _samples(pictures[0])


def pages_as_files(content: bytes) -> Iterator[bytes]:
    with _pictures(content) as pictures:
        for planes in pictures:
            yield _as_file(_samples(planes), _scale(planes[0]))


def scale(content: bytes) -> float | None:
    """In µm per pixel, where the file gives a true one."""
    with _pictures(content) as pictures:
        return _scale(pictures[0][0])


@contextmanager
def _pictures(content: bytes) -> Iterator[list[Planes]]:
    with TiffFile(io.BytesIO(content)) as file:
        if content[8:10] == b"CR" or _DNG_VERSION in file.pages.first.tags:
            raise _camera_raw()
        if len(file.pages) > MAX_PAGES:
            raise UnreadableFile(f"it has more than {MAX_PAGES:,} pages: save it in parts")
        pages = [page.aspage() for page in file.pages]
        pointer = file.pages.next_page_offset or 0
        if any(content[pointer : pointer + file.tiff.offsetsize] or b"cut"):
            raise EOFError("the last page points to another")
        if (file.imagej_metadata or {}).get("images", 1) > len(pages):
            raise UnreadableFile("it is a stack with pages missing: save it as an image sequence")
        largest = max(pages, key=_area)
        full = [page for page in pages if not _is_preview(page, largest)]
        if not full:  # the picture itself lies elsewhere, in the maker's own format
            raise _camera_raw()
        step = 3 if _has_channels_as_pages(file) else 1
        yield [full[start : start + step] for start in range(0, len(full), step)]


def _as_file(own: Samples, scale: float | None) -> bytes:
    """Uncompressed, so that a page has the same bytes, and the same hash, on every computer."""
    tags: list[Any] = [(_ORIENTATION, "H", 1, own.orientation, True)]
    tags += [(_MOST_VALUE, "H", 1, own.white, True)] * bool(own.white)
    grey = PHOTOMETRIC.MINISWHITE if own.inverted else PHOTOMETRIC.MINISBLACK
    colours = {"L": grey, "R": PHOTOMETRIC.RGB, "C": PHOTOMETRIC.SEPARATED}
    alpha = {"A": [EXTRASAMPLE.UNASSALPHA], "a": [EXTRASAMPLE.ASSOCALPHA]}
    stream = io.BytesIO()
    tifffile.imwrite(
        stream,
        own.values[..., 0] if own.mode == "L" else own.values,
        byteorder="<",
        photometric=colours[own.mode[0]],
        planarconfig=None if own.mode == "L" else "contig",
        extrasamples=alpha.get(own.mode[-1]),
        iccprofile=own.profile,
        description="ImageJ=1.11a\nunit=um\n" if scale else None,
        resolution=(1 / scale, 1 / scale) if scale else None,
        resolutionunit="none",
        extratags=tags,
        metadata=None,
        software=False,
    )
    return stream.getvalue()


def _camera_raw() -> UnreadableFile:
    return UnreadableFile("it is a camera's raw file: export it as TIFF or JPEG")


def _area(page: TiffPage) -> int:
    return page.imagewidth * page.imagelength


def _is_preview(page: TiffPage, largest: TiffPage) -> bool:
    """Not every program marks its thumbnails and pyramid levels."""
    if page.is_reduced or page.is_mask:
        return True
    shapes = [own.imagewidth / own.imagelength for own in (page, largest)]
    copy = math.isclose(*shapes, rel_tol=0.03) or max(page.shape) <= _THUMBNAIL_SIDE
    return copy and _area(page) < _LEAST_SHARE_OF_PAGE * _area(largest)


def _has_channels_as_pages(file: TiffFile) -> bool:
    if not (file.is_imagej or file.is_ome):
        return False
    series = file.series[0]
    return series.axes.endswith("CYX") and series.shape[-3] == 3


def _samples(planes: Planes) -> Samples:
    page = planes[0]
    from_jpeg = page.photometric == PHOTOMETRIC.YCBCR and page.compression in _JPEG
    mode = "RGB" if from_jpeg or len(planes) == 3 else _MODES.get(PHOTOMETRIC(page.photometric))
    if mode is None:
        raise UnreadableFile("its colours are of a kind that Woodcore cannot read: save it as RGB")
    each = [_channels_last(plane) for plane in planes]
    values, bits = each[0] if len(each) == 1 else np.dstack(each), page.bitspersample
    most = page.tags.valueof(_MOST_VALUE)
    stated = most if most in [2**depth - 1 for depth in range(1, 16) if depth != 8] else None
    white = 2**bits - 1 if bits % 8 else stated
    if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None and len(planes) == 1:
        values, white = page.colormap.T[values[..., 0]], None
    if mode != "CMYK" and page.extrasamples and page.extrasamples[0] != EXTRASAMPLE.UNSPECIFIED:
        mode += "a" if page.extrasamples[0] == EXTRASAMPLE.ASSOCALPHA else "A"
    return Samples(
        values[..., : len(mode)].view(np.uint8 if values.dtype == bool else values.dtype),
        mode,
        white,
        page.photometric == PHOTOMETRIC.MINISWHITE,
        page.iccprofile,
        int(page.tags.valueof(_ORIENTATION, 1)),
    )


def _channels_last(page: TiffPage) -> np.ndarray:
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
    if max(ends) > page.parent.filehandle.size:  # tifffile would fill the rest with black
        raise EOFError("the page runs past the end of the file")
    values = page.asarray()
    return np.atleast_3d(np.moveaxis(values, 0, -1) if page.axes == "SYX" else values)


def _scale(page: TiffPage) -> float | None:
    file = page.parent
    if file.is_ome and file.ome_metadata:
        image = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]
        said = (image[0] if isinstance(image, list) else image)["Pixels"]
        unit = said.get("PhysicalSizeXUnit", "µm")
        sides = [said.get(f"PhysicalSize{axis}", 0) for axis in "XY"]
    else:
        tagged = {2: "inch", 3: "cm", 4: "mm", 5: "um"}.get(page.resolutionunit, "")
        unit = (file.imagej_metadata or {}).get("unit", tagged)
        ratios = [page.tags.valueof(f"{axis}Resolution", (0, 0)) for axis in "XY"]
        sides = [units / pixels if pixels else 0 for pixels, units in ratios]
    per_unit = _UM_PER_UNIT.get(str(unit).lower(), 0)
    wide, high = (side * per_unit for side in sides)
    for_print = per_unit >= _UM_PER_UNIT["cm"] and wide > _UM_PER_INCH / LEAST_TRUE_DPI
    if not wide > 0 or for_print or not math.isclose(wide, high, rel_tol=0.01):
        return None
    return float(f"{wide:.6g}")
