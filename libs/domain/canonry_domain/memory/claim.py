from msgspec import Struct

from canonry_domain.recall.terms import stems

ATTRIBUTES = (
    "age",
    "birthday",
    "home",
    "birthplace",
    "occupation",
    "species",
    "partner",
    "family",
    "appearance",
    "likes",
    "dislikes",
    "fears",
    "owns",
    "ability",
    "goal",
    "past",
    "location",
    "other",
)

_ARTICLES = {"a", "an", "the"}


class Claim(Struct, frozen=True, kw_only=True):
    subject_id: str | None
    """Set when the subject is the persona or in the cast."""
    subject: str
    attribute: str
    value: str

    @property
    def key(self) -> str:
        """Equal for claims that differ only in case, punctuation, articles and word endings."""
        subject = self.subject_id or _normal(self.subject)
        return "|".join((subject, _normal(self.attribute), _normal(self.value)))


def _normal(text: str) -> str:
    return " ".join(stem for stem in stems(text) if stem not in _ARTICLES)
