import base64
import io
import struct

import pytest
from PIL import ExifTags, Image

from canonry_domain.limits import Limits
from canonry_formats.cards import read_card
from tests.support.cards import HEADER_BYTES, card_json, chunk, plain_png, png_with, text_chunk

CARD = text_chunk("chara", base64.b64encode(card_json()))


def read(data):
    return read_card(data, "card", Limits())


def portrait_of(data):
    return Image.open(io.BytesIO(read(data).portrait))


def icon(picture, name="main"):
    uri = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    return {"type": "icon", "name": name, "uri": uri, "ext": "png"}


def claiming_size(width, height):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return plain_png()[:8] + header + plain_png()[HEADER_BYTES:]


@pytest.mark.parametrize(
    ("size", "expected"),
    [((48, 64), (48, 64)), ((1024, 1536), (512, 768)), ((20_000, 1), (768, 1))],
)
def test_a_portrait_is_a_webp_that_is_shrunk_but_never_enlarged(size, expected):
    portrait = portrait_of(png_with(CARD, picture=plain_png(size)))
    assert (portrait.format, portrait.size) == ("WEBP", expected)


@pytest.mark.parametrize(
    ("mode", "color", "expected"),
    [
        ("P", (128, 128, 128), (128, 128, 128, 255)),
        ("L", 128, (128, 128, 128, 255)),
        ("I;16", 0x8000, (128, 128, 128, 255)),
        ("LA", (128, 100), (128, 128, 128, 100)),
        ("RGBA", (200, 50, 50, 100), (200, 50, 50, 100)),
    ],
)
def test_colour_and_transparency_survive_in_every_kind_of_png(mode, color, expected):
    portrait = portrait_of(png_with(CARD, picture=plain_png(color=color, mode=mode)))
    assert portrait.convert("RGBA").getpixel((5, 5)) == pytest.approx(expected, abs=4)


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "private"
    Image.new("RGB", (64, 48)).save(file, "JPEG", exif=exif, icc_profile=b"private", xmp=b"private")
    data = card_json(version=3, assets=[icon(file.getvalue())])
    assert portrait_of(data).size == (48, 64)
    assert b"private" not in read(data).portrait


def test_the_main_icon_wins_over_other_icons_and_over_the_png_itself():
    assets = [icon(plain_png((10, 10)), "other"), icon(plain_png((20, 20)))]
    data = png_with(text_chunk("ccv3", card_json(version=3, assets=assets)))
    assert portrait_of(data).size == (20, 20)


@pytest.mark.parametrize("uri", ["ccdefault:", "https://cards.example/a.png", "data:,broken"])
def test_the_png_itself_stands_in_for_an_icon_that_is_not_in_the_file(uri):
    card = card_json(version=3, assets=[{"type": "icon", "name": "main", "uri": uri}])
    assert portrait_of(png_with(text_chunk("ccv3", card))).size == (48, 64)


def test_json_without_an_icon_has_no_portrait():
    assert read(card_json()).portrait is None


def test_a_card_too_big_for_an_image_library_keeps_its_portrait():
    card = text_chunk("chara", card_json(description="tide " * 400_000), "zTXt")
    assert portrait_of(png_with(card, before_pixels=True)).size == (48, 64)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (png_with(CARD, picture=claiming_size(10_000, 10_000)), "too large"),
        (png_with(CARD, picture=claiming_size(2**31 - 1, 2**31 - 1)), "too large"),
        (png_with(CARD, picture=claiming_size(0, 0)), "damaged"),
        (png_with(CARD, before_pixels=True)[:-60], "damaged"),
        (card_json(version=3, assets=[icon(b"<svg/>")]), "not a PNG"),
    ],
    ids=["large", "enormous", "no size", "cut", "svg"],
)
def test_an_unusable_picture_costs_only_the_portrait(data, cause):
    file = read(data)
    assert (file.card.name, file.portrait) == ("Wren", None)
    assert cause in file.warnings[-1]
