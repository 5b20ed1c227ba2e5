"""Recovery files: each window's unsaved work, kept where the next start finds it after a crash.

A window holds an operating-system lock on a file beside its recovery file. The system drops the lock when the process
ends, however it ends, so a recovery file whose lock is free has been abandoned.
"""

import contextlib
import json
import os
import sys
import threading
import uuid
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import platformdirs

from bnstudio import files
from bnstudio.errors import FileError
from bnstudio.formats import native
from bnstudio.model.network import Network

_SUFFIX = ".recovery"  # one line of JSON about the model, and then the model in the native format
_LONGEST_HEADER = 2**16
Stamp = tuple[int, int] | None  # when a file was last written and its size; None if there is no such file


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def state_folder() -> Path:
    """Where the program keeps what it remembers for this user. BNSTUDIO_STATE_DIR overrides it."""
    return Path(os.environ.get("BNSTUDIO_STATE_DIR") or platformdirs.user_state_dir("bnstudio", appauthor=False))


class RecoveryFile:
    """One window's file. Nothing is on disk until the first `write`. Any thread may call any method."""

    def __init__(self) -> None:
        self.path = state_folder() / "recovery" / f"{uuid.uuid4().hex}{_SUFFIX}"
        self._lock_file: BinaryIO | None = None
        self._closed = False
        self._turn = threading.Lock()

    def write(self, net: Network, original: Path | None = None, stamp: Stamp = None) -> None:
        """Raises `FileError` if it cannot, and the last version then stays whole."""
        header = {"original": str(original.absolute()) if original else None, "stamp": stamp, "name": net.name[:200]}
        data = json.dumps(header).encode() + b"\n" + native.dumps(net)
        with self._turn:
            if self._closed:
                return
            try:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock_file = self._lock_file or _locked(self.path)
                if not self.path.exists():
                    self.path.touch(mode=0o600)  # the atomic write keeps this mode
            except OSError as error:
                raise FileError(f"Cannot write a recovery file in {self.path.parent}: {error.strerror}.") from error
            files.write_bytes(self.path, data)

    def clear(self) -> None:
        """Call once the work is saved or given up."""
        with self._turn:
            if self._lock_file:
                with contextlib.suppress(OSError):
                    self.path.unlink()
                self._lock_file.close()
                self._lock_file = None
                _remove(self.path)

    def close(self) -> None:
        """Like `clear`, and a write that is still on its way does nothing."""
        self._closed = True
        self.clear()


@dataclass(frozen=True)
class Abandoned:
    """Unsaved work that a crash left behind. It stays on disk until `discard`."""

    path: Path
    original: Path | None  # None if the model had never been saved
    stamp: Stamp  # of the original when the work began; None unless Save would have written to it
    name: str
    written: datetime

    @property
    def title(self) -> str:
        return self.original.name if self.original else self.name or "Untitled"

    def load(self) -> Network:
        return native.loads(files.read_bytes(self.path).partition(b"\n")[2])

    def discard(self) -> None:
        _remove(self.path)


def abandoned() -> list[Abandoned]:
    """The recovery files that no running window owns, the newest first."""
    found = []
    for path in sorted((state_folder() / "recovery").glob(f"*{_SUFFIX}")):
        # A lock that cannot be had means a living owner.
        with contextlib.suppress(OSError):
            with _locked(path), path.open("rb") as stream:
                line, written = stream.readline(_LONGEST_HEADER), datetime.fromtimestamp(path.stat().st_mtime)
            if line:
                found.append(Abandoned(path, *_described(line), written))
            else:
                _remove(path)
    return sorted(found, key=lambda entry: entry.written, reverse=True)


def _described(line: bytes) -> tuple[Path | None, Stamp, str]:
    """A file with a damaged header is still offered, since the model after it may be whole."""
    try:
        header = json.loads(line)
        original, stamp = header["original"], header["stamp"]
        return Path(original) if original else None, tuple(stamp) if stamp else None, str(header["name"])
    except (ValueError, TypeError, KeyError):
        return None, None, ""


def _locked(path: Path) -> BinaryIO:
    """The lock file of a recovery file, locked until it is closed. Raises `OSError` if another holds it."""
    stream = path.with_suffix(".lock").open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        stream.close()
        raise
    return stream


def _remove(path: Path) -> None:
    """Also removes the lock file, and any draft that a crash cut short."""
    for leftover in path.parent.glob(f"*{path.stem}*"):
        with contextlib.suppress(OSError):
            leftover.unlink()
