"""The problems panel."""

from bnstudio.gui.panels.base import Panel


class ProblemsPanel(Panel):
    def refresh(self) -> None:
        pass
