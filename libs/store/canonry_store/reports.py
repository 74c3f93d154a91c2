"""What documents about a story count and list. Each query reads few rows into the process."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from msgspec import Struct, convert

from canonry_domain.context.manifest import NOT_WRITTEN
from canonry_domain.memory.policy import Policy
from canonry_domain.reports.parts import Unfinished
from canonry_domain.reports.report import PIN_DROPPED, Calls, Prompts
from canonry_store.database import Db, as_struct, as_structs
from canonry_store.view import Arguments, View


class Mentioned(Struct, frozen=True):
    id: str
    tellings: int
    ruled_on: bool

    def could_be_canon(self, policy: Policy) -> bool:
        """If so, `know` has yet to say whether it is."""
        weight = max(policy.player_weight, policy.character_weight, policy.echo_weight)
        return self.ruled_on or round(self.tellings * weight, 6) >= policy.min_reinforcements


class Refused(Struct, frozen=True):
    version: int
    depth: int
    reason: str


async def mentioned(view: View) -> list[Mentioned]:
    """Every memory that the viewers might know, the last told first."""
    args = Arguments()
    query = f"""
        SELECT about AS id, count(revision) AS tellings, bool_or(revision IS NULL) AS ruled_on
        FROM records r WHERE story_id = $1 AND NOT undone AND CASE WHEN revision IS NULL
            THEN type ^@ 'memory.' ELSE type = 'evidence.recorded' AND {view.sees(args)} END
        GROUP BY about ORDER BY max(position) DESC, about
    """
    return as_structs(await view.db.fetch(query, view.story_id, *args), Mentioned)


async def speaker_ids(view: View, first_depth: int = 0) -> set[str]:
    """Of the messages that the viewers know."""
    args = Arguments()
    query = f"""
        SELECT DISTINCT speaker_id FROM messages WHERE story_id = $1 AND NOT deleted
        AND depth >= {args(first_depth)} AND {view.known(args)}
    """
    return {row[0] for row in await view.db.fetch(query, view.story_id, *args)}


async def refused(db: Db, story_id: str, depths: tuple[int, int]) -> list[Refused]:
    """In the timeline's order, each at the message that it quotes, if that still stands.

    One call may have read several messages. If none has the quote, it goes by the last of them,
    and all have to stand.
    """
    rows = await db.fetch(
        """
        SELECT e.version, quoted.depth, e.payload ->> 'reason' AS reason FROM events e, LATERAL (
            SELECT depth, CASE WHEN has_quote THEN stands ELSE bool_and(stands) OVER () END AS holds
            FROM jsonb_to_recordset(e.sources) AS source (message_id text, revision int), LATERAL (
                SELECT depth, on_path AND NOT deleted AND m.revision = source.revision AS stands,
                    strpos(lower(m.text), lower(nullif(e.text ->> 'quote', ''))) > 0
                    IS TRUE AS has_quote
                FROM messages m WHERE story_id = $1 AND id = source.message_id LIMIT 1
            ) read ORDER BY has_quote DESC, depth DESC LIMIT 1
        ) quoted
        WHERE e.story_id = $1 AND e.type = 'proposal.refused' AND e.text IS NOT NULL
        AND holds AND depth BETWEEN $2 AND $3 ORDER BY depth, e.version
        """,
        story_id,
        *depths,
    )
    return as_structs(rows, Refused)


async def proposals(db: Db, story_id: str, versions: Sequence[int]) -> dict[int, dict[str, Any]]:
    """Refused ones, as the model wrote them."""
    query = "SELECT version, text FROM events WHERE story_id = $1 AND version = ANY($2)"
    return {row[0]: row[1] for row in await db.fetch(query, story_id, versions)}


async def calls_between(
    db: Db, story_id: str, since: datetime | None, until: datetime | None
) -> list[Calls]:
    rows = await db.fetch(
        """
        SELECT purpose, count(*) AS calls, count(*) - count(prompt_tokens) AS uncounted,
            sum(prompt_tokens) AS prompt_tokens,
            sum(cached_tokens) AS cached_tokens,
            sum(reply_tokens) AS reply_tokens,
            sum(cost) AS cost, count(*) - count(cost) AS unpriced
        FROM model_calls WHERE story_id = $1
        AND at >= coalesce($2::timestamptz, '-infinity')
        AND at < coalesce($3::timestamptz, 'infinity')
        GROUP BY purpose ORDER BY purpose <> 'reply', purpose
        """,
        story_id,
        since,
        until,
    )
    # A sum of bigints comes as a decimal.
    whole = [{k: int(v) if isinstance(v, Decimal) else v for k, v in row.items()} for row in rows]
    return convert(whole, list[Calls])


async def prompts(db: Db, story_id: str, depths: tuple[int, int]) -> Prompts:
    """Of the replies on the timeline between two depths."""
    (row,) = await db.fetch(
        """
        SELECT count(*) AS replies,
            coalesce(sum((manifest ->> 'used_tokens')::int), 0) AS sent_tokens,
            coalesce(sum((manifest ->> 'story_tokens')::int), 0) AS story_tokens,
            count(*) FILTER (WHERE manifest -> 'dropped' @> $4) AS short_of_pins,
            count(*) FILTER (WHERE manifest -> 'dropped' @> $5) AS with_gaps
        FROM messages m, LATERAL (
            SELECT payload #> '{generated,manifest}' AS manifest FROM events
            WHERE story_id = $1 AND version = m.generated_at LIMIT 1
        ) e
        WHERE story_id = $1 AND generated_at IS NOT NULL AND on_path AND NOT deleted
        AND depth BETWEEN $2 AND $3
        """,
        story_id,
        *depths,
        [{"reason": PIN_DROPPED}],
        [{"reason": NOT_WRITTEN}],
    )
    return as_struct(row, Prompts)


async def last_reply_id(db: Db, story_id: str, depths: tuple[int, int]) -> str | None:
    query = """
        SELECT id FROM messages WHERE story_id = $1 AND generated_at IS NOT NULL
        AND on_path AND NOT deleted AND depth BETWEEN $2 AND $3 ORDER BY depth DESC LIMIT 1
    """
    reply_id: str | None = await db.fetchval(query, story_id, *depths)
    return reply_id


async def unfinished(view: View, also: Sequence[str] = ()) -> list[Unfinished]:
    """The player is told of all. Others, of jobs on a message that they know or on `also`."""
    args = Arguments()
    theirs, counted = "true", "count(*)"
    if not view.lens.is_players:
        counted = "count(DISTINCT source_id)"  # What they missed may have added a job to a cut.
        theirs = f"""(source_id = ANY({args(also)}) OR (
            SELECT NOT deleted AND {view.known(args)} FROM messages
            WHERE story_id = $1 AND id = source_id
        ))"""
    query = f"""
        SELECT kind, {counted} AS jobs, {counted} FILTER (WHERE failed) AS failed
        FROM jobs WHERE story_id = $1 AND {theirs} GROUP BY kind ORDER BY kind
    """
    return as_structs(await view.db.fetch(query, view.story_id, *args), Unfinished)
