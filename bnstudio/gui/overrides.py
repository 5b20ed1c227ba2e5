"""Keeps an exception in a Python override of a Qt method, such as `paintEvent`, from crashing the process.

Python 3.11 makes the object of an IndexError, say, only once something catches it. PySide (6.10 to 6.12 at least)
reads that object without checking, and segfaults. Catching the exception and raising it again makes the object.
"""

import functools
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject


def guard_overrides() -> None:
    """Covers every subclass of QObject that is defined afterwards."""
    if sys.version_info < (3, 12):
        QObject.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment, method-assign]


def _guard_class(cls: type) -> None:
    qt_class = next(base for base in cls.__mro__ if base.__module__.startswith("PySide6"))
    for name, method in list(vars(cls).items()):
        if isinstance(method, FunctionType) and not name.startswith("_") and hasattr(qt_class, name):
            setattr(cls, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except BaseException:
            raise

    return call
