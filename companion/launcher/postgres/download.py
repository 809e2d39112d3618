"""Get PostgreSQL with pgvector from conda-forge."""

import asyncio
import os
import shutil
from pathlib import Path

from companion.launcher.cache import install_once, run_installer
from companion.launcher.errors import SetupError
from companion.launcher.progress import say

# Another major version cannot read the data, so this changes only together with a way to upgrade.
MAJOR_VERSION = "18"
PACKAGES = [f"postgresql={MAJOR_VERSION}", "pgvector>=0.8"]
ADVICE = "Check the network and the free disk space, then start again, or set DATABASE_URL to your own PostgreSQL."


def postgres_programs(cache_dir: Path) -> Path:
    return install_once(cache_dir / f"postgresql-{MAJOR_VERSION}", _install) / "bin"


def _install(prefix: Path) -> None:
    say(f"Downloading PostgreSQL {MAJOR_VERSION} with pgvector.")
    channel = os.environ.get("CONDA_CHANNEL") or "conda-forge"
    if tool := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        _install_with_tool(tool, prefix, channel)
    else:
        asyncio.run(install_with_rattler(prefix, channel, PACKAGES))


def _install_with_tool(tool: str, prefix: Path, channel: str) -> None:
    command = [tool, "create", "--yes", "--prefix", str(prefix), "--override-channels", "--channel", channel]
    # Copies, because links into the tool's own cache would keep that cache's permissions.
    if not run_installer([*command, "--copy", *PACKAGES]):
        raise SetupError(f"{Path(tool).name} could not get PostgreSQL. {ADVICE}")


async def install_with_rattler(prefix: Path, channel: str, packages: list[str]) -> None:
    import rattler
    from rattler import exceptions

    downloads = prefix.with_name("conda-packages")
    try:
        records = await rattler.solve(
            [channel],
            packages,
            gateway=rattler.Gateway(cache_dir=downloads, show_progress=True),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads)
    except (exceptions.GatewayError, exceptions.SolverError, exceptions.InstallerError) as error:
        cause = " ".join(str(error).split())[:200]
        raise SetupError(f"Could not download PostgreSQL ({cause}). {ADVICE}") from error
