"""A seeded monkey that clicks and types all over the window while its workers are busy."""

import random
import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

import bnstudio as bn
from bnstudio import progress
from bnstudio.editor.layout import with_positions
from bnstudio.files import bundled
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.panels.tabs import PANELS
from bnstudio.gui.window import MainWindow
from tests.networks import random_network

Key, Modifier, Button = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton
# These leave the window or the test's folder, or restyle every widget, which is slow and has tests of its own.
_SPARED = ("quit", "close", "new_window", "install_entry", "theme_", "large_text")
_KEYS = [
    *(Key.Key_Return, Key.Key_Escape, Key.Key_Tab, Key.Key_Delete, Key.Key_Space, Key.Key_F2),
    *(Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_1, Key.Key_2, Key.Key_T, Key.Key_O, Key.Key_L),
]
_TEXTS = ["0.3", "1/3", "25%", "0", "1", "-2", "yes", "n1", "<b>x</b>", "=1+1", "a b", "AND", "P(n1 = s0) > 0.5", ""]
_CHECK_EVERY = 40
_NEW_MODEL_EVERY = 200


class Monkey:
    def __init__(self, ui, seed):
        self.ui, self.rng = ui, random.Random(seed)
        self.checks = 0
        moves = {self.click: 5, self.drag: 3, self.key: 3, self.action: 4, self.panel: 2, self.control: 8, self.zoom: 1}
        self.moves, self.weights = list(moves), list(moves.values())

    def run(self, count):
        for step in range(count):
            if step % _NEW_MODEL_EVERY == 0:
                self.open_model()
            if step % 10 == 0:
                self.keep_busy()
            self.rng.choices(self.moves, self.weights)[0]()
            QApplication.processEvents()
            self.close_strays(everything=self.rng.random() < 0.3)
            if step % _CHECK_EVERY == _CHECK_EVERY - 1:
                self.check()

    def open_model(self):
        self.close_strays(everything=True)
        sample = self.rng.choice(["asia", "car-diagnosis", "monty-hall", None, None])
        net = bn.load(bundled(f"samples/{sample}.json")) if sample else random_network(self.rng.randrange(1000), 25)
        self.ui.document.open(with_positions(net))

    def keep_busy(self):
        """Slow work ahead of the beliefs and the analyses, so that their answers arrive after further edits."""

        def dawdle():
            for _ in range(10):
                progress.check()
                time.sleep(0.002)

        for worker in (self.ui.session.live.worker, self.ui.session.analyses):
            worker.submit("monkey", dawdle, lambda _: None)

    def check(self):
        """What the canvas shows as current must be what a new engine says of the present model."""
        self.close_strays(everything=True)
        self.ui.settle()
        net, picture = self.ui.net, self.ui.canvas.picture
        assert picture.scene.net is net
        try:
            expected = bn.Engine(net).beliefs(net.evidence)
        except bn.Error:
            assert picture.stale or picture.beliefs is None or self.ui.session.live.answer.error
            return
        if isinstance(self.ui.session.live.answer.error, bn.Cancelled):
            return
        assert not picture.stale or not net.nodes
        for name in net.nodes:
            assert np.allclose(picture.beliefs.array(name), expected.array(name), atol=1e-9)
        self.checks += 1

    def close_strays(self, everything):
        """Dialogs stay for a few moves, to be played with, except those that would touch files."""
        for widget in QApplication.topLevelWidgets():
            if widget is self.ui.window or not widget.isVisible():
                continue
            if isinstance(widget, MainWindow):
                widget.session.document.saved = widget.session.net
                widget.close()
            elif everything or isinstance(widget, QFileDialog | Question) or not isinstance(widget, QDialog):
                widget.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if QApplication.activeModalWidget() is None:
            self.ui.window.activateWindow()

    def place(self):
        net, canvas = self.ui.net, self.ui.canvas
        if net.nodes and self.rng.random() < 0.75:
            box = canvas.scene.box(self.rng.choice(list(net.nodes)))
            point = box.topLeft() + QPoint(int(box.width() * self.rng.random()), int(box.height() * self.rng.random()))
            return canvas.camera.to_view(point).toPoint()
        return QPoint(self.rng.randrange(canvas.width()), self.rng.randrange(canvas.height()))

    def modifier(self):
        return self.rng.choice([Modifier.NoModifier] * 5 + [Modifier.ShiftModifier, Modifier.ControlModifier])

    def click(self):
        click = QTest.mouseDClick if self.rng.random() < 0.15 else QTest.mouseClick
        button = Button.RightButton if self.rng.random() < 0.05 else Button.LeftButton
        click(self.ui.canvas, button, self.modifier(), self.place())

    def drag(self):
        canvas = self.ui.canvas
        canvas.set_tool(self.rng.choice(["select", "arc"]))
        QTest.mousePress(canvas, Button.LeftButton, self.modifier(), self.place())
        QTest.mouseMove(canvas, end := self.place())
        if self.rng.random() < 0.1:
            self.ui.document.history.undo()
        QTest.mouseRelease(canvas, Button.LeftButton, Modifier.NoModifier, end)
        canvas.set_tool("select")

    def zoom(self):
        self.ui.canvas.camera.zoom_by(self.rng.uniform(0.4, 2))

    def key(self):
        QTest.keyClick(QApplication.focusWidget() or self.ui.canvas, self.rng.choice(_KEYS), self.modifier())

    def action(self):
        actions = self.ui.window.workspace.actions
        usable = [key for key, action in actions.items() if action.isEnabled() and not any(s in key for s in _SPARED)]
        if QApplication.activeModalWidget() is None:
            actions[self.rng.choice([*usable, *["undo", "redo", "fit", "target"] * 4])].trigger()

    def panel(self):
        self.ui.session.panel_requested.emit(self.rng.choice(PANELS).key)

    def control(self):
        kinds = QAbstractButton | QAbstractItemView | QAbstractSlider | QComboBox | QLineEdit | QPlainTextEdit
        area = QApplication.activeModalWidget() or self.ui.window.panels
        controls = [w for w in area.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]
        if not controls or area.objectName() == "palette":
            return
        widget = self.rng.choice(controls)
        widget.setFocus()
        if isinstance(widget, QToolButton) and widget.menu():  # showing it would block, so take an entry directly
            widget.menu().aboutToShow.emit()
            if entries := widget.menu().actions():
                self.rng.choice(entries).trigger()
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.rng.choice([Key.Key_Down, Key.Key_Up]))
        elif isinstance(widget, QAbstractSlider):
            widget.setValue(self.rng.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QAbstractItemView):
            at = QPoint(self.rng.randrange(max(min(widget.width(), 400), 1)), self.rng.randrange(90))
            QTest.mouseClick(widget.viewport(), Button.LeftButton, self.modifier(), at)
            if self.rng.random() < 0.6:
                self.type()
        else:
            widget.selectAll()
            self.type()

    def type(self):
        for key in [*self.rng.choice(_TEXTS), *[Key.Key_Return] * (self.rng.random() < 0.7)]:
            if focused := QApplication.focusWidget():
                QTest.keyClick(focused, key)
