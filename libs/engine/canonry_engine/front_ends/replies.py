"""A reply as another front end gets it: reasoning, text, and how it ended."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from canonry_domain.problems import Unavailable
from canonry_domain.timeline.turn import Turn
from canonry_engine.calls import Model
from canonry_engine.context.for_turn import Prepared
from canonry_engine.front_ends.prompts import Prompting
from canonry_engine.scope import Scope
from canonry_engine.timeline import following
from canonry_engine.timeline.fitting import fitted
from canonry_models.calls import Finish, Thought
from canonry_store import timeline

__all__ = ["Finish", "Piece", "Thought"]

Piece = str | Thought | Finish


async def of_turn(scope: Scope, turn: Turn) -> AsyncGenerator[Piece | Turn]:
    """It ends with a Finish, or with the turn if that failed. Hanging up is how a player stops."""
    sent = ""
    try:
        async for item in following.follow_turn(scope, turn):
            if isinstance(item, following.Token):
                sent += item.text
                yield item.text
            elif isinstance(item, following.Reasoning):
                yield Thought(item.text)
            elif isinstance(item, Turn):
                turn = item
    finally:
        if turn.state == "running":
            with suppress(Unavailable):
                await asyncio.shield(following.request_stop(scope.engine, scope.story_id, turn.id))
    if turn.reply_id is None:
        yield turn
        return
    async with scope.engine.database.connection() as db:
        reply = await timeline.message(db, scope.story_id, turn.reply_id)
        generated = await timeline.how_generated(db, scope.story_id, reply)
    before = reply.past_texts[-1] if turn.task.kind == "continue" else ""
    kept, sent = reply.text.removeprefix(before).lstrip(), sent.rstrip()
    # Without Redis no token comes, and the stored reply is all there is.
    if rest := kept[len(sent) :]:
        yield rest
    misread = len(sent) - len(kept) if sent.endswith(kept) else 0
    usage = generated.usage if generated else None
    yield Finish("length" if reply.finish == "length" else "complete", usage, misread)


async def off_the_record(scope: Scope, prompting: Prompting) -> AsyncGenerator[Piece | Turn]:
    """Only the call's cost is recorded."""
    pieces = asyncio.Queue[Piece | None]()
    shown = False

    async def prepare(model: Model, scale: float | None) -> Prepared:
        return await prompting.prepare(model.scope, model.route, scale)

    async def write(model: Model, prepared: Prepared) -> None:
        nonlocal shown
        request = prepared.wishes.on(model.request(prepared.context.messages))
        async with aclosing(model.stream(request)) as stream:
            async for piece in stream:
                shown = shown or isinstance(piece, str)
                if not (isinstance(piece, Thought) and prepared.context.keeps_secrets):
                    pieces.put_nowait(piece)

    model = await Model.of(scope, "answer")
    writing = asyncio.create_task(fitted(model, prepare, write, lambda: shown))
    writing.add_done_callback(lambda _: pieces.put_nowait(None))
    try:
        while (piece := await pieces.get()) is not None:
            yield piece
        await writing
    finally:
        writing.cancel()
