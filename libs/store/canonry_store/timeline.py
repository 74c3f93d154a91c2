"""Reading messages and turns by id, whether or not they are on the timeline."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from canonry_domain.problems import NotFound
from canonry_domain.stories.story import NARRATOR_ID
from canonry_domain.timeline.branches import Node
from canonry_domain.timeline.events import Generated, MessageEdited, MessageWritten
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.turn import Turn
from canonry_store.database import Db, as_structs
from canonry_store.log import events
from canonry_store.log.tables import MESSAGES, TURNS
from canonry_store.paging import Range
from canonry_store.view import Arguments, View


async def message(db: Db, story_id: str, message_id: str) -> Message:
    if found := await MESSAGES.with_ids(db, story_id, [message_id]):
        return found[0]
    raise NotFound("message", "the story's /messages")


async def messages(db: Db, story_id: str, ids: Iterable[str]) -> dict[str, Message]:
    return {each.id: each for each in await MESSAGES.with_ids(db, story_id, ids)}


async def alternatives(db: Db, story_id: str, messages: Sequence[Message]) -> list[list[str]]:
    """For each message, its own id among those of its undeleted siblings, oldest first."""
    rows = await db.fetch(
        """
        SELECT id, parent_id, deleted FROM messages WHERE story_id = $1 AND depth = ANY($2)
        ORDER BY born
        """,
        story_id,
        [each.depth for each in messages],
    )
    children = defaultdict(list)
    for row in rows:
        children[row["parent_id"]].append(row)
    return [
        [
            row["id"]
            for row in children[each.parent_id]
            if row["id"] == each.id or not row["deleted"]
        ]
        for each in messages
    ]


async def off_timeline(db: Db, story_id: str) -> list[Node]:
    columns = ", ".join(Node.__struct_fields__)
    query = f"SELECT {columns} FROM messages WHERE story_id = $1 AND NOT on_path"
    return as_structs(await db.fetch(query, story_id), Node)


async def at_depths(db: Db, story_id: str, depths: Sequence[int]) -> dict[int, Message]:
    """On the timeline."""
    found = await MESSAGES.where(db, story_id, "on_path AND depth = ANY($2)", depths)
    return {each.depth: each for each in found}


async def ends(view: View, spans: Sequence[tuple[int, int]]) -> list[tuple[str | None, str | None]]:
    """The ids of the first and last message that the view shows between each two depths."""
    args = Arguments()
    within = f"""
        SELECT id FROM messages WHERE story_id = $1 AND NOT deleted AND {view.known(args)}
        AND depth BETWEEN low AND high ORDER BY depth
    """
    lows, highs = args([low for low, _ in spans]), args([high for _, high in spans])
    query = f"""
        SELECT ({within} LIMIT 1), ({within} DESC LIMIT 1)
        FROM unnest({lows}::int[], {highs}::int[]) WITH ORDINALITY span (low, high, n) ORDER BY n
    """
    return [(row[0], row[1]) for row in await view.db.fetch(query, view.story_id, *args)]


async def how_generated(db: Db, story_id: str, reply: Message) -> Generated | None:
    return await _generated_at(db, story_id, reply.generated_at)


async def last_generated(
    view: View, speaker_id: str, *, deleted: bool = True
) -> tuple[int, Generated | None]:
    """The depth of their newest reply on the view's path, or 0, and how it came about."""
    args = Arguments()
    query = f"""
        SELECT depth, generated_at FROM messages WHERE story_id = $1 AND generated_at IS NOT NULL
        AND speaker_id = {args(speaker_id)} AND (NOT deleted OR {args(deleted)})
        AND {view.known(args)} ORDER BY depth DESC LIMIT 1
    """
    depth, version = await view.db.fetchrow(query, view.story_id, *args) or (0, None)
    return depth, await _generated_at(view.db, view.story_id, version)


async def unheard(view: View, limit: int) -> list[str]:
    """The newest texts on the view's path that its viewers neither know nor said themselves."""
    args = Arguments()
    query = f"""
        SELECT text FROM messages WHERE story_id = $1 AND NOT deleted AND {view.on_path(args)}
        AND speaker_id <> ALL({args(list(view.lens.viewers))})
        AND NOT ({view.known(args)}) ORDER BY depth DESC LIMIT {args(limit)}
    """
    return [row[0] for row in await view.db.fetch(query, view.story_id, *args)]


async def count_by(view: View, speaker_id: str) -> int:
    args = Arguments()
    query = f"""
        SELECT count(*) FROM messages WHERE story_id = $1 AND speaker_id = {args(speaker_id)}
        AND NOT deleted AND {view.known(args)}
    """
    return int(await view.db.fetchval(query, view.story_id, *args))


async def has_heard(view: View, speaker_id: str) -> bool:
    args = Arguments()
    query = f"""
        SELECT true FROM messages WHERE story_id = $1 AND speaker_id = {args(speaker_id)}
        AND NOT deleted AND {view.known(args)} ORDER BY depth DESC LIMIT 1
    """
    return bool(await view.db.fetchval(query, view.story_id, *args))


async def greeting_number(view: View) -> int | None:
    """Which of the card's greetings the path opens with, from 0."""
    args = Arguments()
    query = f"""
        SELECT number FROM (
            SELECT *, row_number() OVER (ORDER BY born) - 1 AS number FROM messages
            WHERE story_id = $1 AND depth = 1 AND greeting AND speaker_id <> {args(NARRATOR_ID)}
        ) messages WHERE {view.on_path(args)}
    """
    number: int | None = await view.db.fetchval(query, view.story_id, *args)
    return number


async def turn(db: Db, story_id: str, turn_id: str) -> Turn:
    if found := await TURNS.with_ids(db, story_id, [turn_id]):
        return found[0]
    raise NotFound("turn", "the story's `last_turn`")


async def children(db: Db, story_id: str, parent_id: str | None) -> list[Message]:
    """Oldest first. Those of None are the greetings."""
    if parent_id is None:
        return await MESSAGES.where(db, story_id, "parent_id IS NULL ORDER BY born")
    return await MESSAGES.where(db, story_id, "parent_id = $2 ORDER BY born", parent_id)


async def turns_after(db: Db, story_id: str, message_ids: Iterable[str | None]) -> list[Turn]:
    """Those whose context was the story as of one of these, oldest first."""
    condition = "coalesce(task ->> 'after_id', '') = ANY($2) ORDER BY started"
    return await TURNS.where(db, story_id, condition, [id_ or "" for id_ in message_ids])


async def _generated_at(db: Db, story_id: str, version: int | None) -> Generated | None:
    if version is None:
        return None
    (row,) = await events.read(db, story_id, Range(limit=1, after=version - 1))
    event = events.decode(row).event
    assert isinstance(event, MessageWritten | MessageEdited)
    return event.generated
