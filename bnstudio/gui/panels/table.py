"""The table panel."""

from bnstudio.gui.panels.base import Panel


class TablePanel(Panel):
    def refresh(self) -> None:
        pass
