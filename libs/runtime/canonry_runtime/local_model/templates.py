"""Chat templates for imported models whose own template Ollama does not recognise.

Ollama knows a template by its likeness to a few short ones, so one that has grown to cover tools
goes unknown, and the model would get bare text with no roles and no end of turn.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Template(NamedTuple):
    text: str
    stops: tuple[str, ...]


BY_TURN_MARK = {
    "<|im_start|>": Template(
        "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n"
        "{{ end }}<|im_start|>assistant\n",
        ("<|im_start|>", "<|im_end|>"),
    ),
    "<|start_header_id|>": Template(
        "{{- range .Messages }}<|start_header_id|>{{ .Role }}<|end_header_id|>\n\n"
        "{{ .Content }}<|eot_id|>{{ end }}<|start_header_id|>assistant<|end_header_id|>\n\n",
        ("<|start_header_id|>", "<|eot_id|>"),
    ),
}
HEADER_BYTES = 32 * 1024 * 1024
"""A GGUF file has its template, and the vocabulary before it, ahead of the weights."""


def can_chat(shown: dict[str, Any]) -> bool:
    """`shown` is Ollama's description of a model. A renderer is a template built into Ollama."""
    template = shown.get("template", "")
    has_roles = ".Messages" in template or ".System" in template
    return has_roles or "\nRENDERER " in shown.get("modelfile", "")


def find_template(files: Iterable[Path]) -> Template | None:
    """Looks in the model's own template only: a vocabulary often holds marks that it never uses."""
    for file in files:
        own = _own_template(file)
        for mark, template in BY_TURN_MARK.items():
            if mark.encode() in own:
                return template
    return None


def _own_template(file: Path) -> bytes:
    if file.name == "chat_template.jinja":
        return file.read_bytes()
    if file.name == "tokenizer_config.json":
        return str(json.loads(file.read_bytes()).get("chat_template")).encode()
    if file.suffix.lower() == ".gguf":
        with file.open("rb") as stream:
            entry = stream.read(HEADER_BYTES).partition(b"tokenizer.chat_template")[2]
        # After the key come a 4-byte type and an 8-byte length.
        return entry[12 : 12 + int.from_bytes(entry[4:12], "little")]
    return b""
