"""The Data panel: a table of cases, to fit the model to, predict, and validate on."""

from bnstudio.gui.panels.data.panel import DataPanel

__all__ = ["DataPanel"]
