import regex


class ReplyGate:
    """The one gate between a model's tokens and the player.

    The transcript shows "Name: text", and a card "# Name", so models often begin with either. The
    opening is held back until it is clear whether it is such a label, which is dropped.
    """

    def __init__(self, speaker_name: str) -> None:
        name = regex.escape(speaker_name)
        labels = rf"\s*(?:(?:{name} ?[:：]|\*\*{name}(?::\*\*|\*\*:)|#+ {name} *\n)\s*)*"
        self._labels = regex.compile(labels, regex.IGNORECASE)
        self._held: str | None = ""

    def feed(self, piece: str) -> str:
        """What may be shown now that `piece` has come."""
        if self._held is None:
            return piece
        self._held += piece
        return "" if self._labels.fullmatch(self._held, partial=True) else self._release()

    def close(self) -> str:
        """What was still held back."""
        return self._release()

    def _release(self) -> str:
        held, self._held = self._held or "", None
        return self._labels.sub("", held, count=1)
