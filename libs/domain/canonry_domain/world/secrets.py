"""Checking an accusation, and keeping secrets out of what the player is shown."""

from msgspec.structs import replace

from canonry_domain.problems import Conflict, Invalid, NotFound
from canonry_domain.quotes import mentions
from canonry_domain.scenarios.scenario import SECRETS, Scenario, Secret
from canonry_domain.world.state import World


def with_id(scenario: Scenario, secret_id: str) -> Secret:
    for secret in scenario.secrets:
        if secret.id == secret_id:
            return secret
    raise NotFound("secret", "the story's /world")


def is_right(world: World, secret: Secret, accusation: str) -> bool:
    """One suspect has to be named, or listing them all would win."""
    if not secret.answers or world.state(SECRETS, secret.id) != "hidden":
        why = "is closed" if secret.answers else "has no `answers` to check against"
        raise Conflict("cannot_accuse", f"This secret {why}. It can still be revealed.")
    if not secret.suspects:
        return any(world.key(accusation) == world.key(each) for each in secret.answers)
    named = [each for each in secret.suspects if world.key(each) == world.key(accusation)] or [
        each for each in secret.suspects if mentions(accusation, each) or mentions(each, accusation)
    ]
    if len(named) != 1:
        raise Invalid("no_such_suspect", f"Name one of: {', '.join(secret.suspects)}.")
    return any(world.key(named[0]) == world.key(each) for each in secret.answers)


def without_spoilers(scenario: Scenario) -> Scenario:
    """Secrets keep what a board shows from the start, and endings their number."""
    return replace(
        scenario,
        secrets=tuple(
            Secret(
                id=each.id, name=each.name, text="", suspects=each.suspects, guesses=each.guesses
            )
            for each in scenario.secrets
        ),
        endings=tuple(replace(each, name="", text="", when=()) for each in scenario.endings),
    )
