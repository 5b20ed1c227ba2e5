"""The dialog that ranks a noisy-MAX node's states."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from bnstudio.gui.panels.editing import edit
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column, label, row
from bnstudio.gui.widgets.ordered_list import OrderedList
from bnstudio.gui.widgets.tools import tool
from bnstudio.model import edits
from bnstudio.model.distributions import NoisyMax
from bnstudio.model.node import Node


def ranked_states(node: Node) -> list[str]:
    ranking = node.distribution.ranking if isinstance(node.distribution, NoisyMax) else ()
    return [node.states[state] for state in ranking]


class RankingDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, node: Node) -> None:
        super().__init__(parent)
        self.setWindowTitle("Ranking of states")
        self.setMinimumWidth(360)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.states = ranked_states(node)
        self.list = OrderedList("Ranking")
        self.list.reordered.connect(self._reorder)
        hint = label(
            f"{node.title} takes the strongest state that any cause produces. "
            "Put the strongest first, and last the state that means no effect."
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        stronger = tool("arrow-up", "Stronger", partial(self.list.shift, -1), "Stronger")
        weaker = tool("arrow-down", "Weaker", partial(self.list.shift, 1), "Weaker")
        self.setLayout(column(hint, self.list, row(stronger, weaker, None), buttons, margin=14))
        self.accepted.connect(lambda: edit(session, "Rank states", edits.set_ranking, node.name, self.states))
        self._reorder(range(len(self.states)))
        self.list.pick([0])

    def _reorder(self, order: Iterable[int]) -> None:
        self.states = [self.states[old] for old in order]
        remarks = {0: "strongest", len(self.states) - 1: "no effect"}
        self.list.show_rows([(state, remarks.get(place, "")) for place, state in enumerate(self.states)])
