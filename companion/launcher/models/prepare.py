"""Gets the local models ready: downloaded and converted to int8 once, then found in the cache."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from companion.config import Config
from companion.launcher.cache import install_once
from companion.launcher.children import PROJECT_ROOT
from companion.launcher.errors import SetupError
from companion.launcher.models.download import fetch_model
from companion.launcher.models.export_tools import export_python
from companion.launcher.progress import say
from engine.embedder import embedder_folder
from engine.local_models import chat_model_folder, silence_telemetry
from engine.voice.whisper import speech_model_folder

SCRIPTS = Path(__file__).parent
OPENVINO_EXPORT = ["-I", "-m", "optimum.commands.optimum_cli", "export", "openvino", "--weight-format", "int8"]


def prepare_embedder(config: Config) -> Path:
    name, setting = config.embedding_model, "EMBEDDING_MODEL"

    def build(target: Path) -> None:
        source, python = fetch_model(name, setting), export_python(config.cache_dir)
        say(f"Converting {name} (once, about a minute).")
        convert(name, setting, python, "-I", SCRIPTS / "export_embedder.py", name, source, target)
        convert(name, setting, sys.executable, "-m", f"{__package__}.check_embedder", target)

    return build_once(embedder_folder(config.cache_dir, name), build)


def prepare_builtin(config: Config) -> Path:
    name, setting = config.llm_model, "LLM_MODEL"

    def build(target: Path) -> None:
        _export_to_openvino(config, name, setting, "text-generation-with-past", target)
        if not (target / "chat_template.jinja").exists():
            raise SetupError(f"{name} has no chat template. Set {setting} to a chat or instruct model.")

    return build_once(chat_model_folder(config.cache_dir, name), build)


def prepare_whisper(config: Config) -> Path:
    name, task = config.whisper_model, "automatic-speech-recognition-with-past"
    build = partial(_export_to_openvino, config, name, "WHISPER_MODEL", task)
    return build_once(speech_model_folder(config.cache_dir, name), build)


def _export_to_openvino(config: Config, name: str, setting: str, task: str, target: Path) -> None:
    source, python = fetch_model(name, setting), export_python(config.cache_dir)
    say(f"Converting {name} (once, up to a few minutes).")
    convert(name, setting, python, *OPENVINO_EXPORT, "--task", task, "--model", source, target)


def build_once(folder: Path, build: Callable[[Path], None]) -> Path:
    """The folder appears whole or not at all, however many processes want it and whenever one is killed."""

    def build_aside(folder: Path) -> None:
        draft = folder.with_name(f"{folder.name}.partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            build(draft)
            for file in filter(Path.is_file, draft.rglob("*")):
                file.chmod(0o644)  # onnx keeps its weights from other users, who may share the cache.
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    return install_once(folder, build_aside)


def convert(name: str, setting: str, *command: str | Path) -> None:
    """Run one step in a process of its own, which gives all of its memory back."""
    silence_telemetry()
    environment = os.environ | {"HF_HUB_OFFLINE": "1"}
    step = subprocess.run(command, cwd=PROJECT_ROOT, env=environment, capture_output=True, text=True, check=False)
    if step.returncode < 0:
        raise SetupError(
            f"Converting {name} was killed, most likely for lack of memory. "
            f"Close other programs, or set {setting} to a smaller model."
        )
    if step.returncode:
        cause = step.stderr.strip().rpartition("\n")[2][:300]
        raise SetupError(f"Could not convert {name} ({cause}). Check the free disk space, or change {setting}.")
