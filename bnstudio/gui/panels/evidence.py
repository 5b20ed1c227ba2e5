"""The evidence panel."""

from bnstudio.gui.panels.base import Panel


class EvidencePanel(Panel):
    def refresh(self) -> None:
        pass
