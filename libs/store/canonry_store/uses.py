"""The replies that had something in their prompts, by their manifests."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from canonry_domain.context.manifest import Part
from canonry_domain.timeline.message import Message
from canonry_store.database import as_structs
from canonry_store.view import Arguments, View

EXCERPT_CHARS = 200


class Use(Struct, frozen=True):
    id: str
    speaker_id: str
    at: datetime
    text: str
    """How the reply begins."""
    parts: list[Part]
    """Where in the prompt it was."""


async def replies_with(
    view: View, ids: Collection[str], *, after: int, limit: int, message: Message | None = None
) -> list[Use]:
    """Those on the timeline past a depth, newest first. A `message` counts in any form."""
    args = Arguments()
    had = f"item ->> 'id' = ANY({args([*ids, message.id] if message else list(ids))})"
    if message:
        had += f" OR {_covers(view, message, args)}"
    # A reply that was continued has two manifests.
    query = f"""
        SELECT id, speaker_id, at, left(text, {EXCERPT_CHARS}) AS text, parts FROM (
            SELECT * FROM messages WHERE story_id = $1 AND on_path AND NOT deleted
            AND generated_at IS NOT NULL AND depth > {args(after)} ORDER BY depth DESC OFFSET 0
        ) reply, LATERAL (
            SELECT array_agg(DISTINCT item ->> 'part') AS parts FROM (
                SELECT version, payload -> 'generated' AS generated FROM events
                WHERE story_id = $1 AND version IN (reply.born, reply.generated_at) OFFSET 0
            ) e, jsonb_array_elements(generated -> 'manifest' -> 'taken') item WHERE {had}
        ) found WHERE parts IS NOT NULL ORDER BY depth DESC LIMIT {args(limit)}
    """
    return as_structs(await view.db.fetch(query, view.story_id, *args), Use)


def _covers(view: View, message: Message, args: Arguments) -> str:
    """The condition that `item` is a run of messages in which its writer had this one."""
    depth = f"{args(message.depth)}::int"
    first, last = (
        f"(SELECT depth FROM messages WHERE story_id = $1 AND id = item ->> '{end}')"
        for end in ("first_id", "last_id")
    )
    shown = f"""coalesce((
        SELECT (change ->> 1)::int > 0 FROM jsonb_array_elements({args(message.changes)}) change
        WHERE (change ->> 0)::int < e.version ORDER BY (change ->> 0)::int DESC LIMIT 1
    ), true)"""
    knew = f"({args(view.lens.known_since(message))}::jsonb ->> reply.speaker_id)::int < e.version"
    lost_after = f"({args(view.lens.lost_after(message))}::jsonb ->> reply.speaker_id)::int"
    return f"""CASE item ->> 'part'
        WHEN 'transcript' THEN (generated ->> 'from_depth')::int <= {depth}
            AND NOT {args(message.hidden)}
        WHEN 'chapter' THEN {depth} BETWEEN {first} AND {last}
    END AND {knew} AND coalesce(reply.depth <= {lost_after}, true) AND {shown}"""
