"""One thing that a model is asked for, and how its answer enters a scenario."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from typing import Annotated, Any, Protocol, TypeVar

import msgspec
from msgspec import Meta

from canonry_domain.documents import texts_in
from canonry_domain.recall.terms import has_phrase
from canonry_domain.scenarios import shapes
from canonry_domain.scenarios.checks import flaws_of
from canonry_domain.scenarios.flaws import Flaw, Path, key_of
from canonry_domain.scenarios.scenario import ENDINGS, SECRETS, Scenario
from canonry_domain.text import one_line

MOST_LISTED = 8


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


@dataclass(frozen=True)
class Section:
    key: str
    """A field of the scenario, or the id of a part."""
    ask: str
    """Which of the prompt's requests asks for it."""
    answer_type: Any
    """It is lenient. Limits are in its schema only, so that one long list loses no answer."""
    path: Path
    write: Callable[[Any], Any]
    """From the answer to what stands at `path`."""
    told: dict[str, Any] = field(default_factory=dict)
    """What its request needs to say."""

    @property
    def spoils(self) -> bool:
        return self.key in (SECRETS, ENDINGS)

    def within(self, scenario: Scenario) -> Any:
        return reduce(getitem, self.path, _document(scenario))


def list_of(item_type: Any, least: int, most: int = MOST_LISTED) -> Any:
    return Annotated[list[item_type], Meta(extra_json_schema={"minItems": least, "maxItems": most})]


def take(scenario: Scenario, section: Section, answer: object) -> tuple[Scenario | None, list[str]]:
    """The scenario with as much of the answer as checks out, if any does, and warnings."""
    if answer == [] and section.path[0] != "parts":  # Only a part may start with nothing.
        return None, []
    try:
        written = section.write(msgspec.convert(answer, section.answer_type, strict=False))
    except msgspec.ValidationError:
        return None, []
    document, depth = _document(scenario), len(section.path)
    *outer, last = section.path
    value = reduce(getitem, outer, document)[last] = _document(written)
    left_out, warnings = f"Something in `{section.key}` was left out", dict[str, None]()
    while answer == [] or value not in ("", [], {}):
        read = shapes.read(document, Scenario)
        flaws = [read] if isinstance(read, Flaw) else flaws_of(read)
        if isinstance(read, Scenario) and not flaws:
            return read, list(warnings)
        path, why = flaws[0]
        if path[:depth] != section.path or not path[depth:]:
            break
        del value[path[depth]]
        warnings[f"{left_out}." if section.spoils else f"{left_out}: {why}"] = None
    return None, []


def spoken_of(scenario: Scenario, path: Path, names: Iterable[str]) -> list[str]:
    """Those that the rest of the scenario names, in a condition or in its prose."""
    document = _document(scenario)
    *outer, last = path
    reduce(getitem, outer, document)[last] = None
    keys = [k for part in document["parts"] or () for k in part.get("starts") or ()]
    rest = "\n".join((*texts_in(document), *keys))
    return [name for name in names if name in rest or has_phrase(rest, name)]


def merged(old: Sequence[N], new: Iterable[N], kept: Sequence[str]) -> list[N]:
    """The new ones, and those of the old that must stay and were left out."""
    listed = [each for each in new if each.name][:MOST_LISTED]
    return listed + [e for e in old if e.name in kept and not namesake(e.name, listed)]


def namesake(name: str, among: Iterable[N]) -> N | None:
    return next((each for each in among if key_of(each.name) == key_of(as_name(name))), None)


def as_name(text: str) -> str:
    return one_line(text).replace(" & ", " and ")


def _document(value: object) -> Any:
    """With lists for tuples, so that it can be edited."""
    return msgspec.json.decode(msgspec.json.encode(value))
