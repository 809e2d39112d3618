"""Python environments in the cache, each named by what it holds. Standard library only, since `./run` needs one."""

import fcntl
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.launcher.cache import install_once, run_installer, uninstall, writing_to_cache
from companion.launcher.errors import SetupError
from companion.launcher.locks import try_lock
from companion.launcher.progress import say

# Someone who goes back and forth between two versions should not wait for an install each time.
KEPT_SECONDS = 7 * 24 * 60 * 60


def use_environment(folder: Path, add_packages: Callable[[Path], None]) -> Path:
    """The interpreter of the environment KIND-DIGEST, made on first use. Idle ones of that kind are removed."""
    _claim(folder)
    _remove_idle(folder.parent, kind=folder.name.rpartition("-")[0])
    python = folder / "bin" / "python"

    def install(folder: Path) -> None:
        say(f"Installing Python packages into {folder}.")
        if not run_installer([sys.executable, "-m", "venv", folder]):
            raise SetupError("Python could not make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
        add_packages(python)

    install_once(folder, install)
    return python


def pip_install(python: Path, *arguments: str | Path) -> bool:
    """Our lists are complete, so pip has nothing to resolve. -I hides packages on PYTHONPATH, which it would skip."""
    options = ["--disable-pip-version-check", "--no-user", "--no-deps"]
    return run_installer([python, "-I", "-m", "pip", "install", *options, *arguments])


def _claim(folder: Path) -> None:
    """A shared lock that lasts as long as this process, even through an exec. Its file's time is the last start."""
    with writing_to_cache(folder):
        try:
            claim = os.open(folder.with_suffix(".users"), os.O_RDONLY | os.O_CREAT, 0o644)
        except OSError:
            return  # A cache that may only be read is still of use.
    fcntl.flock(claim, fcntl.LOCK_SH)
    os.set_inheritable(claim, True)
    with suppress(OSError):
        os.utime(claim)


def _remove_idle(cache_dir: Path, kind: str) -> None:
    for claims in cache_dir.glob(f"{kind}-*.users"):
        folder = claims.with_suffix("")
        # The file stays, since another process may already be waiting for its lock.
        with suppress(OSError), claims.open() as lock:
            if folder.exists() and time.time() - claims.stat().st_mtime > KEPT_SECONDS and try_lock(lock):
                uninstall(folder)
                say(f"Removed {folder}, which is no longer used.")
