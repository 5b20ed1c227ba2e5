"""How hot loops are compiled by numba, and where the machine code is kept between runs.

Compiled functions release the GIL and never allocate: their callers hand them every array. That spares them numba's
reference counting, which would cost more than the arithmetic on a small network.
"""

import gc
import os
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from bnstudio import progress

F = TypeVar("F", bound=Callable[..., Any])

COMPILING = "Compiling the engine, which happens only once"
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": {"reassoc", "contract"},  # sums may go into vector lanes, while infinities keep their meaning
}
# For a constant in a kernel, which would otherwise get a type, and so a compilation, of its own.
int64 = cast(Callable[[int], int], np.int64)
_kernels: list[object] = []
_numba: Any = numba  # its type hints lack some settings and options


def kernel(function: F) -> F:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    compiled = _numba.njit(**_OPTIONS)(function)
    # numba reads this setting once for each function; the user's own functions must not be affected.
    usual, folder = _numba.config.CACHE_DIR, _cache_folder(Path(function.__code__.co_filename).parent)
    _numba.config.CACHE_DIR = folder
    try:
        compiled.enable_caching()
    except RuntimeError:
        pass  # Nowhere to write, so each run compiles anew.
    finally:
        _numba.config.CACHE_DIR = usual
    _kernels.append(compiled)
    return cast(F, compiled)


def inner(function: F) -> F:
    """A short function that only compiled code calls. It is inlined, since passing an array takes seven arguments."""
    return cast(F, _numba.njit(inline="always", no_cpython_wrapper=True, **_OPTIONS)(function))


def subroutine(function: F) -> F:
    """A long function that only compiled code calls."""
    return cast(F, _numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


@cache
def _cache_folder(sources: Path) -> str:
    """Named after all the sources beside a kernel, since numba does not notice changes to the files that it calls."""
    checksum = zlib.crc32(b"".join(path.read_bytes() for path in [Path(__file__), *sorted(sources.glob("*.py"))]))
    if _numba.config.CACHE_DIR:
        base = Path(_numba.config.CACHE_DIR)
    elif os.access(sources, os.W_OK):
        base = sources / "__pycache__"
    else:
        import platformdirs

        base = platformdirs.user_cache_path("bnstudio")
    return str(base / f"kernels-{checksum:08x}")


class _WhileCompiling(event.Listener):
    """Tells the compiling thread's monitor why it has to wait, and spares the compiler the cycle collector's time."""

    _was_collecting = False  # numba compiles under one lock, and no kernel calls another

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] in _kernels:
            # Not `progress.report`: a cancelled compile would only have to start again.
            if on_progress := progress.current().on_progress:
                on_progress(COMPILING, None)
            self._was_collecting = gc.isenabled()
            gc.disable()

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"] in _kernels and self._was_collecting:
            self._was_collecting = False
            gc.enable()


event.register("numba:compile", _WhileCompiling())
