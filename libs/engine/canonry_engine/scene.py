"""Reading and correcting the scene."""

from collections.abc import Sequence

from canonry_domain.log.event import Event
from canonry_domain.scene.events import SCENE_EDITS, SceneChanged, SceneEdited, changes_of
from canonry_domain.scene.item import SceneItem
from canonry_domain.scene.scene import CHANGES_KEPT_A_KIND, KINDS, InScene, edit_scene, scene_of
from canonry_engine.ids import new_id
from canonry_engine.scope import NOW, Looking, Scope
from canonry_store.view import View


async def read_scene(view: View) -> list[InScene]:
    changes = await view.newest(SceneChanged, list(map(changes_of, KINDS)), CHANGES_KEPT_A_KIND)
    return scene_of([*changes, *await view.holding(SceneEdited, SCENE_EDITS)], view.lens)


async def get_scene(scope: Scope, looking: Looking = NOW) -> list[InScene]:
    async with scope.view(looking) as view:
        return await read_scene(view)


async def set_scene(scope: Scope, items: Sequence[SceneItem]) -> str:
    """Gives the id of the action."""
    action_id = new_id()

    async def edited(view: View) -> list[Event]:
        return edit_scene(await view.moment(), await read_scene(view), items, action_id)

    return await scope.change(edited, creates=action_id)
