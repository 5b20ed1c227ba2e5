"""The window's dealings with files. `Storage` makes sure that no step loses work."""

from bnstudio.gui.storage.lifecycle import Storage

__all__ = ["Storage"]
