"""The body of a chat call, and what to change in it when a server refuses a part."""

import json
import re

from msgspec.structs import replace

from canonry_models import prompts
from canonry_models.calls import ChatRequest, Server
from canonry_models.dialects import DIALECTS
from canonry_models.errors import ServerError
from canonry_models.settings import Fields, Setting

UNKNOWN = re.compile(
    r"un(known|recogni[sz]ed|supported|expected) (request |keyword )?"
    r"(param|field|name|arg|key|propert)|extra (inputs|fields)"
)
COMPLAINT = re.compile(
    rf"{UNKNOWN.pattern}|unsupported|invalid|deprecated|incompatible|unavailable|must|should|cannot"
    r"|(not|n't|no longer) (\w+ ){0,2}(support|permit|allow|accept|enabled|available|implement)"
    r"|too (many|long|large|big|high|low|small|complex)|range|maximum|at most|expected|failed to"
    r"|(may|can) only"
)
# What follows these is what the server would take, or the request itself.
BESIDE_THE_POINT = re.compile(
    r"\b(supported|allowed|valid|accepted) (param|field|arg|option)\w*( are|:)|expected one of"
    r"|did you mean|\b\w+=\S+,? \w+="
)
ECHOED_FIELD = re.compile(r"""\w+\\?["']\s*:\s*(?=[-\d\[{"'\\]|true|false)""")
ECHO_CHARS = 24
SHORTEST_ECHO_CHARS = 10


def body_of(server: Server, request: ChatRequest) -> Fields:
    dialect, shaped = DIALECTS[server.kind], replace(request, messages=prompts.shaped(request))
    body: Fields = {}
    for setting in dialect.settings(server, shaped):
        body = _merged(body, setting.ways[setting.way(request.adjusted)])
    return _merged(body, dialect.chat_body(shaped))


def give_way(server: Server, request: ChatRequest, error: ServerError) -> ChatRequest | None:
    """The request with the one setting that the error blames a step further down, if there is one.

    An error may mention settings that it has nothing against, so only the first is changed.
    """
    said, sent = _own_words(error, request), body_of(server, request)
    settings = [*DIALECTS[server.kind].settings(server, request), *prompts.SHAPES]
    blamed = [(each, None) for each in settings if each.phrases and re.search(each.phrases, said)]
    named = [(each, found) for each in settings if (found := _named(each, said, error.status))]
    for setting, name in (*blamed, *sorted(named, key=lambda pair: pair[1].start())):
        ways = list(setting.ways)
        for way in ways[ways.index(setting.way(request.adjusted)) + 1 :]:
            if name and UNKNOWN.search(said) and _holds(setting.ways[way], name[0]):
                continue  # Another value will not help a field that the server does not know.
            changed = replace(request, adjusted={**request.adjusted, setting.name: way})
            if body_of(server, changed) != sent:
                return changed
    return None


def _own_words(error: ServerError, request: ChatRequest) -> str:
    """The error without what it repeats of the request: a story may well say "stop" or "seed"."""
    said = error.message
    for message in request.messages:
        start = message.content.strip().partition("\n")[0][:ECHO_CHARS]
        if len(start) >= SHORTEST_ECHO_CHARS:
            said = said.partition(start)[0]
    said = BESIDE_THE_POINT.split(said.lower())[0]
    return ECHOED_FIELD.sub("", said)


def _named(setting: Setting, said: str, status: int) -> re.Match[str] | None:
    if not COMPLAINT.search(said):
        return None
    # Gemini is sent topK, and complains of top_k.
    names = "|".join((re.escape(setting.name), *setting.aliases)).replace("_", "_?").lower()
    if status >= 500:  # A crash is told in prose, in which "stop" is only a word.
        return re.search(rf"""(?<=["'`])({names})(?=["'`])""", said)
    return re.search(rf"(?<![\w-])({names})(?![\w-])", said)  # Not a part of a model's name.


def _holds(fields: Fields, name: str) -> bool:
    return f'"{name}":' in json.dumps(fields).lower()


def _merged(body: Fields, fields: Fields) -> Fields:
    merged = dict(body)
    for key, value in fields.items():
        nested = isinstance(value, dict) and isinstance(body.get(key), dict)
        merged[key] = _merged(body[key], value) if nested else value
    return merged
