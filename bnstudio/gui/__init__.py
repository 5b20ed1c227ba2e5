"""The window. No other package imports Qt."""

import builtins

from bnstudio.gui.overrides import guard_overrides

guard_overrides()
# PySide reads the source of every module imported after it, to support a naming style that is not used here.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
