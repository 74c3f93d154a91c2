"""The one cleaner for text from players, files and models."""

import re

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(text: str) -> str:
    """Text that Postgres accepts: NULs are dropped and lone surrogates become U+FFFD."""
    return UNSTORABLE.sub(lambda found: "" if found[0] == "\x00" else "\ufffd", text)


def one_line(text: str) -> str:
    """Text that cannot start a new line, and so cannot pass for a heading or another speaker."""
    return " ".join(text.split())
