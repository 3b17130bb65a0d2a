"""The one image reader: any ordinary picture in, upright 8-bit sRGB out."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime
from threading import RLock

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, TiffImagePlugin, UnidentifiedImageError

from woodcore.errors import UnreadableFile

with suppress(ImportError):  # a host that only trains may lack it
    import pillow_heif

    pillow_heif.register_heif_opener()

MAX_PIXELS = 250_000_000
MAX_PIXELS_IN_PAGES = 2_000_000_000
Image.MAX_IMAGE_PIXELS = None  # replaced by _within_limit

# Pillow reads more, but some of its readers start other programs.
_SUFFIXES = {
    "JPEG": "jpg",
    "PNG": "png",
    "TIFF": "tif",
    "BMP": "bmp",
    "WEBP": "webp",
    "GIF": "gif",
    "JPEG2000": "jp2",
    "AVIF": "avif",
    "HEIF": "heic",
}
Image.init()
_FORMATS = [name for name in _SUFFIXES if name in Image.OPEN]
_SRGB = ImageCms.createProfile("sRGB")
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_USUAL_COMPRESSIONS = (1, 2, 3, 4, 5, 6, 7, 8, 32773, 32946)
_ROWS_AT_ONCE = 256
# Scans are decoded one at a time, however many threads there are.
_LARGE_FROM, _one_large = 30_000_000, RLock()

_TAGS = ExifTags.Base


@dataclass(frozen=True)
class ImageFacts:
    width: int
    height: int
    suffix: str
    taken: str | None = None
    """By the camera's clock, as ISO text."""


def inspect_image(content: bytes) -> ImageFacts:
    """Check that a picture decodes to its end, and give its upright size and true format."""
    with _opened(content) as image:
        width, height = image.size
        # Pillow already gives a TIFF's size upright.
        turned = image.getexif().get(_TAGS.Orientation) in (5, 6, 7, 8)
        if turned and image.format != "TIFF":
            width, height = height, width
        taken = _capture_time(image)
        image.draft(None, (1, 1))
        image.load()
        # A phone's JPEG with extra frames opens as MPO.
        suffix = "tif" if is_tiff(content) else _SUFFIXES.get(image.format or "", "jpg")
        image.close()  # before the next scan may be decoded
        return ImageFacts(width, height, suffix, taken)


def read_image(content: bytes, short_side: int | None = None) -> Image.Image:
    """Decode a picture. With `short_side`, a JPEG may come smaller, but never under twice that."""
    with _opened(content) as image:
        if short_side:
            image.draft(None, (2 * short_side, 2 * short_side))
        profile = image.info.get("icc_profile")
        return _to_srgb(_upright_8_bit(image, content), profile)


def pages_in(content: bytes) -> Iterator[bytes]:
    """Each full-size page of a TIFF that has several, as a file. Any other file as it is."""
    with _failures_named():
        sizes = _page_sizes(content) if is_tiff(content) and not _plain_tiff(content) else []
        if len(sizes) < 2:
            yield content
            return
        from woodcore.collection import tiffs

        pages = tiffs.pages_as_files(content)
        for size in sizes:
            with _within_limit(size):
                page = next(pages)
            yield page


def scale_in(content: bytes) -> float | None:
    """The µm per pixel that a TIFF states, unless it is only a resolution for printing."""
    if is_tiff(content):
        from woodcore.collection import tiffs

        with suppress(Exception):  # muddled metadata need not cost the picture
            return tiffs.scale(content)
    return None


def reads_alike_anywhere(content: bytes) -> bool:
    """Whether a program that opens it with Pillow alone sees the picture that Woodcore sees."""
    if is_tiff(content) and not _plain_tiff(content):
        return False
    with _opened(content) as image:
        return (
            image.format in ("JPEG", "MPO", "PNG", "BMP", "WEBP", "TIFF")
            and image.mode in ("RGB", "L", "P")
            and not image.has_transparency_data
            and not _is_deep_png(image)
            and image.getexif().get(_TAGS.Orientation, 1) == 1
        )


def is_tiff(content: bytes) -> bool:
    return content.startswith(_TIFF_STARTS)


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    if not content:
        raise UnreadableFile("the file is empty")
    with _failures_named():
        if is_tiff(content):
            image = _plain_tiff(content) or _other_tiff(content)
        else:
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
        with _within_limit(image.size):
            yield image


@contextmanager
def _failures_named() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise UnreadableFile(
            "it is not an image in a format that Woodcore reads (JPEG, PNG, TIFF, BMP, WebP, HEIC)"
        ) from error
    except UnreadableFile:
        raise
    except ImportError as error:
        raise UnreadableFile(f"reading it needs the Python package {error.name}") from error
    except MemoryError as error:
        raise UnreadableFile("this computer has too little memory for it") from error
    except Exception as error:  # decoders signal damage with almost any exception
        raise UnreadableFile("the image is damaged or cut short") from error


@contextmanager
def _within_limit(size: tuple[int, int]) -> Iterator[None]:
    if (pixels := size[0] * size[1]) > MAX_PIXELS:
        raise UnreadableFile(f"it has more than {MAX_PIXELS // 10**6} megapixels")
    with _one_large if pixels > _LARGE_FROM else nullcontext():
        yield


def _plain_tiff(content: bytes) -> Image.Image | None:
    """One page of up to 8 bits, which needs nothing but Pillow."""
    try:
        image = TiffImagePlugin.TiffImageFile(io.BytesIO(content))
    except Exception:
        return None
    tags = image.tag_v2
    plain = (
        max(tags.get(_TAGS.BitsPerSample, [1])) <= 8
        and tags.get(_TAGS.Compression, 1) in _USUAL_COMPRESSIONS
        and not tags.get(_TAGS.NewSubfileType, 0) & 1
        and not image.is_animated
    )
    return image if plain else None


def _page_sizes(content: bytes) -> list[tuple[int, int]]:
    from woodcore.collection import tiffs

    sizes = tiffs.sizes(content)
    if len(sizes) > 1 and sum(width * height for width, height in sizes) > MAX_PIXELS_IN_PAGES:
        raise UnreadableFile(f"its pages have more than {MAX_PIXELS_IN_PAGES // 10**9} gigapixels")
    return sizes


def _other_tiff(content: bytes) -> Image.Image:
    from woodcore.collection import tiffs

    size, *others = _page_sizes(content)
    if others:
        raise UnreadableFile(f"it holds {1 + len(others)} pages: save one as a file of its own")
    with _within_limit(size):
        own = tiffs.samples(content)
        image = _from_deep(own.values, own.mode, own.white)
    if own.inverted:
        image = ImageOps.invert(image)
    image.getexif()[_TAGS.Orientation] = own.orientation
    image.info["icc_profile"] = own.profile
    return image.convert(own.mode.upper()) if own.mode.endswith("a") else image


def _capture_time(image: Image.Image) -> str | None:
    """The plain DateTime tag is passed over: it tells when the file was last edited."""
    with suppress(Exception):  # unset clocks write zeros or blanks
        written = image.getexif().get_ifd(ExifTags.IFD.Exif)[_TAGS.DateTimeOriginal]
        return datetime.strptime(written[:19], "%Y:%m:%d %H:%M:%S").isoformat()
    return None


def _is_deep_png(image: Image.Image) -> bool:
    """Pillow keeps only the high byte of these, which turns 12-bit data black."""
    tiles = getattr(image, "tile", [])
    return image.mode[:3] == "RGB" and any(";16" in str(tile.args) for tile in tiles)


def _upright_8_bit(image: Image.Image, content: bytes) -> Image.Image:
    if _is_deep_png(image):
        import imagecodecs

        values, exif = imagecodecs.png_decode(content), image.getexif()
        image = _from_deep(values, {2: "LA", 3: "RGB", 4: "RGBA"}[values.shape[2]])
        image.getexif()[_TAGS.Orientation] = exif.get(_TAGS.Orientation, 1)
    ImageOps.exif_transpose(image, in_place=True)
    return _from_deep(np.asarray(image)[..., None], "L") if image.mode[0] in "IF" else image


def _from_deep(values: np.ndarray, mode: str, white: float | None = None) -> Image.Image:
    """Scale by the smallest usual depth that holds the data, so that dark wood stays dark."""
    colours = len(mode.rstrip("Aa"))
    whites = [white or _white_of(values[..., :colours])] * colours
    whites += [white or _white_of(values[..., colours:])] if colours < len(mode) else []
    factors, shallow = 255 / np.array(whites, np.float32), np.empty(values.shape, np.uint8)
    for top in range(0, len(values), _ROWS_AT_ONCE):  # a whole scan as floats would fill memory
        band = slice(top, top + _ROWS_AT_ONCE)
        shallow[band] = np.nan_to_num(np.rint(values[band] * factors)).clip(0, 255)
    return Image.frombytes(mode, values.shape[1::-1], shallow.data)


def _white_of(values: np.ndarray) -> float:
    if values.dtype == np.uint8:
        return 255
    brightest = float(np.nanmax(values))
    # Floats from 0 to 1 may overshoot a little after sharpening.
    if values.dtype.kind == "f" and brightest < 2:
        return 1
    return next((top for top in (255, 4095, 65535) if brightest <= top), brightest)


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    if image.mode not in ("RGB", "CMYK", "L"):
        image = image.convert("L" if image.mode == "LA" else "RGB")
    if profile:
        # As in a browser, a profile that is damaged or does not fit the pixels is passed over.
        with suppress(ImageCms.PyCMSError):
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), _SRGB, outputMode="RGB"
            )
            image = converted or image
    image = image if image.mode == "RGB" else image.convert("RGB")
    return Image.composite(image, Image.new("RGB", image.size, "white"), alpha) if alpha else image
