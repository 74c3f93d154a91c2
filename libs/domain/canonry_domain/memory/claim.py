from msgspec import Struct

from canonry_domain.recall.terms import normal

SINGLE_VALUED = ("age", "birthday", "birthplace", "home", "occupation", "species", "partner")
"""A new value for one of these supersedes the old. Every other attribute accumulates."""


class Claim(Struct, frozen=True, kw_only=True):
    subject_id: str | None
    """Set when the subject is the persona or in the cast."""
    subject: str
    attribute: str
    value: str
    denied: bool = False
    """The claim is that the subject does not have this value."""

    @property
    def key(self) -> str:
        """Equal for claims that differ only in case, punctuation, articles and word endings."""
        return f"{self.slot}|{normal(self.value)}|{'no' if self.denied else 'yes'}"

    @property
    def topic(self) -> str:
        """Claims that might clash share a topic."""
        if self.attribute in SINGLE_VALUED:
            return self.slot
        return f"{self.slot}|{normal(self.value)}"

    def denies(self, other: "Claim") -> bool:
        same = (self.slot, normal(self.value)) == (other.slot, normal(other.value))
        return same and self.denied != other.denied

    def clashes_with(self, other: "Claim") -> bool:
        if self.denied or other.denied:
            return self.denies(other)
        return self.topic == other.topic and self.key != other.key

    @property
    def slot(self) -> str:
        """Its subject and attribute, with which its key begins."""
        return f"{self.subject_id or normal(self.subject)}|{self.attribute}"
