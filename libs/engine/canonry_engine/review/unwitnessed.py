"""Gathering what a writer cannot know. It is for code alone, and goes into no prompt."""

import asyncio

from canonry_domain.review.checks import Unwitnessed
from canonry_domain.world.board import board_of
from canonry_engine.context.build import Context
from canonry_engine.engine import Engine
from canonry_store import memory, timeline
from canonry_store.view import View

MESSAGES_READ = 200


async def unwitnessed_by(engine: Engine, view: View, context: Context) -> Unwitnessed:
    """Whatever is in their prompt or among the messages that they know is no secret from them."""
    players = await view.of(view.story.persona.id)
    secrets = [each.text for each in (await memory.ruled_on(players)).memories.values()]
    if view.story.scenario:
        board = board_of(await engine.worlds.read(players), remembers=True, spoilers=True)
        secrets += (each.text or "" for each in board.secrets)
        secrets += (clue.entry.text for each in board.secrets for clue in each.clues)
    known = [
        *(each.content for each in context.messages),
        *(each.text for each in await view.newest_spoken(MESSAGES_READ)),
    ]
    unheard = await timeline.unheard(view, MESSAGES_READ)
    return await asyncio.to_thread(Unwitnessed, secrets, unheard, known)
