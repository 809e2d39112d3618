"""`./run`: make the Python environment, then hand over to it. Standard library only."""

import hashlib
import os
import re
import sys
from pathlib import Path

from companion.launcher.cache import cache_folder
from companion.launcher.children import PROJECT_ROOT, child_environment
from companion.launcher.environments import pip_install, use_environment
from companion.launcher.errors import SetupError
from companion.launcher.exits import plain_exits


def main() -> None:
    with plain_exits():
        use_checkout_env_file()
        python = python_environment(cache_folder(chosen_cache()), PROJECT_ROOT / "requirements.txt")
    os.execve(python, [str(python), "-P", "-m", "companion.launcher", *sys.argv[1:]], child_environment())


def use_checkout_env_file() -> None:
    """A checkout reaches the same instance from whichever folder it is started."""
    os.environ.setdefault("ENV_FILE", str(PROJECT_ROOT / ".env"))


def python_environment(cache_dir: Path, requirements: Path) -> Path:
    """Named by what it holds, so that every checkout of the same version shares it."""
    recipe = requirements.read_bytes() + f"{sys.version} {sys.base_prefix}".encode()

    def add_packages(python: Path) -> None:
        if not pip_install(python, "--requirement", requirements):
            raise SetupError(
                "pip could not install the packages. Check the network and the free disk space, then start again."
            )

    return use_environment(cache_dir / f"python-{hashlib.sha256(recipe).hexdigest()[:12]}", add_packages)


def chosen_cache() -> str | None:
    """The one setting that is needed before python-dotenv is there to read the file."""
    if chosen := os.environ.get("CACHE_DIR"):
        return chosen
    try:
        text = Path(os.environ["ENV_FILE"]).read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return None
    found = re.findall(r"""^[ \t]*(?:export +)?CACHE_DIR *= *(["']?)(.*?)\1(?: +#.*)?\s*$""", text, re.MULTILINE)
    return found[-1][1] if found else None
