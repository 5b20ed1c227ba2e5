"""The ball panel."""

from bnstudio.gui.panels.base import Panel


class BallPanel(Panel):
    def refresh(self) -> None:
        pass
