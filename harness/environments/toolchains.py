"""Installing packages from conda-forge, with micromamba."""

import subprocess
from pathlib import Path

from harness.environments.cache import cache_folder, cache_key, locked
from harness.environments.errors import BuildError, retry_downloads
from harness.environments.indexes import micromamba_variables
from harness.formatting import listed
from harness.temporary import remove_tree


def toolchain_folder(packages: list[str]) -> Path:
    return cache_folder("toolchains") / cache_key(sorted(packages))


def install_toolchain(packages: list[str]) -> Path | None:
    """The folder with the packages from conda-forge, if the task has any. Tasks with the same ones share it."""
    if not packages:
        return None
    folder = toolchain_folder(packages)
    # Its programs record their own paths, so it cannot be filled elsewhere and moved. A marker shows that it is whole.
    with locked(folder.name):
        if not (folder / ".complete").exists():
            try:
                retry_downloads(lambda: _run_micromamba(folder, packages))
            except BaseException:
                remove_tree(folder)
                raise
            (folder / ".complete").touch()
    return folder


def _run_micromamba(folder: Path, packages: list[str]) -> None:
    remove_tree(folder)
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", str(folder)]
    with locked("micromamba"):  # two at once fight over its package index
        done = subprocess.run(
            ["micromamba", "create", *options, "--root-prefix", str(cache_folder("toolchains") / "mamba"), *packages],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            env=micromamba_variables(),
        )
    if done.returncode:
        output = (done.stdout + done.stderr).decode(errors="replace")
        raise BuildError(f"micromamba could not install {listed(packages)}. Check [environment].", output)
