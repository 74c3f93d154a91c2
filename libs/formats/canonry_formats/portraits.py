"""A picture from outside, redrawn as a small WebP that carries nothing but its pixels."""

import io
from collections.abc import Callable

from PIL import GifImagePlugin, Image, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from canonry_domain.problems import Invalid

LONG_SIDE_PX = 768
MAX_PIXELS = 50_000_000
WEBP_QUALITY = 85
# Chosen here, not by Image.open, which warns of a large picture before its size can be checked.
READERS: dict[bytes, Callable[[io.BytesIO], Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"\xff\xd8\xff": JpegImagePlugin.JpegImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
    b"GIF8": GifImagePlugin.GifImageFile,
}


def make_portrait(picture: bytes) -> bytes:
    reader = next((READERS[magic] for magic in READERS if picture.startswith(magic)), None)
    if not reader:
        raise Invalid("unusable_picture", "The picture is not a PNG, JPEG, WebP or GIF.")
    try:
        with reader(io.BytesIO(picture)) as image:
            if image.width * image.height <= MAX_PIXELS:
                return _redraw(image)
            size = f"{image.width:,} by {image.height:,} pixels"
    except Exception:  # Pillow's decoders answer damage with errors of nearly every type.
        raise Invalid("unusable_picture", "The picture is damaged.") from None
    raise Invalid("unusable_picture", f"The picture is too large, at {size}.")


def _redraw(image: Image.Image) -> bytes:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256)  # Converting would clip it to white.
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((LONG_SIDE_PX, LONG_SIDE_PX), Image.Resampling.LANCZOS)
    image.info.clear()
    file = io.BytesIO()
    image.save(file, "WEBP", quality=WEBP_QUALITY)
    return file.getvalue()
