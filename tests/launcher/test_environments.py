import os
import subprocess
import sys
import zipfile

import pytest

from companion.launcher.bootstrap import python_environment
from companion.launcher.environments import use_environment
from companion.launcher.models import export_tools

# As `./run` does, it claims the environment and then becomes another program.
RUNNING_INSTANCE = """
import os, pathlib, sys
from companion.launcher.environments import use_environment
use_environment(pathlib.Path(sys.argv[1]), print)
os.execvp("cat", ["cat"])
"""


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """pip finds only a `greeting` and a `torch`. Both are on PYTHONPATH too, as an installed Companion's own are."""
    for name, version in (("greeting", "1"), ("torch", f"{export_tools.TORCH.partition('==')[2]}+cpu")):
        path = tmp_path / f"{name}-{version}-py3-none-any.whl"
        info = f"{name}-{version}.dist-info"
        with zipfile.ZipFile(path, "w") as wheel:
            wheel.writestr(f"{name}.py", "print('hello')")
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
            wheel.extractall(tmp_path / "site-packages")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site-packages"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))


def greeting_from(python):
    return subprocess.check_output([python, "-I", "-m", "greeting"], text=True)


def test_checkouts_share_an_environment_made_with_the_users_pip_settings(tmp_path, wheels):
    for checkout in ("first.txt", "second.txt"):
        (tmp_path / checkout).write_text("greeting==1\n")

    python = python_environment(tmp_path / "cache", tmp_path / "first.txt")

    assert greeting_from(python) == "hello\n"
    assert python_environment(tmp_path / "cache", tmp_path / "second.txt") == python


def test_the_export_tools_get_their_own_copy_of_a_package_that_the_product_has_too(tmp_path, wheels, monkeypatch):
    monkeypatch.setattr(export_tools, "REQUIREMENTS", tmp_path / "tools.txt")
    export_tools.REQUIREMENTS.write_text("greeting==1\n")

    assert greeting_from(export_tools.export_python(tmp_path / "cache")) == "hello\n"


def test_only_environments_that_nothing_runs_or_has_lately_started_are_removed(tmp_path):
    kept = {"python-current", "python-running", "python-recent", "export-tools-idle"}
    for name in (*kept, "python-idle"):
        (tmp_path / name).mkdir()
        (tmp_path / name / ".installed").touch()
    command = [sys.executable, "-c", RUNNING_INSTANCE, tmp_path / "python-running"]

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as instance:
        instance.stdin.write(b"started\n")
        assert instance.stdout.readline() == b"started\n"
        for name in (*kept, "python-idle"):
            (tmp_path / f"{name}.users").touch()
            os.utime(tmp_path / f"{name}.users", None if name == "python-recent" else (0, 0))
        use_environment(tmp_path / "python-current", print)
        assert {path.name for path in tmp_path.iterdir() if path.is_dir()} == kept

    use_environment(tmp_path / "python-current", print)
    assert not (tmp_path / "python-running").exists()
