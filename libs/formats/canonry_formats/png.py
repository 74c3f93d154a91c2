"""The text chunks of a PNG. Image libraries miss those that follow the pixels, where cards are."""

import struct
import zlib
from collections.abc import Collection

from msgspec import Struct

from canonry_domain.limits import Limits
from canonry_domain.problems import Invalid, TooLarge

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = struct.Struct(">I4s")
CRC_BYTES = 4
KEYWORD_BYTES = 80
TEXT_KINDS = (b"tEXt", b"zTXt", b"iTXt")
PIXEL_KINDS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
# The largest real files have some tens of thousands. Millions would take a minute to walk.
MAX_CHUNKS = 200_000
INFLATE_STEP_BYTES = 1024  # Deflate expands a thousandfold at most.


class TextChunk(Struct, frozen=True):
    kind: bytes
    body: memoryview

    def read(self, limits: Limits) -> bytes:
        body = bytes(self.body)
        if self.kind == b"zTXt":
            return _inflate(body[1:], limits)
        if self.kind == b"iTXt":
            text = body[2:].split(b"\0", 2)[-1]  # After the language and the translated keyword.
            return _inflate(text, limits) if body.startswith(b"\1") else text
        return body


class Png(Struct, frozen=True):
    """`picture` is the same PNG with nothing but its pixels. It is not `whole` without an end."""

    texts: dict[str, TextChunk]
    picture: bytes
    whole: bool


def split_png(data: bytes, keywords: Collection[str]) -> Png:
    """Of text chunks, keeps the first for each of `keywords`, which are in lower case."""
    view = memoryview(data)
    texts: dict[str, TextChunk] = {}
    picture = [view[: len(SIGNATURE)]]
    at, kind = len(SIGNATURE), b""
    for _ in range(MAX_CHUNKS):
        if kind == b"IEND" or at + HEADER.size > len(data):
            break
        length, kind = HEADER.unpack_from(data, at)
        start, end = at + HEADER.size, at + HEADER.size + length
        if end > len(data):
            return Png(texts, b"".join(picture), whole=False)
        if kind in PIXEL_KINDS:
            picture.append(view[at : end + CRC_BYTES])
        elif kind in TEXT_KINDS:
            name = data[start : min(end, start + KEYWORD_BYTES)].partition(b"\0")[0]
            if (keyword := name.decode("latin-1").lower()) in keywords:
                texts.setdefault(keyword, TextChunk(kind, view[start + len(name) + 1 : end]))
        at = end + CRC_BYTES
    return Png(texts, b"".join(picture), whole=kind == b"IEND")


def _inflate(packed: bytes, limits: Limits) -> bytes:
    """Measures the text before keeping any, so that a small file cannot fill the memory."""
    inflater, size = zlib.decompressobj(), 0
    try:
        for start in range(0, len(packed), INFLATE_STEP_BYTES):
            size += len(inflater.decompress(packed[start : start + INFLATE_STEP_BYTES]))
            if size > limits.unpacked_bytes:
                raise TooLarge(
                    "unpacked_too_large",
                    "The text in this PNG unpacks to more bytes than the limit of "
                    f"{limits.name('unpacked_bytes')}. Use another copy, or raise the limit.",
                )
            if inflater.eof:
                break
        return zlib.decompress(packed)
    except zlib.error:
        raise Invalid(
            "damaged_file", "The compressed text in this PNG is damaged. Download the file again."
        ) from None
