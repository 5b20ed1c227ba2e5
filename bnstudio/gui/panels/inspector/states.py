"""The states of the selected nodes: names, order, intervals and presets."""

import dataclasses
import itertools
import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from bnstudio.display import listed
from bnstudio.editor import removal
from bnstudio.editor.intervals import between, edge_text, with_edge
from bnstudio.gui.panels.editing import edit, edit_with_priors
from bnstudio.gui.panels.inspector.ask import ask_for_lines
from bnstudio.gui.panels.inspector.section import Section, Subject
from bnstudio.gui.widgets.basic import column, label, row
from bnstudio.gui.widgets.ordered_list import OrderedList
from bnstudio.gui.widgets.tools import add_choice, menu_tool, pop_up, tool
from bnstudio.model import edits
from bnstudio.model.network import Network
from bnstudio.model.states import PRESETS


class States(Section):
    """With several nodes selected, only the presets are offered."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.list = OrderedList("States", self._store)
        self.list.reordered.connect(self._reorder)
        self.list.remove_requested.connect(self._remove)
        self.list.picked_changed.connect(self._enable)
        self.list.customContextMenuRequested.connect(lambda at: pop_up(self.list.viewport(), self._fill_menu, at))
        self.summary = label(role="hint")
        self.for_picked = (
            tool("minus", "Remove the selected states", self._remove),
            tool("arrow-up", "Move state up", partial(self.list.shift, -1)),
            tool("arrow-down", "Move state down", partial(self.list.shift, 1)),
        )
        self.for_one_node = (
            tool("plus", "Add a state", self._add),
            *self.for_picked,
            menu_tool("dots-horizontal", "More for states", self._fill_menu),
        )
        presets = menu_tool("playlist-edit", "Give the selected nodes a set of states", self._fill_presets, "Presets")
        heading = row(label("States", "heading", wrap=False), None, presets, *self.for_one_node, spacing=1)
        self.setLayout(column(heading, self.list, self.summary, spacing=3))
        self._adding: tuple[str, object] | None = None  # a new state, and the undo step that its name will join

    def refresh(self, anew: bool) -> None:
        nodes = self.subject.nodes
        for widget in (self.list, *self.for_one_node):
            widget.setVisible(len(nodes) == 1)
        self.summary.setVisible(len(nodes) > 1)
        node = self.node
        if len(nodes) > 1:
            alike = all(other.states == node.states for other in nodes)
            self.summary.setText(listed(node.states) if alike else "They differ. A preset gives them all the same.")
        elif node.intervals:
            rows = [(state, *map(edge_text, edges)) for state, edges in zip(node.states, node.intervals, strict=True)]
            self.list.show_rows(rows, ("State", "From", "Below"), anew)
        else:
            self.list.show_rows([(state,) for state in node.states], anew=anew)

    def _enable(self) -> None:
        for widget in self.for_picked:
            widget.setEnabled(bool(self.list.picked))

    def _picked(self) -> list[str]:
        return [self.node.states[index] for index in self.list.picked]

    def _fill_presets(self, menu: QMenu) -> None:
        for states in PRESETS:
            add_choice(menu, ", ".join(states), partial(self._set_states, states))
        menu.addSeparator()
        prompt = "One state on each line. The present states are matched to them by name, and then by order."
        add_choice(
            menu, "Type or paste a list…", lambda: ask_for_lines(self, "States", prompt, self.node.states, self._take)
        )

    def _fill_menu(self, menu: QMenu) -> None:
        picked, node = self.list.picked, self.node
        add_choice(menu, "Rename", lambda: self.list.begin_edit(picked[0]), len(picked) == 1, keys="F2")
        add_choice(menu, "Insert a state above", lambda: self._add(picked[0]), picked)
        add_choice(menu, "Merge the selected states", self._merge, len(picked) > 1)
        add_choice(menu, "Remove", self._remove, picked, keys="Del")
        add_choice(menu, "Reverse the order", lambda: self._reorder(range(len(node.states))[::-1]))
        menu.addSeparator()
        add_choice(menu, "Set intervals…", self._ask_for_edges)
        add_choice(menu, "Remove intervals", partial(self._set_intervals, ()), node.intervals)

    def _store(self, index: int, place: int, text: str) -> None:
        name, state = self.node.name, self.list.items.rows[index][0]
        if place:
            edit(self.session, "Change interval", with_edge, name, state, place == 2, text)
        else:
            step = self._adding[1] if self._adding and self._adding[0] == state else None
            edit(self.session, "Rename state", edits.rename_state, name, state, text.strip(), merge=step)
        self._adding = None

    def _add(self, index: int | None = None) -> None:
        node, step = self.node, object()
        state = edits.unique_name(node.states, f"state{len(node.states) + 1}")
        if edit(self.session, "Add state", edits.add_state, node.name, state, index, merge=step):
            self._adding = state, step
            self.refresh(False)
            self.list.begin_edit(self.node.index(state))

    def _remove(self) -> None:
        name, states = self.node.name, self._picked()
        if states:
            edit(self.session, "Remove state", _without_states, name, states)

    def _reorder(self, order: Sequence[int]) -> None:
        node = self.node
        edit(self.session, "Reorder states", edits.reorder_states, node.name, [node.states[old] for old in order])

    def _merge(self) -> None:
        node, states = self.node, self._picked()
        into = edits.unique_name(
            node.states, " or ".join(states) if len(states) < 4 else f"{states[0]} to {states[-1]}"
        )
        merge = partial(removal.merge_states, name=node.name, states=states, into=into)
        edit_with_priors(self, self.session, "Merge states", merge)

    def _take(self, states: list[str]) -> None:
        dataclasses.replace(self.node, states=tuple(states), intervals=())  # checks the names
        self._set_states(states)

    def _set_states(self, states: Sequence[str]) -> None:
        change = partial(removal.set_states, names=self.subject.names, states=states)
        if any(len(node.states) > len(states) for node in self.subject.nodes):
            edit_with_priors(self, self.session, "Set states", change)
        else:
            edit(self.session, "Set states", change)

    def _ask_for_edges(self) -> None:
        node, count = self.node, len(self.node.states) + 1
        edges = sorted(set(itertools.chain(*node.intervals))) or [-math.inf, *range(1, count - 1), math.inf]
        prompt = f"The {count:,} edges of the intervals, one on each line, from the lowest up. inf is infinity."
        ask_for_lines(
            self, "Intervals", prompt, map(edge_text, edges), lambda lines: self._set_intervals(between(lines, node))
        )

    def _set_intervals(self, intervals: Sequence[tuple[float, float]]) -> None:
        edit(self.session, "Change intervals", edits.set_details, self.node.name, intervals=intervals)


def _without_states(net: Network, name: str, states: Sequence[str]) -> Network:
    for state in states:
        net = edits.remove_state(net, name, state)
    return net
