"""Whether a memory has earned canon."""

from collections import Counter, deque
from collections.abc import Sequence
from datetime import timedelta

from msgspec import Struct

from canonry_domain.memory.dossier import Dossier
from canonry_domain.memory.policy import Policy
from canonry_domain.timeline.message import MessageState

# Weights are decimals, and 0.1 ten times over must reach 1.
_ROUNDING = 1e-9


class Progress(Struct, frozen=True):
    """The best that any one window has reached since the last correction."""

    weight: float = 0
    sessions: int = 0
    earned_at: int | None = None
    """The order of the piece that met the policy."""


def corrected_at(dossier: Dossier, others: Sequence[Dossier]) -> int:
    """When the player last contradicted it, in a message that is on the timeline."""
    claim = dossier.claim
    against = [piece for piece in dossier.pieces if not piece.supports]
    for other in others:
        if claim and other.claim and other.status == "true" and other.claim.denies(claim):
            against += [piece for piece in other.pieces if piece.supports]
    return max((p.order for p in against if p.live and p.origin == "player"), default=0)


def progress(dossier: Dossier, since: int, policy: Policy) -> Progress:
    weights = {
        "player": policy.player_weight,
        "character": policy.character_weight,
        "echo": policy.echo_weight,
    }
    # Keyed by message, so that each counts once.
    counted = {
        piece.message: weights[piece.origin]
        for piece in dossier.pieces
        if piece.message and piece.live and piece.supports and piece.order > since
    }
    window: deque[MessageState] = deque()
    sessions: Counter[int] = Counter()
    weight, best, earned_at = 0.0, (0.0, 0), None
    for message in sorted((each for each in counted if counted[each]), key=lambda each: each.at):
        window.append(message)
        weight += counted[message]
        sessions[message.session] += 1
        while message.at - window[0].at > timedelta(days=policy.window_days):
            weight -= counted[window[0]]
            sessions -= Counter([window.popleft().session])
        reached = (round(weight, 6), len(sessions))
        if weight + _ROUNDING >= policy.min_reinforcements and len(sessions) >= policy.min_sessions:
            if earned_at is None:
                best, earned_at = reached, max(each.born for each in window)
            best = max(best, reached)
        elif earned_at is None:
            best = max(best, reached)
    return Progress(*best, earned_at)
