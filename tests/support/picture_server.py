"""A scripted server that answers as each of the four picture services does, by the path asked.

`script` holds what the next requests for a picture get: bytes to send as the picture, a `Hold`
before a sound one, or a `Raw` answer.
"""

import json
import threading
from base64 import b64decode, b64encode
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.cards import plain_png
from tests.support.model_server import Hold
from tests.support.waiting import wait_until

PICTURE = plain_png((96, 64), "tomato")
MODEL = "gpt-image-test"
PREFIXES = {"openrouter": "/api/v1", "venice": "/api/v1", "openai": "/v1", "automatic1111": ""}
_VENICES = {
    "pricing": {"generation": {"usd": 0.01, "diem": 0.01}},
    "constraints": {"promptCharacterLimit": 1500},
}
_OPENROUTERS = {"input_references": {"type": "range", "min": 0, "max": 4}}
_GETS = {
    "/api/v1/images/models": {"data": [{"id": MODEL, "supported_parameters": _OPENROUTERS}]},
    "/api/v1/models?type=image": {"data": [{"id": MODEL, "model_spec": _VENICES}]},
    "/v1/models": {"data": [{"id": MODEL}, {"id": "a-chat-model"}]},
    "/sdapi/v1/sd-models": [{"title": MODEL, "model_name": "test"}],
    "/sdapi/v1/progress?skip_current_image=true": {"progress": 0.4, "eta_relative": 3.0},
}
_OPENAIS = {"input_tokens": 50, "output_tokens": 4000}
_ANSWERS = {
    "/api/v1/images": lambda image: {
        "data": [{"b64_json": image}],
        "usage": {"prompt_tokens": 50, "completion_tokens": 4000, "cost": 0.04},
    },
    "/api/v1/image/generate": lambda image: {"id": "1", "images": [image]},
    "/v1/images/generations": lambda image: {"data": [{"b64_json": image}], "usage": _OPENAIS},
    "/v1/images/edits": lambda image: {"data": [{"b64_json": image}], "usage": _OPENAIS},
    "/sdapi/v1/txt2img": lambda image: {"images": [image], "info": "{}"},
}


@dataclass
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    path: str
    authorization: str | None
    fields: dict
    references: list[bytes]


class PictureServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.asked, self.fetched, self.holds = deque(), [], [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        for hold in self.holds:
            hold.release()
        self.shutdown()
        self.server_close()

    def connect(self, api, kind="openai", *, to=None, **service):
        """As the server's route, or as that of the story `to`."""
        base_url = self.url + PREFIXES[kind]
        added = api.post("/picture-services", name=kind, kind=kind, base_url=base_url, **service)
        (to or api).put("/routes/picture", service_id=added["id"], model=MODEL)
        return added


def ended(story, picture):
    """The picture, once it is done or has failed."""

    def read():
        found = story.get(f"/pictures/{picture['id']}")
        return found if found["state"] in ("done", "failed") else None

    return wait_until(read)


def draw(story, message, **body):
    return ended(story, story.on(message, "pictures", **body))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetched.append(self.path)
        known = _GETS | {"/files/made.png": PICTURE}
        self._send(Raw(200, known[self.path]) if self.path in known else Raw(404, {"detail": "No"}))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path not in _ANSWERS:
            self._send(Raw(404, {"detail": "Not Found"}))
            return
        self.server.asked.append(Asked(self.path, self.headers["Authorization"], *self._read(body)))
        step = self.server.script.popleft() if self.server.script else PICTURE
        if isinstance(step, Hold):
            self.server.holds.append(step)
            step.reached.set()
            step.released.wait()
            step = PICTURE
        if isinstance(step, bytes):
            step = Raw(200, _ANSWERS[self.path](b64encode(step).decode()))
        self._send(step)

    def _read(self, body):
        if self.path != "/v1/images/edits":
            fields = json.loads(body)
            links = [each["image_url"]["url"] for each in fields.get("input_references", [])]
            return fields, [b64decode(each.partition("image/webp;base64,")[2]) for each in links]
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = [
            (part.get_param("name", header="content-disposition"), part.get_payload(decode=True))
            for part in message_from_bytes(head + body, policy=policy.HTTP).iter_parts()
        ]
        fields = {name: data.decode() for name, data in parts if name != "image[]"}
        return fields, [data for name, data in parts if name == "image[]"]

    def _send(self, raw):
        body = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in {"Content-Length": len(body), **raw.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
