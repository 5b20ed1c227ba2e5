import subprocess
import sys
from pathlib import Path

import pytest

from bnstudio import FileError
from bnstudio.editor import recovery
from tests.networks import restaurant

WINDOW = """
from pathlib import Path
from bnstudio.editor.recovery import RecoveryFile
from tests.networks import restaurant
file = RecoveryFile()
file.write(restaurant(), Path("café.json"))
print(flush=True)
input()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BNSTUDIO_STATE_DIR", str(tmp_path))
    return tmp_path / "recovery"


def test_work_is_offered_only_once_its_process_is_killed(folder):
    root, pipe = Path(__file__).parents[2], subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", WINDOW], cwd=root, stdin=pipe, stdout=pipe) as window:
        window.stdout.readline()
        assert recovery.abandoned() == []
        window.kill()
    [found] = recovery.abandoned()
    assert (found.load(), found.original, found.title) == (restaurant(), root / "café.json", "café.json")
    found.discard()
    assert list(folder.iterdir()) == []


def test_a_window_of_this_process_is_alive_private_and_tidy(folder):
    file = recovery.RecoveryFile()
    file.write(restaurant())
    assert recovery.abandoned() == []
    if sys.platform != "win32":
        assert folder.stat().st_mode & 0o077 == file.path.stat().st_mode & 0o077 == 0
    file.close()
    file.write(restaurant())
    assert list(folder.iterdir()) == []


def test_a_damaged_file_is_listed_and_explains_itself(folder):
    folder.mkdir()
    (folder / "old.recovery").write_bytes(b"\xff\n{")
    with pytest.raises(FileError):
        recovery.abandoned()[0].load()


def test_a_folder_that_cannot_be_made_is_a_file_error(folder):
    folder.touch()
    with pytest.raises(FileError, match="recovery file"):
        recovery.RecoveryFile().write(restaurant())
