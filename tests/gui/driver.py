"""Uses a main window as a person would: with the mouse and the keyboard."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from bnstudio.editor.layout import with_positions
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.window import MainWindow

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.session, self.canvas, self.document = self.window.session, self.window.canvas, self.window.session.document
        self.window.resize(1366, 768)
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)

    @property
    def net(self):
        return self.session.net

    def close(self):
        self.window.storage.commit_typing()
        self.qtbot.waitUntil(lambda: not self.session.disk.busy)
        self.document.saved = self.net  # so that nothing asks about unsaved work
        self.window.close()
        self.window.deleteLater()
        QApplication.clipboard().clear()  # Qt would free its content after Python has shut down, and crash
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open(self, net):
        self.document.open(with_positions(net))
        self.settle()

    def settle(self):
        """Wait until the workers are idle and the panels have caught up."""

        def idle():
            QApplication.processEvents()
            panels = self.window.findChildren(Panel)
            return not any(worker.busy for worker in self.session.workers) and all(p.settled for p in panels)

        self.qtbot.waitUntil(idle, timeout=120_000)

    def act(self, key):
        action = self.window.workspace.actions[key]
        assert action.isEnabled(), f"{key} is disabled"
        action.trigger()
        self.settle()

    def panel(self, key):
        self.session.panel_requested.emit(key)
        self.settle()
        return self.window.panels.show_panel(key)

    def at(self, name, state=None):
        """The point in the canvas of a node's title, or of one of its states."""
        picture = self.canvas.picture
        if state is None:
            box = picture.scene.box(name)
            point = box.center() if picture.scene.ovals else QPointF(box.center().x(), box.top() + 12)
        else:
            point = picture.state_box(name, [line.state for line in picture.state_lines(name)].index(state)).center()
        return self.canvas.camera.to_view(point).toPoint()

    def click(self, name, state=None, keys=NO_KEYS):
        QTest.mouseClick(self.canvas, LEFT, keys, self.at(name, state))
        self.settle()

    def drag(self, start, end, drop=True):
        QTest.mousePress(self.canvas, LEFT, NO_KEYS, start)
        QTest.mouseMove(self.canvas, (start + end) / 2)
        QTest.mouseMove(self.canvas, end)
        if drop:
            QTest.mouseRelease(self.canvas, LEFT, NO_KEYS, end)
            self.settle()

    def add_node(self, name, x, y):
        QTest.mouseDClick(self.canvas, LEFT, NO_KEYS, QPoint(x, y))
        self.type(name + "\n")

    def draw_arc(self, parent, child):
        self.act("tool_arc")
        self.drag(self.at(parent), self.at(child))
        self.act("tool_select")

    def type(self, text):
        """Into whatever has the keyboard. A newline is Enter."""
        for character in text:
            QTest.keyClick(
                QApplication.focusWidget(), {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(character, character)
            )
            QApplication.processEvents()
        self.settle()

    def key(self, key, keys=NO_KEYS):
        QTest.keyClick(QApplication.focusWidget(), key, keys)
        self.settle()

    def find(self, name, inside=None, kind=QWidget):
        """The visible control with this accessible name or button text."""
        for widget in (inside or self.window).findChildren(kind):
            text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton) else None
            if widget.isVisible() and name in (widget.accessibleName(), text):
                return widget
        raise AssertionError(f"No visible control is named {name!r}")

    def press(self, name, inside=None):
        QTest.mouseClick(self.find(name, inside, QAbstractButton), LEFT)
        self.settle()

    def text(self, inside=None):
        """All visible labels."""
        return "\n".join(label.text() for label in (inside or self.window).findChildren(QLabel) if label.isVisible())

    def shown(self, name):
        """What the canvas writes beside each state of a node."""
        return {line.state: line.number for line in self.canvas.picture.state_lines(name)}

    def badges(self, name):
        mark = self.canvas.picture.marks.nodes.get(name)
        return {badge.text for badge in mark.badges} if mark else set()
