"""The elimination workbench: what each order costs for the present query, and one order step by step."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QMenu, QToolButton

from bnstudio.editor.asking import ORDER_TITLES, Asking
from bnstudio.editor.marks import NO_MARKS
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.elimination.orders import OrdersView
from bnstudio.gui.panels.elimination.steps import StepsView
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column, icon_button, label, row, tooltip
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.segments import Segments
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.analysis.derivation import Derivation
    from bnstudio.editor.elimination_slides import Slides

_QUESTIONS = {
    ("posterior", "sum-product"): "Posterior, sum-product",
    ("map", "max-product"): "MAP, max-product",
    ("map", "max-sum"): "MAP, max-sum",
    ("mpe", "max-product"): "MPE, max-product",
    ("mpe", "max-sum"): "MPE, max-sum",
}
_NO_TARGET = "Click a node's title on the canvas to make it the target, or ask for the MPE."


class EliminationPanel(Panel):
    asks_about_targets = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views = Segments("Steps", "Orders")
        self.question = Choice("Question and method", _QUESTIONS, self._choose_question)
        self.order = Choice("Elimination order", ORDER_TITLES, lambda strategy: session.ask(strategy=strategy))
        self.prune = QCheckBox("Prune")
        self.prune.setToolTip(tooltip("Leave out the tables that Bayes-Ball shows cannot matter"))
        self.prune.clicked.connect(lambda on: session.ask(prune=on))
        self.copy_button = icon_button("content-copy", "Copy the derivation", lambda: None, "Copy")
        self.copy_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.copy_button.setMenu(menu := QMenu(self))
        for title, form in (("Markdown", "markdown"), ("LaTeX", "latex"), ("plain text", "text")):
            menu.addAction(f"Derivation as {title}", partial(self._copy, form, title))
        self.hint = label(_NO_TARGET, "hint")
        self.task = TaskBar(session.analyses)
        self.steps, self.orders = StepsView(session), OrdersView(session)
        tools = row(
            self.views,
            self.question,
            label("Order", wrap=False),
            self.order,
            self.prune,
            None,
            self.copy_button,
            spacing=10,
        )
        layout = column(tools, self.hint, self.task, spacing=4, margin=8)
        for view in (self.steps, self.orders):
            layout.addWidget(view, 100)
        layout.addStretch(1)
        self.set_scrolling_layout(layout)

        self.watch_model()
        self.watch(session.targets_changed, session.asking_changed, self.views.changed)
        self.task.outdated.connect(self._clear)
        self.steps.marked.connect(self.show_marks)
        self.steps.stepper.stepped.connect(self.raise_marks)

    def refresh(self) -> None:
        session, asking = self.session, self.session.asking
        self.question.show_value((asking.kind, asking.method))
        self.order.show_value(asking.strategy)
        self.prune.setChecked(asking.prune)
        asked = bool(session.net.nodes if asking.kind == "mpe" else session.targets)
        self.hint.setVisible(not asked)
        self.copy_button.setEnabled(asked)
        self.steps.task.cancel()
        if not asked:
            self.task.cancel()
            self._clear()
        elif self.views.index == 0:
            self.orders.hide()
            self.task.run(partial(_slides, session.net, session.targets, asking), self.steps.show_slides, "Planning…")
        else:
            self.steps.hide()
            self.show_marks(NO_MARKS)
            self.task.run(self.orders.work(), self.orders.show_comparison, "Comparing orders…")

    def _choose_question(self, question: tuple[str, str]) -> None:
        kind, method = question
        self.session.ask(kind=kind, max_method=self.session.asking.max_method if kind == "posterior" else method)

    def _clear(self) -> None:
        self.steps.hide()
        self.orders.clear(keep_list=self.task.running)
        self.show_marks(NO_MARKS)

    def _copy(self, form: str, title: str) -> None:
        def take(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.session.tell(f"The derivation is on the clipboard, as {title}.")

        derive = partial(_derivation, self.session.net, self.session.targets, self.session.asking)
        run_with_progress(self, self.session, "Writing the derivation…", lambda: getattr(derive(), form)(), take)


def _derivation(net: Network, targets: tuple[str, ...], asking: Asking) -> "Derivation":
    from bnstudio.analysis.derivation import derive

    wanted, order = asking.targets(targets), asking.order(net)
    return derive(net, wanted, net.evidence, method=asking.method, order=order, prune=asking.prune)


def _slides(net: Network, targets: tuple[str, ...], asking: Asking) -> "Slides":
    from bnstudio.editor.elimination_slides import Slides

    return Slides(_derivation(net, targets, asking))
