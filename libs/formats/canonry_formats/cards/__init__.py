"""Character cards: V1, V2 and V3, as PNG or JSON."""

from canonry_formats.cards.files import CardFile, read_card

__all__ = ["CardFile", "read_card"]
