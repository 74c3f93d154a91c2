"""The limits on what comes in. Each is a setting: `message_chars` is CANONRY_MAX_MESSAGE_CHARS."""

from typing import Annotated

from msgspec import Meta, Struct

MB = 1024 * 1024

Count = Annotated[int, Meta(gt=0)]
Seconds = Annotated[float, Meta(gt=0)]


class Limits(Struct, frozen=True, kw_only=True):
    message_chars: Count = 100_000
    json_bytes: Count = 4 * MB
    json_depth: Annotated[int, Meta(gt=0, le=500)] = 64
    upload_bytes: Count = 256 * MB
    unpacked_bytes: Count = 1024 * MB
    first_word_seconds: Seconds = 600
    silence_seconds: Seconds = 180

    def name(self, limit: str) -> str:
        """A limit as errors quote it: "100,000 (CANONRY_MAX_MESSAGE_CHARS)"."""
        return f"{getattr(self, limit):,.15g} ({setting_of(limit)})"


def setting_of(limit: str) -> str:
    return f"CANONRY_MAX_{limit.upper()}"
