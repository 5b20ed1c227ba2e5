"""Work for the workers, in modules that import polars and so must not be imported on the GUI thread."""

import importlib
from collections.abc import Callable
from typing import Any


def deferred(function: str, *args: Any) -> Callable[[], Any]:
    """A call of a function of the editor, named as "module.function", which is imported only when the call is made."""
    module, _, name = function.partition(".")
    return lambda: getattr(importlib.import_module(f"bnstudio.editor.{module}"), name)(*args)
