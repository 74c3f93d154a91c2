"""What someone has on. A model notes a new garment far more often than that the old one is off."""

import re
from collections.abc import Iterable

from canonry_domain.extraction.english import any_of

# Each is named by the parts of the body that it takes up.
_GARMENTS = {
    ("chest", "legs"): any_of(
        "dress|gown|robes?|suit|uniform|outfit|clothes|kimono|sari|overalls|pyjamas|pajamas"
        "|nightgown|nightdress|swimsuit|sundress|tuxedo|frock|rags|costume"
    ),
    ("chest",): any_of("shirt|blouse|tunic|sweater|jumper|top|hoodie|doublet|bodice"),
    ("legs",): any_of("trousers|pants|jeans|skirt|shorts|breeches|leggings|kilt"),
    ("over",): any_of(r"\w*coat|cloak|jacket|cape|shawl|mantle|blazer|parka|cardigan|oilskins?"),
    ("armour",): any_of("armou?r|mail|chainmail|breastplate"),
    ("feet",): any_of("boots|shoes|sandals|slippers|heels|sneakers"),
    ("head",): any_of("hat|cap|helmet|helm|crown|bonnet|tiara"),
    ("hands",): any_of("gloves|gauntlets|mittens"),
    ("neck",): any_of("scarf|tie|cravat"),
    ("eyes",): any_of("glasses|spectacles|sunglasses|goggles|mask"),
    ("waist",): any_of("belt|sash|apron"),
}
_COLOUR = any_of("red|blue|green|yellow|black|white|gr[ae]y|brown|purple|pink|orange|crimson")
_FABRIC = any_of(r"all|in|dark|pale|deep|bright|silks?|velvet|wool|linen|leather|and")
_LISTED = re.compile(r", (?:and )?| and | with | over | under ")


def worn(garments: Iterable[tuple[int, str]]) -> list[str]:
    """Each comes with when it was put on. Those put on together never replace each other."""
    on: list[tuple[int, str, set[str]]] = []
    for when, told in sorted(garments, key=lambda each: each[0]):
        for garment in _apart(told):
            parts = _takes_up(garment)
            on = [old for old in on if old[0] == when or parts.isdisjoint(old[2])]
            on.append((when, garment, parts))
    return list(dict.fromkeys(garment for _, garment, _ in on))


def _apart(told: str) -> list[str]:
    """ "A coat and boots" are two, and "a red and gold dress" is one."""
    listed = _LISTED.split(told)
    return listed if all(map(_named, listed)) else [told]


def _named(garment: str) -> set[str]:
    return {part for parts, names in _GARMENTS.items() if names.search(garment) for part in parts}


def _takes_up(garment: str) -> set[str]:
    only_a_colour = not _FABRIC.sub("", _COLOUR.sub("", garment)).strip()
    return _named(garment) or ({"chest", "legs"} if only_a_colour else set())
