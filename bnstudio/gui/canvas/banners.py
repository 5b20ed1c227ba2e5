"""The lines at the foot of the canvas: one for why there are no beliefs, and one for passing notices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from bnstudio.errors import Cancelled, ImpossibleEvidence, TooLarge, UnfinishedModel
from bnstudio.gui.session import Notice, Session
from bnstudio.gui.widgets.basic import button, clear, icon_button, label, row
from bnstudio.model.problems import problems

_WIDEST = 940


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.notice: Notice | None = None
        self.text = label()
        self.buttons = row()
        self._row = row(self.text, self.buttons, spacing=12)
        self._row.setStretch(0, 1)
        self._row.setContentsMargins(12, 4, 8, 4)
        self.setLayout(self._row)
        self.hide()

    def show_notice(self, notice: Notice | None) -> None:
        self.notice = notice
        clear(self.buttons)
        if notice:
            self.text.setText(notice.text)
            self.setAccessibleName(notice.text)
            self._add_buttons(notice)
            room = sum(
                item.sizeHint().width() + 6 for n in range(self.buttons.count()) if (item := self.buttons.itemAt(n))
            )
            self.setMaximumWidth(min(self.fontMetrics().horizontalAdvance(notice.text) + room + 48, _WIDEST))
            self.setProperty("tone", notice.tone)
            self.style().polish(self)
        self.setVisible(notice is not None)
        if canvas := self.parentWidget():
            canvas.update()  # its legend makes way

    def _add_buttons(self, notice: Notice) -> None:
        for text, choose in notice.choices:
            self.buttons.addWidget(added := button(text, choose))
            added.show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()  # keeps the click from the canvas below


class NoticeBanner(Banner):
    """Leaves by itself once there was time to read it, unless it offers a choice."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._row.addWidget(icon_button("close", "Dismiss", self.dismiss))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.dismiss)
        session.noticed.connect(self._take)
        session.document.opened.connect(self.dismiss)
        self._history, self._step = session.document.history, 0
        self._history.indexChanged.connect(self._follow)

    def dismiss(self) -> None:
        self._timer.stop()
        self.show_notice(None)

    def _follow(self, step: int) -> None:
        """What it says of the last edit may be untrue after the next, or an undo."""
        if step != self._step and self._timer.isActive():
            self.dismiss()

    def _take(self, notice: Notice) -> None:
        def choose(chosen: Callable[[], object]) -> None:
            self.dismiss()
            chosen()

        self._timer.stop()
        self._step = self._history.index()
        self.show_notice(Notice(notice.text, notice.tone, tuple((t, partial(choose, c)) for t, c in notice.choices)))
        self.setMaximumWidth(self.maximumWidth() + 40)
        if not notice.choices:
            self._timer.start(4000 + 60 * len(notice.text))


class BeliefsBanner(Banner):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.live.changed.connect(self._follow)

    def _follow(self) -> None:
        self.show_notice(None if self.session.live.pending else self._explanation())

    def _explanation(self) -> Notice | None:
        session, live = self.session, self.session.live
        error = live.answer.error
        if isinstance(error, UnfinishedModel):
            first = problems(live.answer.net)[0]
            show = partial(session.go_to_cell, first.node, first.row)
            return Notice(f"{error} Beliefs return when it is mended.", "amber", (("Show the row", show),))
        if isinstance(error, ImpossibleEvidence):
            explain = partial(session.panel_requested.emit, "evidence")
            text = "These findings are impossible together: the model gives them probability 0."
            return Notice(text, "red", (("Show why", explain), ("Undo", session.document.history.undo)))
        if isinstance(error, TooLarge):
            choices = (
                ("Show the nodes", partial(session.select_nodes, error.nodes, True)),
                ("Estimate by sampling", partial(live.allow_sampling, True)),
            )
            return Notice(f"{error} The bars that are shown are exact.", "amber", choices)
        if error is not None:
            return Notice(
                str(error), "amber" if isinstance(error, Cancelled) else "red", (("Try again", live.refresh),)
            )
        if (spread := live.answer.sampling_error) is not None:
            text = f"These beliefs are approximate, by sampling, with a standard error of up to {spread:.2%}."
            return Notice(text, "amber", (("Exact only", partial(live.allow_sampling, False)),))
        return None
