from typing import Annotated

from msgspec import Meta, Struct

_Weight = Annotated[float, Meta(ge=0, le=1_000)]


class Policy(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The thresholds that turn evidence into canon."""

    window_days: Annotated[float, Meta(gt=0, le=1_000_000)] = 14.0
    min_reinforcements: Annotated[float, Meta(gt=0, le=1_000_000)] = 3.0
    min_sessions: Annotated[int, Meta(ge=1, le=1_000_000)] = 2
    player_weight: _Weight = 1.0
    character_weight: _Weight = 1.0
    echo_weight: _Weight = 0.0
