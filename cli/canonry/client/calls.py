"""A request as a method states it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote
from uuid import uuid4

import httpx
from msgspec import to_builtins

from canonry.client.errors import InvalidRequest

EVENT_STREAM = "text/event-stream"


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    params: Mapping[str, Any] = field(default_factory=dict)
    body: object = None
    files: Mapping[str, Any] | None = None
    key: str | None = None
    repeatable: bool = False
    """Whether the server would do its work only once, were it to arrive twice."""
    streams: bool = False
    last_event_id: str = ""

    def as_request(self, url: str) -> dict[str, Any]:
        """For httpx."""
        headers = {
            "Content-Type": self.body is not None and "application/json",
            "Accept": self.streams and EVENT_STREAM,
            "Idempotency-Key": self.key and quote(self.key),
            "Last-Event-ID": self.last_event_id,
        }
        # httpx would put `params` in place of a query that is written in the path.
        route, _, query = self.path.partition("?")
        return {
            "method": self.method,
            "url": f"{url}/api/v1{route}",
            "params": httpx.QueryParams(query).merge(given(self.params)),
            "content": None if self.body is None else json.dumps(to_builtins(self.body)),
            "files": self.files,
            "headers": {name: value for name, value in headers.items() if value},
        }


def get(path: str, **params: object) -> Call:
    return Call("GET", path, params, repeatable=True)


def post(path: str, idempotency_key: str | None = None, **body: object) -> Call:
    """Only for a route that writes nothing or honours the key, since this is sent again."""
    return Call("POST", path, body=given(body), key=idempotency_key or new_key(), repeatable=True)


def new_key() -> str:
    return str(uuid4())


def given(fields: Mapping[str, object]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def path(template: str, *ids: str) -> str:
    """No id can lead to another route. The server reads even an escaped slash as a slash."""
    if not template.startswith("/") or template.count("{}") != len(ids):
        raise InvalidRequest(
            "invalid_path", f"The path {template!r} must begin with / and have a {{}} for each id."
        )
    first, *rest = template.split("{}")
    for each in ids:
        if not isinstance(each, str):
            raise TypeError(f"An id is a str, and not a {type(each).__name__}.")
        if "/" in each or not each.strip().strip("."):
            raise InvalidRequest("invalid_id", f"{each!r} is no id. Take one from a list.")
    return first + "".join(
        quote(each, safe="") + text for each, text in zip(ids, rest, strict=True)
    )


def in_story(story_id: str, template: str = "", *ids: str) -> str:
    return path("/stories/{}" + template, story_id, *ids)
