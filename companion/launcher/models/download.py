"""Fetches the files of a model that converting it needs."""

from pathlib import Path, PurePosixPath

from companion.launcher.errors import SetupError, first_line
from engine.local_models import silence_telemetry

SMALL_FILES = {".json", ".txt", ".model", ".jinja"}
OTHER_FORMATS = {"onnx", "openvino", "coreml", "original", "runs"}


def fetch_model(name: str, setting: str) -> Path:
    """The folder of a model, given as a folder or by its name on Hugging Face."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve()
    silence_telemetry()
    import httpx2
    from huggingface_hub import list_repo_files, logging, snapshot_download
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    logging.set_verbosity_error()  # It warns of every retry, and the last failure is reported below.
    check_name = f"Set {setting} to a folder, or to the name of a model on Hugging Face (a gated one needs HF_TOKEN)."
    try:
        return Path(snapshot_download(name, allow_patterns=needed_files(list_repo_files(name))))
    except HFValidationError as error:
        raise SetupError(f"There is no model at {name!r}. {check_name}") from error
    except HfHubHTTPError as error:
        status = error.response.status_code
        fix = check_name if status in {401, 403, 404} else "Try again in a few minutes."
        raise SetupError(f"Could not download {name}: the server answered {status}. {fix}") from error
    except (httpx2.HTTPError, OSError) as error:
        cause = first_line(error) or type(error).__name__
        raise SetupError(
            f"Could not download {name} ({cause}). Check the connection and the free disk space, then start again."
        ) from error


def needed_files(names: list[str]) -> list[str]:
    """Settings, vocabularies and one copy of the weights: a repository often holds them in many formats."""
    paths = [path for path in map(PurePosixPath, names) if path.parts[0] not in OTHER_FORMATS]
    have_safetensors = {path.parent for path in paths if path.suffix == ".safetensors"}
    return [
        str(path)
        for path in paths
        if path.suffix in SMALL_FILES
        or path.match("model*.safetensors")
        or (path.match("pytorch_model*.bin") and path.parent not in have_safetensors)
    ]
