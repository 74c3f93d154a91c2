"""Narration often tells of a sum that code books too, a message sooner or later. It counts once."""

from canonry_domain.scenarios.parts import Change, Ledger
from canonry_domain.world.state import Booking, World

# As far as the reply before or after, past a line of the player's.
NEAR_MESSAGES = 2


def is_new(world: World, change: Change, *, narrated: bool) -> bool:
    """False for a ledger's sum that the other of the two has just booked."""
    if change.to or not isinstance(world.parts.get(change.part), Ledger):
        return True
    if was_booked(world, change, narrated=narrated):
        return False
    book(world, change, narrated=narrated)
    return True


def book(world: World, change: Change, *, narrated: bool) -> None:
    if world.cause:
        booking = Booking(world.cause.position, _what(world, change), narrated)
        world.bookings = (*_near(world), booking)


def was_booked(world: World, change: Change, *, narrated: bool) -> bool:
    """By the other of the two. A booking answers for one echo."""
    near, what = _near(world), _what(world, change)
    found = next((each for each in near if each.what == what and each.narrated != narrated), None)
    if found:
        near.remove(found)
        world.bookings = tuple(near)
    return bool(found)


def _near(world: World) -> list[Booking]:
    now = world.cause.position if world.cause else 0
    return [each for each in world.bookings if now - each.position <= NEAR_MESSAGES]


def _what(world: World, change: Change) -> tuple[str, str, float]:
    return change.part, world.key(change.item), change.by
