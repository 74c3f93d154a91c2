"""The parts of a request that a server may refuse, each with the ways of asking that are left."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from canonry_domain.context.chat import Samplers
from canonry_models.calls import ChatRequest

Fields = dict[str, Any]

SCHEMA = "json_schema"
TEMPERATURE_CAPS = (2, 1)
ALIASES = {"stop": ("stop_sequences",)}
PHRASES = {
    # Claude takes either one, and temperature is the one that people mean.
    "top_p": r"(temperature.{0,20}top.?p|top.?p.{0,20}temperature).{0,40}(both|together|only one)"
    r"|(both|only one of|either).{0,20}temperature.{0,20}top.?p",
    "frequency_penalty": "(?<!_)penalty is not enabled",
    "presence_penalty": "(?<!_)penalty is not enabled",
}


class Setting(Struct, frozen=True):
    """`name` and the keys of `ways` are stored and shown, as `ChatRequest.adjusted`."""

    name: str
    ways: dict[str | None, Fields]
    """What each adds to the body, from the best to the last resort. None is going without."""
    aliases: tuple[str, ...] = ()
    """Other names that an error may call it by."""
    phrases: str | None = None
    """A pattern for errors that refuse it without naming it."""

    def way(self, adjusted: Mapping[str, str | None]) -> str | None:
        if self.name in adjusted and adjusted[self.name] in self.ways:
            return adjusted[self.name]
        return next(iter(self.ways))


def optional(name: str, fields: Fields, *aliases: str, phrases: str | None = None) -> Setting:
    return Setting(name, {name: fields, None: {}}, aliases, phrases)


def samplers(
    given: Samplers, wire_names: Mapping[str, str], most_stops: int | None = None
) -> Iterator[Setting]:
    """Those that are set and that the server has a name for."""
    for name, value in msgspec.to_builtins(given).items():
        if name not in wire_names or value == ():
            continue
        wire = wire_names[name]
        ways: dict[str | None, Fields] = {name: {wire: value}}
        # A value out of range is no reason to lose the sampler in every later call.
        if name == "temperature":
            ways |= {
                f"temperature up to {cap}": {wire: min(value, cap)} for cap in TEMPERATURE_CAPS
            }
        if name == "stop" and most_stops:
            ways[f"the first {most_stops} stops"] = {wire: value[:most_stops]}
        yield Setting(name, ways | {None: {}}, (wire, *ALIASES.get(name, ())), PHRASES.get(name))


def extras(request: ChatRequest) -> Iterator[Setting]:
    return (optional(name, {name: value}) for name, value in request.extras.items())


def within(key: str, setting: Setting) -> Setting:
    """The setting, for a server that keeps it in an object under `key`."""
    ways = {way: {key: fields} if fields else {} for way, fields in setting.ways.items()}
    return msgspec.structs.replace(setting, ways=ways)


def schema_mode(strict: Fields, any_json: Fields | None, *aliases: str) -> Setting:
    """Below the first way, the schema is spelled out in the prompt."""
    ways: dict[str | None, Fields] = {SCHEMA: strict}
    if any_json:
        ways["json_object"] = any_json
    aliases = (*aliases, "json_object", "json mode", "schema", "grammar", "structured outputs?")
    return Setting(SCHEMA, ways | {None: {}}, aliases)
