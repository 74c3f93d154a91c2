"""A scenario as people write it: what it does not say, its type does."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, fields, replace

from canonry_domain.problems import Invalid
from canonry_domain.scenarios import shapes
from canonry_domain.scenarios.checks import ENVELOPE, flaws_of, is_an_id
from canonry_domain.scenarios.flaws import Flaw, Path, choose, refuse, spell
from canonry_domain.scenarios.scenario import Scenario, ScenarioType, Setup
from canonry_domain.text import one_line

Document = dict[str, Any]

NEEDED_FIELDS = "type", "title", "premise"
_FIELDS = (*NEEDED_FIELDS, *Setup.__struct_fields__)
# As for any other body that is not of its route's shape.
_MISSHAPEN = "invalid_request"


def resolve(
    document: Document,
    types: Mapping[str, ScenarioType],
    new_id: Callable[[], str],
    *,
    keeps_ids: bool = False,
) -> Scenario:
    """Raises Invalid. Secrets get new ids, unless it `keeps_ids` and they have theirs."""
    _refuse_a_blanked_copy(document)
    written = {k: v for k, v in document.items() if k not in ENVELOPE and v is not None}
    whole = _defaults(written, types) | {k: v for k, v in written.items() if k in _FIELDS}
    parts = whole["parts"] if isinstance(whole.get("parts"), list) else []
    sections = _sections(written, parts)
    if sections:
        whole["parts"] = [p | sections[n] if n in sections else p for n, p in enumerate(parts)]

    def where(path: Path) -> str:
        """A part that the type gave is spoken of as its section, which is how to change it."""
        number = path[1] if path[:1] == ("parts",) and path[1:] else None
        if isinstance(number, int):
            in_section = bool(path[2:]) and path[2] in sections.get(number, ())
            if in_section or "parts" not in written:
                part_id = parts[number]["id"]
                rest = path[3:] if isinstance(written.get(part_id), list) else path[2:]
                return spell((part_id, *rest)) if in_section else _inherited((part_id, *path[2:]))
        return _inherited(path) if path and path[0] in whole.keys() - written else spell(path)

    scenario = _read(whole, Scenario, where)
    unused = {each.id for each in scenario.secrets if keeps_ids and is_an_id(each.id)}
    secrets = []
    for secret in scenario.secrets:
        secrets.append(secret if secret.id in unused else replace(secret, id=new_id()))
        unused.discard(secret.id)
    scenario = replace(scenario, title=one_line(scenario.title), secrets=tuple(secrets))
    refuse(flaws_of(scenario), where)
    return scenario


def resolve_type(document: Document) -> ScenarioType:
    """Raises Invalid unless a title and a premise are all that it needs to be played."""
    kind = _read({k: v for k, v in document.items() if k != "own"}, ScenarioType, spell)
    kind = replace(kind, id=kind.id.strip(), name=one_line(kind.name))
    refuse([] if kind.name else [Flaw(("name",), "it is blank. Write something in it.")])
    numbers = count()
    given = {field: getattr(kind, field) for field in Setup.__struct_fields__}
    given["secrets"] = tuple(replace(each, id=f"{next(numbers):08x}") for each in kind.secrets)
    refuse(flaws_of(Scenario(type=kind.id, title=kind.name, premise="", **given)))
    return kind


def as_document(scenario: Scenario, kind: ScenarioType | None) -> Document:
    """With no ids and no defaults. It has its parts, so it can be read without its type."""
    bare = replace(scenario, secrets=tuple(replace(each, id="") for each in scenario.secrets))
    kept = {*_plain(bare), *(_plain(kind) if kind else ()), "parts"}
    return {field: _plain(getattr(bare, field)) for field in _FIELDS if field in kept}


def _plain(value: Any) -> Any:
    match value:
        case Struct():
            given, tag = asdict(value), value.__struct_config__.tag
            return ({"kind": tag} if tag else {}) | {
                each.name: _plain(given[each.name])
                for each in fields(value)
                if given[each.name] != ({} if each.default_factory is dict else each.default)
            }
        case tuple():
            return [_plain(each) for each in value]
        case dict():
            return {name: _plain(each) for name, each in value.items()}
        case float() if value.is_integer():
            return int(value)
    return value


def _refuse_a_blanked_copy(document: Document) -> None:
    if document.get("spoilers") is False and (document.get("secrets") or document.get("endings")):
        raise Invalid(
            "spoilers_missing",
            "This copy has its secrets and endings blanked, and saving it would lose them. "
            "Read the scenario with `spoilers=true`, and edit that.",
        )


def _defaults(written: Document, types: Mapping[str, ScenarioType]) -> Document:
    type_id = written.get("type")
    if kind := types.get(type_id) if isinstance(type_id, str) else None:
        return {k: v for k, v in _plain(kind).items() if k in _FIELDS}
    if "parts" not in written:
        what = "it is missing" if type_id is None else f'there is no type "{type_id!s:.100}"'
        flaws = [Flaw(("type",), f"{what}. {choose(str(type_id), list(types))}")]
        if type_id is None:  # It may be there, misspelt.
            flaws += (
                Flaw((key,), "there is no such field.") for key in written if key not in _FIELDS
            )
        refuse(flaws, code=_MISSHAPEN)
    return {}


def _sections(written: Document, parts: list[Any]) -> dict[int, Document]:
    """The fields to merge over each part, by its place in the list."""
    numbers = {str(part.get("id")): n for n, part in enumerate(parts) if isinstance(part, dict)}
    sections, flaws = {}, []
    for key, section in written.items():
        if key in _FIELDS:
            continue
        if key not in numbers:
            advice = choose(key, [*numbers, *_FIELDS])
            flaws.append(Flaw((key,), f"there is no such field, and no such part. {advice}"))
        elif isinstance(section, list) and parts[numbers[key]].get("kind") == "board":
            sections[numbers[key]] = {"items": section}
        elif isinstance(section, dict):
            sections[numbers[key]] = section
        else:
            flaws.append(Flaw((key,), "expected a table of this part's fields. Correct it."))
    refuse(flaws, code=_MISSHAPEN)
    return sections


def _read(document: Document, shape: type[shapes.T], where: Callable[[Path], str]) -> shapes.T:
    read = shapes.read(_spelt_out(document), shape)
    if isinstance(read, Flaw):
        refuse([read], where, _MISSHAPEN)
    assert not isinstance(read, Flaw)
    return read


def _spelt_out(value: Any, key: str = "") -> Any:
    """A null is as good as nothing, and a board's item may be just its name."""
    if isinstance(value, dict):
        return {k: _spelt_out(each, k) for k, each in value.items() if each is not None}
    if isinstance(value, list):
        named = key == "items"
        return [{"name": v} if named and isinstance(v, str) else _spelt_out(v) for v in value]
    return value


def _inherited(path: Path) -> str:
    return f"{spell(path)} (as the type has it)"
