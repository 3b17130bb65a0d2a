"""The one image reader: any ordinary picture in, upright 8-bit sRGB out."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from woodcore.errors import UnreadableFile

with suppress(ImportError):  # a host that only trains may lack it
    import pillow_heif

    pillow_heif.register_heif_opener()

MAX_PIXELS = 250_000_000
Image.MAX_IMAGE_PIXELS = None  # replaced by the check in _opened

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


@dataclass(frozen=True)
class ImageFacts:
    width: int
    height: int
    suffix: str


def inspect_image(content: bytes) -> ImageFacts:
    """Check that a picture decodes to its end, and give its upright size and true format."""
    with _opened(content) as image:
        width, height = image.size
        # Pillow already gives a TIFF's size upright.
        turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        if turned and image.format != "TIFF":
            width, height = height, width
        image.draft(None, (1, 1))
        image.load()
        # A phone's JPEG with extra frames opens as MPO.
        return ImageFacts(width, height, _SUFFIXES.get(image.format or "", "jpg"))


def read_image(content: bytes, short_side: int | None = None) -> Image.Image:
    """Decode a picture. With `short_side`, a JPEG may come smaller, but never under twice that."""
    with _opened(content) as image:
        if short_side:
            image.draft(None, (2 * short_side, 2 * short_side))
        profile = image.info.get("icc_profile")
        return _to_srgb(_upright_8_bit(image, content), profile)


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    if not content:
        raise UnreadableFile("the file is empty")
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise UnreadableFile(f"it has more than {MAX_PIXELS // 10**6} megapixels")
        if image.format == "TIFF" and _has_second_full_page(image):
            raise UnreadableFile("it holds several pages: save each page as a file of its own")
        yield image
    except UnidentifiedImageError as error:
        raise UnreadableFile(
            "it is not an image in a format that Woodcore reads (JPEG, PNG, TIFF, BMP, WebP, HEIC)"
        ) from error
    except UnreadableFile:
        raise
    except Exception as error:  # decoders signal damage with almost any exception
        raise UnreadableFile("the image is damaged or cut short") from error


def _has_second_full_page(image: Image.Image) -> bool:
    sizes = []
    for page in reversed(range(getattr(image, "n_frames", 1))):
        image.seek(page)
        sizes.append(image.width * image.height)
    return any(size >= sizes[-1] for size in sizes[:-1])


def _upright_8_bit(image: Image.Image, content: bytes) -> Image.Image:
    if image.mode == "RGB" and any(";16" in str(tile.args) for tile in getattr(image, "tile", [])):
        # Pillow keeps only the high byte of colour, which turns 12-bit data black.
        import cv2

        deep = cv2.imdecode(
            np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH
        )
        if deep is not None:
            return _from_deep(deep[..., ::-1])
    ImageOps.exif_transpose(image, in_place=True)
    return _from_deep(np.asarray(image)) if image.mode[0] in "IF" else image


def _from_deep(values: np.ndarray) -> Image.Image:
    """Scale by the smallest usual depth that holds the data, so that dark wood stays dark."""
    brightest = float(values.max())
    white = next((top for top in (1, 255, 4095, 65535) if brightest <= top), brightest)
    scaled = values * np.float32(255 / white)
    return Image.fromarray(np.rint(scaled, out=scaled).clip(0, 255, out=scaled).astype(np.uint8))


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    if image.mode not in ("RGB", "CMYK", "L"):
        image = image.convert("RGB")
    if profile:
        # As in a browser, a profile that is damaged or does not fit the pixels is passed over.
        with suppress(ImageCms.PyCMSError):
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), _SRGB, outputMode="RGB"
            )
            image = converted or image
    return image if image.mode == "RGB" else image.convert("RGB")
