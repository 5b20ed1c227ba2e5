"""The table editor: a spreadsheet for a node's probabilities, outcomes or noisy-MAX parameters."""

from bnstudio.gui.panels.table.panel import TablePanel

__all__ = ["TablePanel"]
