"""The environment in which models are converted. It keeps torch, and the older libraries it needs, out of the app."""

import hashlib
import sys
from pathlib import Path

from companion.launcher.environments import pip_install, use_environment
from companion.launcher.errors import SetupError

REQUIREMENTS = Path(__file__).with_name("export-requirements.txt")
TORCH = "torch==2.13.0"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def export_python(cache_dir: Path) -> Path:
    """The environment's interpreter. It is built on first use."""
    digest = hashlib.sha256(f"{sys.version}{TORCH}{REQUIREMENTS.read_text()}".encode()).hexdigest()[:10]
    return use_environment(cache_dir / f"export-tools-{digest}", _add_tools)


def _add_tools(python: Path) -> None:
    if not (_add_torch(python) and pip_install(python, "--no-compile", "--requirement", REQUIREMENTS)):
        raise SetupError(
            "Could not install the tools that convert models (pip's reason is above). "
            "Check the connection and the free disk space, then start again."
        )


def _add_torch(python: Path) -> bool:
    if sys.platform != "linux":
        return pip_install(python, "--no-compile", TORCH)
    # The usual Linux build needs gigabytes of CUDA. A machine whose pip has a local copy of the CPU build may
    # not reach PyTorch's index at all, so that is asked second.
    sources = (["-qqq"], ["--index-url", TORCH_CPU_INDEX])
    return any(pip_install(python, "--no-compile", f"{TORCH}+cpu", *source) for source in sources)
