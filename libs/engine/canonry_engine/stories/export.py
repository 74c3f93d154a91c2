"""A story, or one session of it, as a document to read."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import IO

from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.sessions import Session
from canonry_engine.company import known_company
from canonry_engine.scope import Looking, Scope
from canonry_engine.timeline.sessions import find_session, sessions_in
from canonry_formats import markdown
from canonry_store.view import View

MESSAGES_A_READ = 1_000


async def write_markdown(
    scope: Scope, looking: Looking, session_id: str | None, out: IO[bytes]
) -> str:
    """Gives the document's name."""
    async with scope.view(looking) as view:
        name, sessions = await sessions_named(view, session_id)
        async for part in _parts(view, sessions):
            out.write(part.encode())
    return name


async def sessions_named(view: View, session_id: str | None) -> tuple[str, list[Session]]:
    """All of them or one, and what a document of them is called."""
    title, sessions = view.story.title, await sessions_in(view)
    if session_id is None:
        return title, sessions
    session = find_session(sessions, session_id)
    return f"{title}, session {session.started.number}", [session]


async def messages_of(view: View, session: Session) -> AsyncIterator[list[Message]]:
    for start in range(session.first_depth, session.last_depth + 1, MESSAGES_A_READ):
        end = min(start + MESSAGES_A_READ - 1, session.last_depth)
        if messages := await view.between(start, end):
            yield messages


async def _parts(view: View, sessions: Sequence[Session]) -> AsyncIterator[str]:
    story, cast = view.story, (await known_company(view)).cast
    yield markdown.title_page(story.title, [each.name for each in (story.persona, *cast)])
    for session in sessions:
        before: Message | None = None
        async for messages in messages_of(view, session):
            if before is None:
                day = messages[0].at.date()
                yield markdown.session_heading(session.started.number, session.title, day)
            yield "".join(_passages(story, messages, before))
            before = messages[-1]


def _passages(story: Story, messages: Sequence[Message], before: Message | None) -> Iterator[str]:
    names = story.names
    for message in messages:
        speaker = message.byline(names)
        if message.whisper:
            # A fork may lack someone who was whispered to from another branch.
            hearers = [
                names[id_] for id_ in {*message.witnesses} & names.keys() - {message.speaker_id}
            ]
            yield markdown.speaker_label(speaker, sorted(hearers))
        elif not before or before.whisper or not message.shares_byline(before):
            yield markdown.speaker_label(speaker)
        yield markdown.passage(message.text)
        before = message
