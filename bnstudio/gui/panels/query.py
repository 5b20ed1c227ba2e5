"""The query panel."""

from bnstudio.gui.panels.base import Panel


class QueryPanel(Panel):
    def refresh(self) -> None:
        pass
