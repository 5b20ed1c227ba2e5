"""The data panel."""

from bnstudio.gui.panels.base import Panel


class DataPanel(Panel):
    def refresh(self) -> None:
        pass
