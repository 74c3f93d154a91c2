"""Reading and correcting the scene."""

from collections.abc import Sequence

from canonry_domain.log.event import Event
from canonry_domain.log.record import Placed
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.scene.events import SCENE_EDITS, SceneChanged, SceneEdited, changes_of
from canonry_domain.scene.item import SceneItem
from canonry_domain.scene.scene import (
    CHANGES_KEPT_A_KIND,
    KINDS,
    InScene,
    Sights,
    edit_scene,
    scene_of,
)
from canonry_domain.stories.story import NARRATOR_ID
from canonry_engine.ids import new_id
from canonry_engine.scope import NOW, Looking, Scope
from canonry_store import memory
from canonry_store.view import View


async def last_changes(view: View, limit: int) -> list[Placed[SceneChanged]]:
    """Of each kind. Loops that are over must not push out the scene that a reset goes back to."""
    over = view.lens.loops.past() if view.lens.loops else range(0)
    return await view.newest(SceneChanged, list(map(changes_of, KINDS)), limit, but_at=over)


async def read_scene(view: View, withheld: Withheld | None = None) -> list[InScene]:
    changes = await last_changes(view, CHANGES_KEPT_A_KIND)
    edits = await view.holding(SceneEdited, SCENE_EDITS)
    if withheld is None:
        withheld = await memory.withheld(view) if changes else {}
    return scene_of([*changes, *edits], view.lens, withheld)


async def get_scene(scope: Scope, looking: Looking = NOW) -> list[InScene]:
    async with scope.view(looking) as view:
        return await read_scene(view)


async def set_scene(scope: Scope, items: Sequence[SceneItem]) -> str:
    """Gives the id of the action."""
    action_id = new_id()

    async def edited(view: View) -> list[Event]:
        now = await view.moment_to_act()
        had = Sights(
            players=[each.item for each in await read_scene(view)],
            public=[
                each.item
                for each in await read_scene(_public(view))
                if not (each.placed.source and each.placed.source.whisper)
            ],
            present=[
                [each.item for each in await read_scene(view.looking(viewers=(id_,)))]
                for id_ in now.company.present
            ],
        )
        return edit_scene(now, had, items, action_id)

    return await scope.change(edited, creates=action_id)


def _public(view: View) -> View:
    """The narrator hears all that is said aloud."""
    return view.looking(viewers=(NARRATOR_ID,), grants=())
