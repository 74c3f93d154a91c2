"""SillyTavern's stock wording. Players can reword any of it, so each is only a hint."""

import re

START = re.compile(
    r"^\[Start a new (?:group )?chat(?:\. Group members: (?P<members>.*))?\.?\]$",
    re.IGNORECASE | re.MULTILINE,
)
REWORDED_START = re.compile(r".{0,60}\bnew (?:group )?(?:chat|roleplay)\b.{0,60}", re.IGNORECASE)
MAIN = re.compile(r"Write (?P<char>.{1,300}?)'s next reply in a fictional chat between")
PLAYER = re.compile(r"in a fictional chat between .{1,300} and (?P<player>.{1,300}?)\.$", re.M)
SPEAKER = re.compile(r"\[Write the next reply only as (?P<speaker>.{1,300})\.\]")
CONTINUE = re.compile(r"^\[Continue (?:your last|the following) message", re.MULTILINE)
REWORDED_CONTINUE = re.compile(r"\[(?:Continue|Carry on|Resume)\b.{0,40}\b(?:message|reply)\b")
IMPERSONATE = re.compile(r"^\[Write your next reply from the point of view of", re.MULTILINE)
FILLER = "Let's get started."
CONNECTION_TEST = "Hi"
EXAMPLE_NAMES = ("example_user", "example_assistant")


def as_field(name: str) -> str:
    """What is left of a name in a message's `name`."""
    return re.sub(r"[^A-Za-z0-9_]", "_", name)[:64]
