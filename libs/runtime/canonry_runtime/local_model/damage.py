"""Ollama crashes on weights that are not there, as in a clone made without Git LFS."""

import json
from pathlib import Path

from canonry_domain.problems import Invalid


def check_whole(file: Path) -> None:
    try:
        whole = _is_whole(file)
    except (ValueError, LookupError, TypeError, AttributeError):
        whole = False
    if not whole:
        raise Invalid(
            "invalid_model",
            f"{file} is damaged or incomplete. "
            "Download it again; in a Git clone, run `git lfs pull`.",
        )


def _is_whole(file: Path) -> bool:
    with file.open("rb") as stream:
        match file.suffix.lower():
            case ".gguf":
                return stream.read(4) == b"GGUF"
            case ".safetensors":
                header_bytes = int.from_bytes(stream.read(8), "little")
                data_bytes = file.stat().st_size - 8 - header_bytes
                if data_bytes < 0:
                    return False
                tensors = json.loads(stream.read(header_bytes))
                tensors.pop("__metadata__", None)
                return all(tensor["data_offsets"][1] <= data_bytes for tensor in tensors.values())
            case ".json":
                json.load(stream)
    return True
