"""Accusing, and revealing. Only the player does either, and no model can."""

from canonry_domain.log.event import Event
from canonry_domain.problems import Conflict, NotFound
from canonry_domain.scenarios.scenario import SECRETS
from canonry_domain.world import secrets
from canonry_domain.world.events import SecretMissed, SecretRevealed
from canonry_engine.ids import new_id
from canonry_engine.scope import Scope
from canonry_store.view import View


async def reveal(scope: Scope, secret_id: str, accusation: str | None = None) -> str:
    """Gives the action's id. With an `accusation`, it is revealed only if that is right."""
    action_id = new_id()

    async def decided(view: View) -> list[Event]:
        view.story.require_no_turn()
        if not view.story.scenario:
            raise NotFound("secret", "the /world of a story that has a scenario")
        world = await scope.engine.worlds.read(view)
        secret = secrets.with_id(world.scenario, secret_id)
        anchor = (await view.moment_to_act()).anchor()
        if accusation is not None and not secrets.is_right(world, secret, accusation):
            return [
                SecretMissed(
                    record_id=action_id, anchor=anchor, secret_id=secret.id, text=accusation
                )
            ]
        if world.cell(SECRETS, secret.id, "pinned"):
            raise Conflict("already_revealed", "This secret is out already. Share its memory.")
        revealed = SecretRevealed(
            record_id=action_id,
            memory_id=secret.id,
            anchor=anchor,
            tier="canon",
            visible_to=None,
            accused=accusation is not None,
            text=secret.text,
        )
        return [revealed]

    return await scope.change(decided, creates=action_id)
