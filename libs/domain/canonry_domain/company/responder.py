"""Who answers."""

from collections.abc import Collection, Sequence

import regex

from canonry_domain.problems import Invalid
from canonry_domain.recall.terms import UNSPACED, terms
from canonry_domain.stories.story import NARRATOR, NARRATOR_ID, Participant
from canonry_domain.timeline.moment import Moment

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]"
_OPENS_A_CALL = regex.compile(r"(?:\A|[\p{P}\n])\s*\Z")
_CLOSES_A_CALL = regex.compile(r"\s*(?:\Z|(?!['’]\p{L})[\p{P}\n])")
_NEAR_CHARS = 4


def choose_responder(
    now: Moment, requested: str | None, witnesses: Collection[str], text: str, last_id: str | None
) -> str:
    """The one asked for, else the one addressed by name, else the next after `last_id`."""
    cast = now.company.cast
    hearers = [each for each in cast if each.id in now.company.present and each.id in witnesses]
    narrator = [NARRATOR] if now.story.settings.narrator and NARRATOR_ID in witnesses else []
    if requested is not None:
        if requested != NARRATOR_ID:
            now.company.member(requested, "speaker_id")
        if any(each.id == requested for each in (*hearers, *narrator)):
            return requested
    elif named := addressed(text, [*hearers, *narrator]):
        return named
    elif hearers:
        ids = [member.id for member in cast]
        start = ids.index(last_id) + 1 if last_id in ids else 0
        return min(hearers, key=lambda each: (ids.index(each.id) - start) % len(ids)).id
    elif narrator:
        return NARRATOR_ID
    raise _cannot_answer(now, requested)


def addressed(text: str, people: Sequence[Participant]) -> str | None:
    """Whoever is called ("Well, Bram?"), and failing that whoever is mentioned first."""
    mentions: list[tuple[bool, int, int, str]] = []
    for person_id, name in _names(people):
        pattern = rf"(?<!{_LETTER}){regex.escape(name)}(?!{_LETTER})"
        for found in regex.finditer(pattern, text, regex.IGNORECASE | regex.VERSION1):
            before = text[max(found.start() - _NEAR_CHARS, 0) : found.start()]
            called = before.endswith("@") or bool(
                _OPENS_A_CALL.search(before) and _CLOSES_A_CALL.match(text, found.end())
            )
            # "I will go" does not mention Will, though "will?" calls him.
            if called or not found[0].islower() or name.islower():
                mentions.append((not called, found.start(), -len(name), person_id))
    return min(mentions)[-1] if mentions else None


def _names(people: Sequence[Participant]) -> list[tuple[str, str]]:
    """Whole names, aliases, and each word of a name that fits only one person."""
    names = [(person.id, name) for person in people for name in (person.name, *person.aliases)]
    words = [(person.id, word) for person in people for word in person.name.split() if terms(word)]
    return names + [
        (person_id, word)
        for person_id, word in words
        if all(other_id == person_id for other_id, other in words if other == word)
    ]


def _cannot_answer(now: Moment, requested: str | None) -> Invalid:
    if requested == NARRATOR_ID and not now.story.settings.narrator:
        return Invalid("no_narrator", "The narrator is off. Switch it on in the story's settings.")
    here = {*now.company.present, *([NARRATOR_ID] if now.story.settings.narrator else [])}
    if not here or (requested is not None and requested not in here):
        return Invalid(
            "responder_absent",
            "The character who would answer is not present. Change who is present, or ask another.",
        )
    return Invalid(
        "responder_cannot_hear",
        "The character who would answer does not hear this message. Add them to `audience`.",
    )
