"""Who answers."""

from collections.abc import Collection

from canonry_domain.company.address import addressed
from canonry_domain.problems import Invalid
from canonry_domain.stories.story import NARRATOR, NARRATOR_ID
from canonry_domain.timeline.moment import Moment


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
    elif hearers and not (narrator and now.story.settings.narrator_leads):
        ids = [member.id for member in cast]
        start = ids.index(last_id) + 1 if last_id in ids else 0
        return min(hearers, key=lambda each: (ids.index(each.id) - start) % len(ids)).id
    elif narrator:
        return NARRATOR_ID
    raise _cannot_answer(now, requested)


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
