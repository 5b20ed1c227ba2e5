"""The insight panel."""

from bnstudio.gui.panels.base import Panel


class InsightPanel(Panel):
    def refresh(self) -> None:
        pass
