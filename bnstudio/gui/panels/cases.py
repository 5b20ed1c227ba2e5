"""The cases panel."""

from bnstudio.gui.panels.base import Panel


class CasesPanel(Panel):
    def refresh(self) -> None:
        pass
