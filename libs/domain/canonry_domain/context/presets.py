"""Samplers that have a name. Each sets few, since every one may be refused somewhere."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from canonry_domain.context.chat import Samplers

PresetName = Literal["steady", "balanced", "inventive", "unrepetitive"]


class Preset(Struct, frozen=True):
    name: PresetName
    description: str
    samplers: Samplers


PRESETS = (
    Preset("steady", "Keeps close to the card and the facts.", Samplers(temperature=0.4)),
    Preset("balanced", "Varied, and seldom strays.", Samplers(temperature=0.8, min_p=0.05)),
    Preset("inventive", "More surprises, and more slips.", Samplers(temperature=1.0, min_p=0.02)),
    Preset(
        "unrepetitive",
        "For a model that falls into the same phrases.",
        Samplers(temperature=0.9, min_p=0.05, repetition_penalty=1.1, presence_penalty=0.3),
    ),
)


def on_top_of(name: PresetName | None, samplers: Samplers) -> Samplers:
    """The preset fills in for those that are not set."""
    preset = next((each.samplers for each in PRESETS if each.name == name), Samplers())
    return replace(preset, **{key: v for key, v in asdict(samplers).items() if v is not None})
