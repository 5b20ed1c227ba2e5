"""The main window: puts the parts together."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from bnstudio.gui.actions import analyse, data, edit, evidence, file, network, view
from bnstudio.gui.actions import help as help_menu
from bnstudio.gui.actions.base import Workspace
from bnstudio.gui.actions.binding import Binder
from bnstudio.gui.actions.context import CanvasMenus, make_toolbar
from bnstudio.gui.canvas.assembly import make_canvas
from bnstudio.gui.panels.layout import PanelLayout
from bnstudio.gui.session import Session
from bnstudio.gui.settings import settings
from bnstudio.gui.status import StatusBar
from bnstudio.gui.storage import Storage
from bnstudio.gui.welcome import Welcome

MENUS = tuple(module.MENU for module in (file, edit, view, network, evidence, analyse, data, help_menu))
_FRAME = QSize(6, 36)  # room for the title bar on a small screen
_open_windows: list["MainWindow"] = []  # Qt does not own a window, so something must


def open_window() -> "MainWindow":
    window = MainWindow()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _open_windows.remove(window))
    _open_windows.append(window)
    window.show()
    return window


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.canvas = make_canvas(session)
        self.panels = PanelLayout(session, self.canvas)
        self.storage = Storage(self, session)
        self.workspace = Workspace(
            self, session, self.canvas, self.panels, self.storage, lambda: open_window().workspace
        )
        CanvasMenus(Binder(self.workspace, MENUS))
        self.toolbar = make_toolbar(self.workspace)
        self.addToolBar(self.toolbar)
        self.setStatusBar(StatusBar(session, self.canvas.camera))
        self.welcome = Welcome(self.storage)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.panels)
        self.setCentralWidget(self.pages)
        self.setAcceptDrops(True)
        # Nodes that were copied in another window can be pasted straight into a new one.
        paste = QShortcut(QKeySequence.StandardKey.Paste, self.welcome)
        paste.activated.connect(self.workspace.actions["paste"].trigger)
        self.toolbar.hide()
        self.statusBar().hide()

        for signal in (session.document.changed, session.noticed, session.panel_requested, self.canvas.mode_changed):
            signal.connect(self._leave_welcome)
        session.document.opened.connect(self.canvas.setFocus)
        session.window_requested.connect(lambda net: open_window().session.document.open(net, unsaved=True))
        session.document.status_changed.connect(self._retitle)
        self._retitle()
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1400, 880)))
        if geometry := settings().value("layout/window"):
            self.restoreGeometry(geometry)

    def _leave_welcome(self) -> None:
        if self.pages.currentWidget() is self.welcome:
            self.toolbar.show()
            self.statusBar().show()
            self.pages.setCurrentWidget(self.panels)
            self.canvas.setFocus()

    def _retitle(self) -> None:
        document = self.session.document
        self.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')}[*] – bnstudio")
        self.setWindowModified(document.modified)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.storage.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.storage.may_close():
            event.ignore()
            return
        settings().setValue("layout/window", self.saveGeometry())
        self.panels.remember()
        self.session.close()
