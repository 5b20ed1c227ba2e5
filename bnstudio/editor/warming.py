"""Loads the engine's kernels on a thread of their own. The first time ever, that means seconds of compiling."""

import gc
import threading

from bnstudio import progress
from bnstudio.model.network import Network
from bnstudio.model.node import Node

_HEAD_START = 0.4  # seconds for the first screen to have the GIL to itself, unless someone needs the engine sooner
_POLL = 0.05
_needed = threading.Event()
_thread: threading.Thread | None = None
_activity = "Loading the engine…"


def start() -> None:
    global _thread
    _thread = threading.Thread(target=_load, name="engine warm-up", daemon=True)
    _thread.start()


def is_under_way() -> bool:
    return _thread is not None and _thread.is_alive()


def wait() -> None:
    """For a worker: says what it is waiting for, and can be cancelled."""
    _needed.set()
    while _thread is not None and _thread.is_alive():
        progress.report(_activity)
        _thread.join(_POLL)


def _note(what: str, fraction: float | None) -> None:
    global _activity
    _activity = what


def _load() -> None:
    _needed.wait(_HEAD_START)
    from bnstudio.inference.engine import Engine

    cause = Node.chance("Cause", ["yes", "no"], table=[0.5, 0.5])
    effect = Node.chance("Effect", ["yes", "no"], ["Cause"], table=[[0.9, 0.1], [0.2, 0.8]])
    with progress.Monitor(_note):
        Engine(Network([cause, effect])).beliefs({"Effect": "yes"})
    gc.freeze()  # the collector need never walk the libraries' objects again
