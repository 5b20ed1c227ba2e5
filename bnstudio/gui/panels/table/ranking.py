"""The dialog that ranks a noisy-MAX node's states."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QWidget

from bnstudio.gui.dialogs.form import EditDialog
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import label, row
from bnstudio.gui.widgets.ordered_list import OrderedList
from bnstudio.gui.widgets.tools import tool
from bnstudio.model import edits
from bnstudio.model.distributions import NoisyMax
from bnstudio.model.network import Network
from bnstudio.model.node import Node


def ranked_states(node: Node) -> list[str]:
    ranking = node.distribution.ranking if isinstance(node.distribution, NoisyMax) else ()
    return [node.states[state] for state in ranking]


class RankingDialog(EditDialog):
    def __init__(self, parent: QWidget, session: Session, node: Node) -> None:
        super().__init__(parent, session, "Rank states", "OK")
        self.setMinimumWidth(360)
        self.name, self.states = node.name, ranked_states(node)
        self.list = OrderedList("Ranking")
        self.list.reordered.connect(self._reorder)
        hint = label(
            f"{node.title} takes the strongest state that any cause produces. "
            "Put the strongest first, and last the state that means no effect."
        )
        stronger = tool("arrow-up", "Stronger", partial(self.list.shift, -1), "Stronger")
        weaker = tool("arrow-down", "Weaker", partial(self.list.shift, 1), "Weaker")
        self.set_parts(hint, self.list, row(stronger, weaker, None))
        self._reorder(range(len(self.states)))
        self.list.pick([0])

    def edited(self, net: Network) -> Network:
        return edits.set_ranking(net, self.name, self.states)

    def _reorder(self, order: Iterable[int]) -> None:
        self.states = [self.states[old] for old in order]
        remarks = {0: "strongest", len(self.states) - 1: "no effect"}
        self.list.show_rows([(state, remarks.get(place, "")) for place, state in enumerate(self.states)])
