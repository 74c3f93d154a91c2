"""Who perceives a message, and who may answer it."""

from collections.abc import Collection

from canonry_domain.problems import Invalid
from canonry_domain.stories.story import NARRATOR_ID, Story


def stamp(story: Story, speaker_id: str, audience: Collection[str] | None) -> tuple[str, ...]:
    """Those present and the narrator, or a whisper's audience; and always speaker and persona."""
    if audience is None:
        hearers = {*story.present, NARRATOR_ID}
    else:
        hearers = {story.person(person_id, "audience") for person_id in audience}
    return tuple(sorted({*hearers, speaker_id, story.persona.id}))


def choose_responder(story: Story, requested: str | None, witnesses: Collection[str]) -> str:
    """The character asked for, or else the next in the cast who heard the message."""
    cast = [member.id for member in story.cast]
    if requested is not None:
        candidates = [story.character(requested, "speaker_id").id]
    else:
        start = cast.index(story.last_responder_id) + 1 if story.last_responder_id else 0
        candidates = cast[start:] + cast[:start]
    for candidate in candidates:
        if candidate in witnesses:
            return candidate
    raise Invalid(
        "responder_cannot_hear",
        "The character who would answer does not hear this message. Add them to `audience`.",
    )
