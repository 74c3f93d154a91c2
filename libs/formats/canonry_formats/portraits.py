"""A picture from outside, redrawn as a small WebP that carries nothing but its pixels."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PIL import GifImagePlugin, Image, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from canonry_domain.problems import Invalid

LONG_SIDE_PX = 768
MAX_PIXELS = 50_000_000
QUALITY = 85
PLAIN_SIZE_PX = (400, 600)
PLAIN_COLOUR = "slategray"
KINDS = {"jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP", "gif": "GIF"}
# Chosen here, not by Image.open, which warns of a large picture before its size can be checked.
READERS: dict[bytes, Callable[[io.BytesIO], Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"\xff\xd8\xff": JpegImagePlugin.JpegImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
    b"GIF8": GifImagePlugin.GifImageFile,
}


def make_portrait(picture: bytes, long_side_px: int = LONG_SIDE_PX) -> bytes:
    with opened(picture) as image:
        upright = _upright(image)
        upright.thumbnail((long_side_px, long_side_px), Image.Resampling.LANCZOS)
        return _saved(upright, "WEBP")


def convert(picture: bytes, extension: str) -> bytes:
    """At its full size, as the kind of file that has this extension, or else as a PNG."""
    kind = KINDS.get(extension.lower(), "PNG")
    with opened(picture) as image:
        upright = _upright(image)
        return _saved(upright.convert("RGB") if kind == "JPEG" else upright, kind)


def plain_picture() -> bytes:
    """A PNG, for a card that has no picture to be saved in."""
    return _saved(Image.new("RGB", PLAIN_SIZE_PX, PLAIN_COLOUR), "PNG")


@contextmanager
def opened(picture: bytes) -> Iterator[Image.Image]:
    """Raises Invalid, also for damage that shows only while the picture is used."""
    reader = next((READERS[magic] for magic in READERS if picture.startswith(magic)), None)
    if not reader:
        raise Invalid("unusable_picture", "The picture is not a PNG, JPEG, WebP or GIF.")
    try:
        with reader(io.BytesIO(picture)) as image:
            if image.width * image.height <= MAX_PIXELS:
                yield image
                return
            size = f"{image.width:,} by {image.height:,} pixels"
    except Exception:  # Pillow's decoders answer damage with errors of nearly every type.
        raise Invalid("unusable_picture", "The picture is damaged.") from None
    raise Invalid("unusable_picture", f"The picture is too large, at {size}.")


def _upright(image: Image.Image) -> Image.Image:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256)  # Converting would clip it to white.
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def _saved(image: Image.Image, kind: str) -> bytes:
    image.info.clear()
    file = io.BytesIO()
    image.save(file, kind, quality=QUALITY)
    return file.getvalue()
