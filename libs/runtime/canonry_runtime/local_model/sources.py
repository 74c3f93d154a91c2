"""What the NAME in `--local-model NAME` points at, and what Ollama will call it."""

import hashlib
import os
import re
from pathlib import Path
from typing import Literal

from msgspec import Struct

from canonry_domain.problems import Invalid
from canonry_runtime.places import absolute

PART = r"[A-Za-z0-9_][A-Za-z0-9_.-]*"
HUB = re.compile(rf"(?:(?:https://)?(?:hf|huggingface)\.co/)?({PART}/{PART})/?(?::({PART}))?")
LIBRARY = re.compile(
    rf"(?:(?:https://)?ollama\.com/(?:library/|({PART}/))?)?({PART})(?::({PART}))?"
)
BESIDE_WEIGHTS = re.compile(r".*\.json|tokenizer\.model|chat_template\.jinja")
EXAMPLES = (
    "Give a name from Ollama's library (llama3.1:8b), a Hugging Face repository (owner/name), "
    "or the path of a model's folder or GGUF file."
)


class Source(Struct, frozen=True):
    kind: Literal["library", "hub", "disk"]
    place: str
    model: str
    """The name in Ollama. Other weights get another name, so a model that is there is current."""
    variant: str | None = None
    """Part of the name of the GGUF file to take from a repository that has several."""


def parse(name: str) -> Source:
    name = name.strip()
    if name and name.isprintable():
        if os.path.exists(path := absolute(name)):  # noqa: PTH110 - Path's raises on a long name
            return _on_disk(path)
        if name.startswith(("/", ".", "~")):
            raise Invalid("model_not_found", f"There is no file or folder {path}. {EXAMPLES}")
        if found := LIBRARY.fullmatch(name):
            model = f"{found[1] or ''}{found[2]}:{found[3] or 'latest'}"
            return Source("library", model, model)
        if found := HUB.fullmatch(name):
            owner, repository = found[1].split("/")
            model = f"{_slug(owner).replace('.', '-')}/{_slug(repository)}:{found[2] or 'latest'}"
            return Source("hub", found[1], model, found[2])
    raise Invalid("invalid_model", f"{name!r} does not name a model. {EXAMPLES}")


def choose_files(names: list[str], place: str, variant: str | None = None) -> list[str]:
    """Those of a folder's or repository's files that make one model."""
    top = sorted(name for name in names if "/" not in name)
    weights = [name for name in top if re.fullmatch(r"model.*\.safetensors", name)]
    if weights and "config.json" in top and not variant:
        return weights + list(filter(BESIDE_WEIGHTS.fullmatch, top))
    files = [name for name in top if name.lower().endswith(".gguf") and "mmproj" not in name]
    if not files:
        raise Invalid(
            "invalid_model",
            f"{place} has no model that Ollama can load. "
            "It needs model*.safetensors with config.json, or a GGUF file.",
        )
    if len(files) == 1 and not variant:
        return files
    # Anchored at the end, since Q6_K is also the start of Q6_K_L.
    wanted = re.compile(rf"(.*[-_.])?{re.escape(variant or 'Q4_K_M')}\.gguf", re.IGNORECASE)
    if len(matches := list(filter(wanted.fullmatch, files))) == 1:
        return matches
    raise Invalid(
        "invalid_model",
        f"Choose one of the GGUF files in {place}, as owner/name:Q8_0 for a repository or by its "
        f"path for a folder: {', '.join(files)}.",
    )


def files_on_disk(path: Path) -> list[Path]:
    folder, entries = (path, list(path.iterdir())) if path.is_dir() else (path.parent, [path])
    return [folder / name for name in choose_files([entry.name for entry in entries], str(path))]


def _on_disk(path: Path) -> Source:
    try:
        state = [(file, file.stat().st_size, file.stat().st_mtime) for file in files_on_disk(path)]
    except OSError as error:
        raise Invalid("invalid_model", f"Cannot read {error.filename}: {error.strerror}.") from None
    version = hashlib.sha256(ascii(state).encode()).hexdigest()[:8]
    return Source("disk", str(path), f"{_slug(path.name.removesuffix('.gguf'))}:{version}")


def _slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", text).strip("-.")[:80] or "model"
