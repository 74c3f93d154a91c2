from collections.abc import Collection

import regex

from canonry_domain.timeline.reply import ReplyGate


class TavernGate(ReplyGate):
    """Lets through only what SillyTavern would keep, so that the reply is the same on both sides.

    It trims the end of each line, and cuts all from a line that opens with another's name.
    """

    def __init__(self, speaker_name: str, *, others: Collection[str]) -> None:
        super().__init__(speaker_name)
        names = "|".join(regex.escape(name) for name in others if name != speaker_name)
        self._cut = regex.compile(rf"\n(?:{names}):")
        self._waiting: str | None = ""

    def feed(self, piece: str) -> str:
        return self._trimmed(super().feed(piece))

    def close(self) -> str:
        shown, self._waiting = self._trimmed(super().close()) + (self._waiting or ""), None
        return shown.rstrip()

    def _trimmed(self, piece: str) -> str:
        if self._waiting is None:
            return ""
        text = self._waiting + piece
        cut = self._cut.search(text, partial=True)
        shown = text[: cut.start() if cut else None].rstrip()
        self._waiting = None if cut and not cut.partial else text[len(shown) :]
        return "\n".join(line.rstrip() for line in shown.split("\n"))
