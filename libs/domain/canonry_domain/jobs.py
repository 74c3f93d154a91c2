"""The background work that a story is owed."""

from collections.abc import Iterator, Sequence

from canonry_domain.chapters.owed import chapters_owed
from canonry_domain.company.events import PastGranted
from canonry_domain.context.budget import MESSAGE_OVERHEAD_TOKENS, estimate_tokens
from canonry_domain.log.event import ActionUndone, Event, Recorded
from canonry_domain.log.state import State
from canonry_domain.owed import JobKind, Owed
from canonry_domain.pictures.owed import pictures_owed
from canonry_domain.skills.owed import skills_owed
from canonry_domain.stories.events import PolicySet, StoryCreated
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import MessageEdited, MessageWritten, SessionStarted
from canonry_domain.timeline.message import Message


def owed_for(events: Sequence[Event], state: State) -> Iterator[Owed]:
    """`state` has the rows that the events touched, as they left them."""
    story = state.story
    imported = any(isinstance(event, MessageWritten) and event.imported for event in events)
    brought = imported or any(isinstance(event, StoryCreated) for event in events[:1])
    yield from chapters_owed(events, state)
    yield from skills_owed(events, story, brought=brought)
    yield from () if brought else pictures_owed(events, story)
    for event in events:
        match event:
            case MessageWritten() | MessageEdited():
                message = state.messages[event.message_id]
                if not message.aside:
                    yield _for_message("embed", message, message.version)
            case Recorded() if event.wording:
                yield Owed("embed", event.record_id, 0, story.version)
            # Not for the sessions that a story opens with, a fork copies or an import brings.
            case SessionStarted() if not brought:
                yield Owed("merge", event.record_id, 0, story.version)
            # Who had been told what decides which replies were echoes.
            case PolicySet() | ActionUndone(record_type=PastGranted.type):
                yield Owed("promote", str(story.version), 0, story.version)
    for message in state.messages.values():
        for revision in unread_revisions(message, story):
            yield _for_message("extract", message.at_revision(revision), message.depth)


def _for_message(kind: JobKind, message: Message, position: int) -> Owed:
    backlog = message.imported and message.revision == 1
    tokens = estimate_tokens(message.text) + MESSAGE_OVERHEAD_TOKENS
    return Owed(kind, message.id, message.revision, position, backlog, tokens)


def unread_revisions(message: Message, story: Story) -> set[int]:
    """A reply that had skills in its prompt is read as the model wrote it, even if rejected."""
    scoring = {message.untouched} if message.skill_ids and not message.scored else set()
    return scoring | ({message.revision} if needs_reading(message, story) else set())


def needs_reading(message: Message, story: Story) -> bool:
    """So a message that returns to the timeline unread is owed again, and one that leaves is not.

    A greeting waits until it is played on, or it would hold up the first reply on a server that
    takes one call at a time.
    """
    waiting = message.greeting and story.length == 1
    unread = message.extracted != message.revision and not message.aside
    return message.live and unread and not waiting
