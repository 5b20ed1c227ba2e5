"""The parents of the selected node: added by search, reordered, removed and reversed."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from bnstudio.display import counted
from bnstudio.editor import removal
from bnstudio.gui.panels.editing import edit, edit_with_priors
from bnstudio.gui.panels.inspector.section import Section, Subject
from bnstudio.gui.widgets.basic import column, label, row
from bnstudio.gui.widgets.node_picker import NodeSearch
from bnstudio.gui.widgets.ordered_list import OrderedList
from bnstudio.gui.widgets.tools import add_choice, menu_tool, pop_up, tool
from bnstudio.model import edits
from bnstudio.model.network import Network

_MOST_STATES_OFFERED = 100


class Parents(Section):
    """With several nodes selected, a parent can be added to them all."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.list = OrderedList("Parents")
        self.list.reordered.connect(self._reorder)
        self.list.remove_requested.connect(self._average)
        self.list.picked_changed.connect(self._enable)
        self.list.activated.connect(self._visit)
        self.list.customContextMenuRequested.connect(lambda at: pop_up(self.list.viewport(), self._fill_menu, at))
        self.search = NodeSearch(self.session, "Add a parent…", self._candidates)
        self.search.picked.connect(lambda parent: edit(self.session, "Add arc", _with_parent, parent, subject.names))
        self.size_label = label(role="hint", wrap=False)
        self.tools = (
            menu_tool("minus", "Remove the selected parent", self._fill_removal),
            tool("arrow-up", "Move parent up", partial(self.list.shift, -1)),
            tool("arrow-down", "Move parent down", partial(self.list.shift, 1)),
            tool("swap-horizontal", "Reverse the arc by Bayes' rule", self._reverse),
        )
        heading = row(label("Parents", "heading", wrap=False), self.size_label, None, row(*self.tools, spacing=1))
        self.setLayout(column(heading, self.list, self.search, spacing=3))

    def refresh(self, anew: bool) -> None:
        node, nodes = self.node, self.session.net.nodes
        parents = [nodes[name] for name in node.parents] if len(self.subject.names) == 1 else []
        self.list.show_rows([(parent.title, counted(len(parent.states), "state")) for parent in parents], anew=anew)
        for widget in (self.list, *self.tools):
            widget.setVisible(bool(parents))
        self.size_label.setText(f"{node.row_count:,}-row table" if parents and node.kind != "noisy-max" else "")
        self.search.setPlaceholderText("Add a parent…" if len(self.subject.names) == 1 else "Add a parent to each…")
        if anew:
            self.search.clear()

    def _candidates(self) -> Iterable[str]:
        """Leaves out those that would close a cycle."""
        net, nodes = self.session.net, self.subject.nodes
        barred = net.dag.descendant_set(self.subject.names)
        return (name for name in net.nodes if name not in barred and not all(name in n.parents for n in nodes))

    def _picked(self) -> list[str]:
        return [self.node.parents[index] for index in self.list.picked]

    def _enable(self) -> None:
        for widget in self.tools:
            widget.setEnabled(bool(self.list.picked))

    def _fill_removal(self, menu: QMenu) -> None:
        picked, name = self._picked(), self.node.name
        add_choice(menu, "Remove, averaging over its prior", self._average, picked, keys="Del")
        if len(picked) == 1:
            parent = self.session.net.nodes[picked[0]]
            states = menu.addMenu("Remove, keeping the rows for")
            for state in parent.states[:_MOST_STATES_OFFERED]:
                keep = partial(edit, self.session, "Remove arc", edits.remove_arc, parent.name, name, keep=state)
                add_choice(states, f"{parent.title} = {state}", keep)

    def _fill_menu(self, menu: QMenu) -> None:
        one = len(self.list.picked) == 1
        add_choice(menu, "Go to this parent", self._visit, one, keys="Enter")
        add_choice(menu, "Reverse the arc", self._reverse, one)
        menu.addSeparator()
        self._fill_removal(menu)

    def _visit(self) -> None:
        if picked := self._picked():
            self.session.select_nodes(picked[:1], reveal=True)

    def _reorder(self, order: Sequence[int]) -> None:
        node = self.node
        edit(self.session, "Reorder parents", edits.reorder_parents, node.name, [node.parents[old] for old in order])

    def _average(self) -> None:
        if arcs := [(parent, self.node.name) for parent in self._picked()]:
            edit_with_priors(self, self.session, "Remove arc", partial(removal.delete, arcs=arcs))

    def _reverse(self) -> None:
        if picked := self._picked():
            edit(self.session, "Reverse arc", edits.reverse_arc, picked[0], self.node.name)


def _with_parent(net: Network, parent: str, children: Iterable[str]) -> Network:
    for child in children:
        if parent not in net.nodes[child].parents:
            net = edits.add_arc(net, parent, child)
    return net
