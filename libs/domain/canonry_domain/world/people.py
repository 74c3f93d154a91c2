from collections.abc import Mapping

from canonry_domain.characters.card import Card

_ON_A_CARD = ("looks", "goals", "boundaries")


def card_of(name: str, fields: Mapping[str, str]) -> Card:
    """For one of a world's people. What they wear changes, so it stays with the world."""
    labelled = (f"{field.capitalize()}: {fields[field]}" for field in _ON_A_CARD if fields[field])
    description = "\n".join(filter(None, (fields["profile"], *labelled)))
    return Card(name=name, description=description, personality=fields["voice"])
