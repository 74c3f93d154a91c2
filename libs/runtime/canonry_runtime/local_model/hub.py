"""A chat model's files, from Hugging Face."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils.tqdm import disable_progress_bars

from canonry_domain.problems import Invalid, Problem, Unavailable
from canonry_domain.text import one_line
from canonry_runtime.local_model.sources import Source, choose_files
from canonry_runtime.terminal import progress, say

ANSWER_SECONDS = 30


def download(source: Source, folder: Path) -> list[Path]:
    repository = source.place
    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        info = HfApi().model_info(repository, timeout=ANSWER_SECONDS)
        listed = [file.rfilename for file in info.siblings or ()]
        names = choose_files(listed, repository, source.variant)
        urls = [hf_hub_url(repository, name) for name in names]
        total = sum(get_hf_file_metadata(url, timeout=ANSWER_SECONDS).size or 0 for url in urls)
        say(f"Downloading {repository} ({total / 1e6:,.0f} MB) from Hugging Face.")
        with _watching(folder, total):
            return [Path(hf_hub_download(repository, name, local_dir=folder)) for name in names]
    except Problem:
        raise
    except Exception as error:  # The hub's client raises from three libraries.
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise Invalid(
                "model_not_found",
                f"Hugging Face does not give out {repository} (HTTP {error.response.status_code}). "
                "Check the name. For a gated model, accept its terms there and set HF_TOKEN.",
            ) from None
        raise Unavailable(
            "download_failed",
            f"Could not download {repository} from Hugging Face: {one_line(str(error))}\n"
            "Check the network and the free disk space, then start again.",
        ) from None


@contextmanager
def _watching(folder: Path, total: int) -> Iterator[None]:
    """Shows the bytes on disk, which counts what an earlier try left, however it was fetched."""
    finished = threading.Event()

    def watch() -> None:
        with progress() as report:
            last = False
            while not last:
                last = finished.wait(0.2)
                with suppress(FileNotFoundError):  # A finished file has just been renamed.
                    report(min(total, sum(p.stat().st_size for p in folder.rglob("*"))), total)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
