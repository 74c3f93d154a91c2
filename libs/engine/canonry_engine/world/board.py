"""Reading a story's world, and correcting it."""

import asyncio
from dataclasses import dataclass

from canonry_domain.log.event import Event
from canonry_domain.problems import Invalid
from canonry_domain.scenarios.parts import Change
from canonry_domain.scenarios.scenario import Scenario
from canonry_domain.world import fold
from canonry_domain.world.board import WorldBoard, board_of
from canonry_domain.world.events import Edit, WorldEdited
from canonry_domain.world.fold import Outcome
from canonry_domain.world.state import Refused
from canonry_domain.world.words import of_change
from canonry_engine.ids import new_id
from canonry_engine.paging import Range, Slice, of_list
from canonry_engine.scope import NOW, Looking, Scope
from canonry_engine.world.loops import remembers_loops
from canonry_store.view import View


@dataclass(frozen=True)
class Shown:
    scenario: Scenario
    board: WorldBoard


@dataclass(frozen=True)
class Told:
    outcome: Outcome
    text: str


async def get_board(scope: Scope, looking: Looking = NOW, *, spoilers: bool = False) -> Shown:
    async with scope.view(looking) as view:
        world = await scope.engine.worlds.read(view)
    board = board_of(world, remembers=remembers_loops(view), spoilers=spoilers)
    return Shown(world.scenario, board)


async def list_changes(scope: Scope, asked: Range, looking: Looking, part: str) -> Slice[Told]:
    async with scope.view(looking) as view:
        world, records = await scope.engine.worlds.whole(view)
    outcomes, told = await asyncio.to_thread(fold.advance, world, records), []
    for each in outcomes[::-1] if asked.descending else outcomes:
        if part in ("", each.change.part):
            told.append(Told(each, of_change(world.scenario, each.change)))
    return of_list(told, asked)


async def edit_world(scope: Scope, kind: Edit, change: Change) -> str:
    """Gives the action's id. Those who are present learn of it."""
    action_id = new_id()

    async def edited(view: View) -> list[Event]:
        view.story.require_no_turn()
        try:
            fold.edit(await scope.engine.worlds.read(view), kind, change)
        except Refused as refused:
            raise Invalid("impossible_edit", f"This cannot be: {refused.why}.") from None
        anchor = (await view.moment_to_act()).anchor()
        return [WorldEdited(record_id=action_id, anchor=anchor, edit=kind, text=change)]

    return await scope.change(edited, creates=action_id)
