import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's networks and files, which the project does not hold."""
    folder = Path(os.environ.get("BNSTUDIO_CORPUS", Path(__file__).parents[2] / "shared"))
    if not (folder / "networks").is_dir():
        pytest.skip("The corpus of other people's files is absent; BNSTUDIO_CORPUS names its folder.")
    return folder


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process: `cli("query", path).stdout`, `.stderr` and `.returncode`."""
    from bnstudio.cli.main import main

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return subprocess.CompletedProcess(args, stop.value.code, *capsys.readouterr())

    return run
