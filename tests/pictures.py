"""One picture, saved in the many ways that cameras and programs save it."""

import io

import imagecodecs
import numpy as np
import tifffile
from PIL import Image, ImageCms

from tests.support import encoded

ROWS, COLUMNS = np.mgrid[:48, :64]
COLOUR = np.dstack([40 + 3 * COLUMNS, 30 + 4 * ROWS, 200 - ROWS - COLUMNS]).astype(np.uint8)
GREY = COLOUR[..., :1]
PICTURE = Image.fromarray(COLOUR)
HALF_HIDDEN = np.where(COLUMNS[..., None] < 32, COLOUR, 255)
_ALPHA = np.where(COLUMNS < 32, 255, 0).astype(np.uint8)


def tiff(*pages, bigtiff=False, byteorder="<", **options):
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream, bigtiff=bigtiff, byteorder=byteorder) as file:
        for page in pages:
            values, own = page if isinstance(page, tuple) else (page, {})
            file.write(values, metadata=None, **options | own)
    return stream.getvalue()


def written(values, **options):
    stream = io.BytesIO()
    tifffile.imwrite(stream, values, **options)
    return stream.getvalue()


def deep(values, white=65535):
    return np.rint(values * (white / 255)).astype(np.uint16).squeeze()


def turned(format):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(PICTURE.rotate(90, expand=True), format, exif=exif.tobytes())


def _swapping_profile():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")


_SWAPPED, _PROFILE = COLOUR[..., ::-1].copy(), _swapping_profile()
_PLANES = np.moveaxis(deep(COLOUR), -1, 0)
_CMYK = np.asarray(PICTURE.convert("CMYK"))
_SIDEWAYS = {"extratags": [(274, "H", 1, 6, True)]}
_RGBA = np.dstack([COLOUR, _ALPHA])

# By file name, the content and the pixels that it must give.
TWINS = {
    **{
        f"turned.{own.lower()}": (turned(own), COLOUR)
        for own in ("JPEG", "PNG", "TIFF", "WEBP", "HEIF")
    },
    "turned-16.tif": (tiff(np.rot90(deep(COLOUR)), **_SIDEWAYS), COLOUR),
    "turned-grey-16.tif": (tiff(np.rot90(deep(GREY)), **_SIDEWAYS), GREY),
    **{
        f"{name}-{bits}{suffix}": (save(deep(twin, 2**bits - 1)), twin)
        for name, twin in (("grey", GREY), ("colour", COLOUR))
        for bits in (12, 16)
        for suffix, save in (
            (".png", lambda values: bytes(imagecodecs.png_encode(values))),
            ("-little.tif", tiff),
            ("-big.tif", lambda values: tiff(values, byteorder=">")),
            ("-lzw.tif", lambda values: tiff(values, compression="lzw", predictor=True)),
        )
    },
    "dark-16.tif": (tiff(deep(COLOUR // 5)), COLOUR // 5),
    "stated-14.tif": (tiff(deep(COLOUR, 16383), extratags=[(281, "H", 1, 16383, True)]), COLOUR),
    "packed-12.tif": (tiff(deep(GREY, 4095), bitspersample=12), GREY),
    "planar-16.tif": (tiff(_PLANES, photometric="rgb", planarconfig="separate"), COLOUR),
    "imagej-48.tif": (written(_PLANES, imagej=True, metadata={"axes": "CYX"}), COLOUR),
    "white-is-zero-16.tif": (tiff(deep(255 - GREY), photometric="miniswhite"), GREY),
    "float.tif": (tiff((COLOUR / 255).astype(np.float32), photometric="rgb"), COLOUR),
    "cmyk-16.tif": (tiff(deep(_CMYK), photometric="separated"), COLOUR),
    "cmyk.jpg": (encoded(PICTURE.convert("CMYK"), "JPEG"), COLOUR),
    "cmyk.tif": (encoded(PICTURE.convert("CMYK"), "TIFF"), COLOUR),
    "palette.png": (encoded(PICTURE.quantize()), COLOUR),
    "grey.jpg": (encoded(Image.fromarray(GREY[..., 0]), "JPEG"), GREY),
    "alpha.png": (encoded(Image.fromarray(_RGBA)), HALF_HIDDEN),
    "alpha-16.png": (bytes(imagecodecs.png_encode(deep(_RGBA))), HALF_HIDDEN),
    "alpha-16.tif": (tiff(deep(_RGBA), photometric="rgb", extrasamples=[2]), HALF_HIDDEN),
    "alpha-grey-16.png": (
        bytes(imagecodecs.png_encode(deep(np.dstack([GREY, _ALPHA])))),
        HALF_HIDDEN[..., :1],
    ),
    "profile.png": (encoded(Image.fromarray(_SWAPPED), icc_profile=_PROFILE), COLOUR),
    "profile-16.tif": (tiff(deep(_SWAPPED), iccprofile=_PROFILE), COLOUR),
    "lzw.TIF": (encoded(PICTURE, "TIFF", compression="tiff_lzw"), COLOUR),
    "tiled-zstd.tif": (tiff(COLOUR, tile=(16, 16), compression="zstd", bigtiff=True), COLOUR),
    "thumbnail-last.tif": (tiff(COLOUR, COLOUR[::4, ::4]), COLOUR),
    "thumbnail-first.tif": (tiff((COLOUR[::4, ::4], {"subfiletype": 1}), COLOUR), COLOUR),
    "jpeg-pyramid.tif": (tiff(COLOUR, COLOUR[::2, ::2], compression="jpeg"), COLOUR),
    "plain.BMP": (encoded(PICTURE, "BMP"), COLOUR),
    "plain.HEIC": (encoded(PICTURE, "HEIF"), COLOUR),
    "a-png-really.jpg": (encoded(PICTURE), COLOUR),
    "no-extension": (encoded(PICTURE, "WEBP"), COLOUR),
}
