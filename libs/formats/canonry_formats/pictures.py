"""A picture from a service, redrawn as portraits are, at a size for a whole page."""

from canonry_formats.portraits import make_portrait, opened

LONG_SIDE_PX = 1_536


def make_picture(picture: bytes) -> bytes:
    return make_portrait(picture, LONG_SIDE_PX)


def size_of(picture: bytes) -> tuple[int, int]:
    with opened(picture) as image:
        return image.size
