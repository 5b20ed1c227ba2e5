"""The inspector panel."""

from bnstudio.gui.panels.base import Panel


class InspectorPanel(Panel):
    def refresh(self) -> None:
        pass
