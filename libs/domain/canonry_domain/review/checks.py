"""What code can find in a draft by itself."""

import re
from collections.abc import Iterable, Iterator, Sequence

from canonry_domain.recall.chunks import sentences
from canonry_domain.recall.terms import normal, terms
from canonry_domain.review.events import ReplyFinding

Phrase = tuple[str, ...]

# A message is mostly small talk, so it takes more of one to show that it was overheard.
SECRET_TERMS, MESSAGE_TERMS = 3, 4
REPEATED_WORDS = 8
_SAYS = (
    r"(?:say|said|ask|answer|repl[iy]|whisper|mutter|murmur|shout|admit|add|agree)(?:s|es|ed|ted)?"
)


class Unwitnessed:
    """The distinctive phrases of what a writer has no way of knowing."""

    def __init__(
        self, secrets: Iterable[str], messages: Iterable[str], known: Iterable[str]
    ) -> None:
        self._familiar = {term for text in known for term in terms(text)}
        sized = [
            (terms(sentence), length)
            for texts, length in ((secrets, SECRET_TERMS), (messages, MESSAGE_TERMS))
            for text in texts
            for sentence in _sentences(text)
        ]
        self._sentences = {(frozenset(words), length) for words, length in sized}
        self._phrases = {
            phrase
            for words, length in sized
            for phrase in _phrases(words, length, shortest=length - 1)
            if not self._familiar.issuperset(phrase)
        }

    def is_in(self, sentence: str) -> bool:
        words, lengths = terms(sentence), range(SECRET_TERMS - 1, MESSAGE_TERMS + 1)
        quoted = (p for n in lengths for p in _phrases(words, n, shortest=n))
        return not self._phrases.isdisjoint(quoted) or self._is_retold(set(words))

    def _is_retold(self, words: set[str]) -> bool:
        """Half of a sentence's words in any order, nearly a phrase's worth of them strange."""
        return any(
            len(shared := words & secret) >= max(length, len(secret) / 2)
            and len(shared - self._familiar) >= length - 1
            for secret, length in self._sentences
        )


def check_draft(
    draft: str, *, player: str | None, earlier: Sequence[str], unwitnessed: Unwitnessed
) -> list[ReplyFinding]:
    """`player` is None where the player is not in the story. `earlier` are the last replies."""
    said = {normal(each) for text in earlier for each in _sentences(text)}
    spoken_for = _speaking_as(player) if player else None
    findings = []
    for sentence in _sentences(draft):
        if unwitnessed.is_in(sentence):
            findings.append(
                ReplyFinding("leak", sentence, "It echoes what they never witnessed.", "code")
            )
        elif normal(sentence) in said and len(normal(sentence).split()) >= REPEATED_WORDS:
            findings.append(
                ReplyFinding("repetition", sentence, "It has been said already.", "code")
            )
        said.add(normal(sentence))
    for line in draft.splitlines():
        if spoken_for and spoken_for.search(line):
            findings.append(
                ReplyFinding("for_the_player", line.strip(), f"It speaks as {player}.", "code")
            )
    return findings


def _speaking_as(player: str) -> re.Pattern[str]:
    """As a line of a transcript, or as speech in quotation marks with its "says"."""
    name = re.escape(player)
    who = rf"(?:{name}|you)"
    return re.compile(
        rf"^[*_\s]{{0,6}}{name}[*_]{{0,3}} ?[:：]"
        rf"""|[,.!?…]["”] {who} {_SAYS}\b(?! (?:that|this|it|so|nothing|you)\b)"""
        rf"""|(?:^|[.!?*] ){name} {_SAYS}[,:] ["“]""",
        re.IGNORECASE,
    )


def _sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentences(text)]


def _phrases(words: Sequence[str], length: int, *, shortest: int) -> Iterator[Phrase]:
    """A text with too few words is one phrase, unless it is shorter than `shortest`."""
    if len(words) >= shortest:
        yield from (tuple(words[at : at + length]) for at in range(max(len(words) - length + 1, 1)))
