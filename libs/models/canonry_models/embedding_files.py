"""An embedding model's files: a folder of the user's, or a download from Hugging Face."""

import functools
import re
from pathlib import Path

from filelock import FileLock

from canonry_domain.problems import Problem
from canonry_domain.text import clean, one_line

TOKENIZER = "tokenizer.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
WEIGHTS = "onnx/model.onnx"
REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
CAUSE_CHARS = 200
SETTING = "CANONRY_EMBEDDING_MODEL"


def is_downloaded(model: str, cache_dir: Path) -> bool:
    try:
        return _is_whole(_folder_of(model, cache_dir))
    except (OSError, Problem):
        return False


def download(model: str, cache_dir: Path, *, progress: bool = False) -> Path:
    """The folder with the model's files. The network is used only if they are not there yet."""
    try:
        folder = _folder_of(model, cache_dir)
        if not _is_whole(folder):
            cache_dir.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not _is_whole(folder):  # Another process may have held the lock to fetch it.
                    _fetch(model, folder, progress)
    except OSError as error:
        raise unavailable(
            model,
            f"cannot be read or stored ({describe(error)})",
            "Check the folder's permissions and free space, or move it with CANONRY_CACHE",
        ) from None
    return folder


def weights_in(folder: Path) -> Path:
    """Repositories keep the weights under onnx/; an export of one's own has them at the top."""
    return folder / WEIGHTS if (folder / WEIGHTS).is_file() else folder / Path(WEIGHTS).name


def unavailable(model: str, fault: str, advice: str) -> Problem:
    return Problem(
        "embedding_unavailable", f'The embedding model "{clean(model)}" {fault}. {advice}.'
    )


def describe(error: Exception) -> str:
    return one_line(clean(str(error)))[:CAUSE_CHARS] or type(error).__name__


def _is_whole(folder: Path) -> bool:
    return (folder / TOKENIZER).is_file() and weights_in(folder).is_file()


def _folder_of(model: str, cache_dir: Path) -> Path:
    own = Path.home() / model[2:] if model.startswith("~/") else Path(model)
    if _is_whole(own):
        return own
    if REPOSITORY.fullmatch(model):
        return cache_dir / model.replace("/", "--")
    raise unavailable(
        model,
        f"is not a folder that holds {TOKENIZER} and {WEIGHTS}",
        f"Set {SETTING} to such a folder, or to a Hugging Face name like Xenova/all-MiniLM-L6-v2",
    )


def _fetch(model: str, folder: Path, progress: bool) -> None:
    # Imported late, so that a warm start does not pay for it in time and memory.
    import huggingface_hub as hub
    from huggingface_hub import constants, errors
    from huggingface_hub.utils.tqdm import tqdm

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        # A download retries an unreachable hub for minutes. This call asks once.
        found = hub.get_hf_file_metadata(
            hub.hf_hub_url(model, WEIGHTS), timeout=constants.HF_HUB_ETAG_TIMEOUT
        )
        # Each file appears whole or not at all, so with the weights last the folder does too.
        for name in (TOKENIZER_CONFIG, TOKENIZER, WEIGHTS):
            hub.hf_hub_download(
                model,
                name,
                revision=found.commit_hash,
                local_dir=folder,
                tqdm_class=functools.partial(  # type: ignore[call-overload]
                    tqdm, disable=not (progress and name == WEIGHTS)
                ),
            )
    except Exception as error:  # The hub lets through the errors of every library beneath it.
        refused = isinstance(error, errors.HfHubHTTPError) and error.response.status_code
        if refused in (401, 403, 404):
            raise unavailable(
                model,
                f"was refused by Hugging Face (status {refused})",
                f"Check that {SETTING} names a public repository with {TOKENIZER} and {WEIGHTS}",
            ) from None
        if isinstance(error, OSError) and error.errno:
            raise
        raise unavailable(
            model,
            f"could not be downloaded ({describe(error)})",
            f"Check that huggingface.co can be reached, or copy the model here and set {SETTING} "
            "to its folder",
        ) from None
