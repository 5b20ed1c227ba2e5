"""The canvas with the panels beside and below it, at sizes that are remembered."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from bnstudio.gui import theme
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.tabs import PanelTabs, Place
from bnstudio.gui.session import Session
from bnstudio.gui.settings import settings
from bnstudio.model.network import Network

_SIDE_WIDTH = 390
_BOTTOM_HEIGHT = 200
_TALL_PANELS = {"elimination": 330, "data": 320, "cases": 240}  # the least height at which each is of use


def _side_width() -> int:
    return round(_SIDE_WIDTH * (1.25 if theme.large_text() else 1))


class PanelLayout(QSplitter):
    def __init__(self, session: Session, canvas: QWidget) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self.tabs: dict[Place, PanelTabs] = {"side": PanelTabs(session, "side"), "bottom": PanelTabs(session, "bottom")}
        self.stack = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self.tabs["side"].setMinimumWidth(340)
        self.tabs["bottom"].setMinimumSize(300, 120)
        for splitter, main, panels in (
            (self.stack, canvas, self.tabs["bottom"]),
            (self, self.stack, self.tabs["side"]),
        ):
            splitter.addWidget(main)
            splitter.addWidget(panels)
            splitter.setStretchFactor(0, 1)
            splitter.setStretchFactor(1, 0)
        self.setSizes([900, _side_width()])
        self.stack.setSizes([500, _BOTTOM_HEIGHT])
        self._restore()
        self._lent = 0  # the height that the canvas gave up for a tall panel
        self.stack.splitterMoved.connect(self._keep_height)
        self.tabs["bottom"].currentChanged.connect(self._make_room)
        session.panel_requested.connect(self.show_panel)
        session.document.changed.connect(self._follow)

    def show_panel(self, key: str) -> Panel:
        tabs = next(tabs for tabs in self.tabs.values() if key in tabs.pages)
        tabs.show()
        tabs.setCurrentWidget(tabs.pages[key])
        panel = tabs.pages[key].panel()
        panel.raise_marks()
        return panel

    def is_showing(self, *keys: str) -> bool:
        return any(page.isVisible() for tabs in self.tabs.values() for key, page in tabs.pages.items() if key in keys)

    def fit_text(self) -> None:
        """Give the side panels the width that the size of their text needs."""
        self.setSizes([sum(self.sizes()) - _side_width(), _side_width()])

    def remember(self) -> None:
        self._lend(0)
        store = settings()
        store.setValue("layout/across", self.saveState())
        store.setValue("layout/down", self.stack.saveState())
        for place, tabs in self.tabs.items():
            store.setValue(f"layout/{place}_hidden", tabs.isHidden())
            store.setValue(f"layout/{place}_tab", list(tabs.pages)[tabs.currentIndex()])

    def _restore(self) -> None:
        store = settings()
        for splitter, key in ((self, "layout/across"), (self.stack, "layout/down")):
            if state := store.value(key):
                splitter.restoreState(state)
        for place, tabs in self.tabs.items():
            if store.value(f"layout/{place}_hidden", False, bool):
                tabs.hide()
            if page := tabs.pages.get(str(store.value(f"layout/{place}_tab"))):
                tabs.setCurrentWidget(page)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self._make_room)  # once it has its size

    def _follow(self, old: Network, new: Network) -> None:
        """Drawing a first node brings the editors forward, whichever panels were left open."""
        if not old.nodes and len(new.nodes) == 1 and self.stack.widget(0) is self.focusWidget():
            for tabs in self.tabs.values():
                tabs.setCurrentIndex(0)

    def _make_room(self) -> None:
        key = list(self.tabs["bottom"].pages)[self.tabs["bottom"].currentIndex()]
        above, below = self.stack.sizes()
        self._lend(max(min(_TALL_PANELS.get(key, 0), (above + below) // 2) - (below - self._lent), 0))

    def _lend(self, height: int) -> None:
        above, below = self.stack.sizes()
        if below and (more := height - self._lent):  # a hidden panel has no height to change
            self.stack.setSizes([above - more, below + more])
            self._lent = height

    def _keep_height(self) -> None:
        self._lent = 0
