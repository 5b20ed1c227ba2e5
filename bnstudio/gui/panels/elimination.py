"""The elimination panel."""

from bnstudio.gui.panels.base import Panel


class EliminationPanel(Panel):
    def refresh(self) -> None:
        pass
