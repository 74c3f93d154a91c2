"""Finding the history in a prompt, and what its stock lines ask for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal

from msgspec import Struct

from canonry_domain.front_ends import tavern
from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.lines import Said, Sent, is_wrapped, key_of
from canonry_domain.front_ends.speakers import Speakers
from canonry_domain.front_ends.unmerging import unmerge

Ask = Literal["continue", "impersonate", "quiet"]

# Any before these are passed on to the model, and not compared.
MOST_LINES = 2_000


class History(Struct, frozen=True, kw_only=True):
    lines: tuple[Said, ...]
    speakers: Speakers
    marked: bool
    """Whether the prompt says where the history starts."""
    nudged_at: int | None
    """How many lines come before the one that says who is to speak."""
    asks: Ask | None


def read_history(
    sent: Sequence[Sent],
    speakers: Speakers,
    messages: Sequence[str],
    habits: Habits,
    asks: Ask | None,
) -> History:
    """`messages` are the timeline's last. `asks` is what the front end says the request is for."""
    after, marked, merged = _after_the_start(sent)
    after, marked = after[-MOST_LINES:], marked and len(after) <= MOST_LINES
    parts = list(unmerge(after, speakers, messages, habits)) if merged else after
    if merged and parts and parts[0][1].text == tavern.FILLER:
        del parts[0]
    kept: list[tuple[int, Sent]] = []
    nudged_at = None
    last_reply = max(
        (n for n, (_, each) in enumerate(parts) if each.role == "assistant"), default=0
    )
    for number, (at, each) in enumerate(parts):
        text = each.text.strip()
        # Only after joining does an instruction come in the player's role.
        instructs = each.role == "system" or (merged and each.role == "user")
        if instructs and tavern.SPEAKER.fullmatch(text):
            nudged_at = len(kept)
        elif instructs and number >= last_reply and (asked := _asked_by(text)):
            asks = asks or asked
        elif text:
            kept.append((at, Sent(each.role, text, each.name)))
    if [(each.role, each.text.strip()) for each in sent] == [("user", tavern.CONNECTION_TEST)]:
        kept = []
    lines = tuple(_as_lines(kept, speakers))
    return History(lines=lines, speakers=speakers, marked=marked, nudged_at=nudged_at, asks=asks)


def _after_the_start(sent: Sequence[Sent]) -> tuple[list[tuple[int, Sent]], bool, bool]:
    """The messages by their places; whether the start is marked; whether they may be joined."""
    rest = [(at, each) for at, each in enumerate(sent) if each.name not in tavern.EXAMPLE_NAMES]
    for number, (at, each) in enumerate(rest):
        if found := tavern.START.search(each.text):
            alternating = all(one.role != other.role for one, other in pairwise(sent))
            tail = [(at, Sent(each.role, each.text[found.end() :].strip()))]
            merged = alternating and found[0] != each.text.strip()
            return [part for part in tail if part[1].text] + rest[number + 1 :], True, merged
    for number, (_, each) in enumerate(rest):
        if each.role == "system" and tavern.REWORDED_START.fullmatch(each.text.strip()):
            return rest[number + 1 :], True, False
    first = next((n for n, (_, each) in enumerate(rest) if each.role != "system"), len(rest))
    return rest[first:], False, False


def _asked_by(text: str) -> Ask | None:
    if tavern.CONTINUE.search(text):
        return "continue"
    return "impersonate" if tavern.IMPERSONATE.search(text) else None


def _as_lines(parts: Sequence[tuple[int, Sent]], speakers: Speakers) -> Iterator[Said]:
    """Where a role's lines carry names, one without a name is likely a note."""
    names = [_name_of(each, speakers) for _, each in parts]
    named = set()
    for role in "user", "assistant":
        told = [
            bool(name)
            for name, (_, each) in zip(names, parts, strict=True)
            if each.role == role and not is_wrapped(each.text)
        ]
        if any(told) and 2 * sum(told) >= len(told):
            named.add(role)
    # A group's chat opens with each member's greeting, in their order.
    greetings = [at for at, each in takewhile(lambda part: part[1].role == "assistant", parts)]
    greeters = dict(zip(greetings, speakers.members, strict=False))
    if len(greetings) != len(speakers.members):
        greeters = {}
    for name, (at, each) in zip(names, parts, strict=True):
        label = name if each.role in named else ""
        text = each.text.removeprefix(f"{label}:").strip() if label else each.text
        doubtful = not label and (each.role in {*named, "system"} or is_wrapped(text))
        if text:
            yield Said(
                role=each.role,
                text=text,
                key=key_of(text, by_player=each.role == "user"),
                sent=at,
                speaker=speakers.characters.get(label, "") if each.role == "assistant" else "",
                likely=greeters.get(at, ""),
                doubtful=doubtful,
            )


def _name_of(message: Sent, speakers: Speakers) -> str:
    name = speakers.label(message.text) or speakers.spelt_out(message.name)
    if message.role == "user":
        return name if name in speakers.players else message.name
    return name if name in speakers.characters else message.name
