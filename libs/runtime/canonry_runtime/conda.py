"""The one call to conda-forge. Imported only when there is something to install."""

from collections.abc import Sequence
from pathlib import Path

from rattler import Client, Gateway, RepoDataRecord, VirtualPackage, install, solve
from rattler.install import InstallerReporter

from canonry_domain.problems import Unavailable
from canonry_domain.text import one_line
from canonry_runtime.terminal import Report, progress, say


async def install_specs(specs: Sequence[str], prefix: Path, downloads: Path) -> None:
    wanted = ", ".join(spec.split()[0] for spec in specs)
    say(f"Downloading {wanted} from conda-forge into {prefix.parent}. This happens once.")
    client = Client.default_client()
    try:
        with progress() as report:
            records = await solve(
                ["conda-forge"],
                specs,
                gateway=Gateway(downloads / "index", client=client),
                virtual_packages=VirtualPackage.detect(),
            )
            await install(
                records,
                prefix,
                cache_dir=downloads / "packages",
                client=client,
                reporter=_Downloads(records, report),  # type: ignore[abstract]
            )
    except Exception as error:  # Rattler's errors have no base class of their own.
        raise Unavailable(
            "download_failed",
            f"Could not install {wanted} from conda-forge: {one_line(str(error))}\n"
            "Check the network and the free disk space, then start again.",
        ) from None


class _Downloads(InstallerReporter):
    """Adds the packages' progress up. Each `int` returned comes back to name its package."""

    def __init__(self, records: Sequence[RepoDataRecord], report: Report) -> None:
        self._sizes = {record.name.normalized: record.size or 0 for record in records}
        self._names = list(self._sizes)
        self._done = [0] * len(self._names)
        self._report = report

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return self._names.index(package_name)

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._done[download_idx] = progress
        self._report(sum(self._done), sum(self._sizes.values()))

    def on_populate_cache_complete(self, cache_entry: int) -> None:
        self.on_download_progress(cache_entry, self._sizes[self._names[cache_entry]], None)
