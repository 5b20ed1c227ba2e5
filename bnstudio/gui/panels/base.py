"""What every panel has in common: it does no work while hidden, and catches up when shown."""

from PySide6.QtCore import QEvent, Qt, QTimer, SignalInstance
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from bnstudio.editor.marks import NO_MARKS, Marks
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column
from bnstudio.gui.widgets.scrolling import scrolled
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.model.network import Network


class Panel(QWidget):
    """A subclass builds its widgets, names the signals that it follows with `watch`, and implements `refresh`."""

    asks_about_targets = False

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.session = session
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.refresh)
        session.selection_changed.connect(self.adopt_selection)

    @property
    def settled(self) -> bool:
        return not self._timer.isActive()

    def refresh(self) -> None:
        """Show the session as it is now. Called once for each burst of changes, and only while visible."""
        raise NotImplementedError

    def watch(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.invalidate)

    def watch_model(self) -> None:
        """Follow the nodes and the findings, but not the diagram."""
        self.session.document.changed.connect(self._invalidate_for_model)

    def invalidate(self) -> None:
        if self.isVisible():
            self._timer.start()

    def show_marks(self, marks: Marks) -> None:
        """They leave the canvas with the panel, and give way to those of a panel that was shown or used later."""
        self.session.overlays.show(id(self), marks if self.isVisible() else NO_MARKS, exclusive=True)

    def raise_marks(self) -> None:
        self.session.overlays.raise_layer(id(self))

    def adopt_selection(self) -> None:
        """With no target yet, the node that the user picks becomes it."""
        picked = self.session.selection.nodes
        if self.asks_about_targets and self.isVisible() and not self.session.targets and len(picked) == 1:
            self.session.set_targets(picked)

    def set_scrolling_layout(self, layout: QLayout) -> None:
        self.setLayout(column(scrolled(layout)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # another theme, or another size of text
            self.invalidate()

    def showEvent(self, event: QShowEvent) -> None:
        if event.spontaneous():
            return
        self.refresh()  # at once, so that what it held when it was hidden is never painted or clicked
        # An observed node was selected for some other reason: there is nothing to ask about it.
        if not self.session.net.evidence.keys() & self.session.selection.nodes:
            self.adopt_selection()

    def hideEvent(self, event: QHideEvent) -> None:
        if event.spontaneous():  # the window was minimised
            return
        self._timer.stop()
        self.show_marks(NO_MARKS)
        for task in self._live_tasks():
            task.cancel()

    def _live_tasks(self) -> list[TaskBar]:
        return [task for task in self.findChildren(TaskBar) if task.worker is self.session.analyses]

    def _invalidate_for_model(self, old: Network, new: Network) -> None:
        if old.nodes is not new.nodes or old.evidence != new.evidence:
            for task in self._live_tasks() if self.isVisible() else ():
                task.forget()  # an answer about the old model must not land before the refresh
            self.invalidate()
