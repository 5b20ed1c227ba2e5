"""What a reader finds in another tool's file, and the one step that makes a `Network` of it."""

import dataclasses
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bnstudio import limits, progress
from bnstudio.display import counted, listed, quantity
from bnstudio.errors import EvidenceError, FileError, TooLarge, did_you_mean
from bnstudio.formats.placement import Page, fitted_picture
from bnstudio.model.cases import Case
from bnstudio.model.diagram import Diagram, Group, Point, TextNote
from bnstudio.model.distributions import Distribution, Flag, Function, NoisyMax, Table
from bnstudio.model.network import Network
from bnstudio.model.node import Node, check_table_size

_ALWAYS_ROUNDING = 0.001
NEVER_ROUNDING = 0.04


@dataclass(slots=True)
class DraftNode:
    name: str
    states: Sequence[str] = ()
    parents: Sequence[str] = ()
    distribution: Distribution | None = None
    label: str = ""
    notes: str = ""
    intervals: Sequence[tuple[float, float]] = ()
    position: Point | None = None  # of the centre, in the file's units, with y downwards
    page: int = 0  # each page, such as a submodel, has coordinates of its own
    color: str = ""


@dataclass
class Draft:
    name: str = ""
    notes: str = ""
    nodes: dict[str, DraftNode] = field(default_factory=dict)
    evidence: dict[str, Any] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    text_notes: list[tuple[int, TextNote]] = field(default_factory=list)  # with their pages
    notices: list[str] = field(default_factory=list)
    ignored: dict[str, None] = field(default_factory=dict)  # the file's own words for what was left out, in order
    _remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _unsupported: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _cells: int = 0

    def add(self, name: str) -> DraftNode:
        progress.check()
        if name in self.nodes:
            raise FileError(f"Two nodes are named '{name}'.")
        self.check_node_count(len(self.nodes) + 1)
        node = self.nodes[name] = DraftNode(name)
        return node

    def check_node_count(self, count: int) -> None:
        if count > limits.MAX_NODES:
            raise TooLarge(f"It has more than {limits.MAX_NODES:,} nodes, which is the limit.", count, limits.MAX_NODES)

    def node(self, name: str) -> DraftNode:
        if name not in self.nodes:
            raise FileError(f"'{name}' is used, but never declared as a node.{did_you_mean(name, self.nodes)}")
        return self.nodes[name]

    def remark(self, sentence: str, name: str) -> None:
        """Note something about one node. Each sentence becomes one notice that lists its nodes."""
        self._remarks[sentence].append(name)

    def ignore(self, keys: Iterable[str]) -> None:
        self.ignored.update(dict.fromkeys(keys))

    def unsupported(self, kind: str, name: str) -> None:
        self._unsupported[kind].append(name)

    def refuse_unsupported(self) -> None:
        if self._unsupported:
            found = " and ".join(f"{kind} nodes ({listed(names, 4)})" for kind, names in self._unsupported.items())
            raise FileError(f"It has {found}. Only plain networks of discrete chance nodes can be opened.")

    def set_numbers(self, node: DraftNode, numbers: list[float], edges: bool) -> None:
        """Give the states the k + 1 edges of their intervals, or else a value each. These name the nameless states."""
        pairs = list(itertools.pairwise(numbers) if edges else zip(numbers, numbers, strict=True))
        if any(map(math.isnan, numbers)) or (any(node.states) and len(node.states) != len(pairs)):
            self.remark("Numbers that do not match the states were left out of", node.name)
            return
        node.intervals = [(min(pair), max(pair)) for pair in pairs]
        names = (f"{low:.12g}" if low == high else f"{low:.12g} to {high:.12g}" for low, high in node.intervals)
        node.states = [
            state or name
            for state, name in zip(node.states if any(node.states) else itertools.repeat(""), names, strict=False)
        ]

    def turn_upside_down(self) -> None:
        """For a file whose y grows upwards."""
        heights = [node.position[1] for node in self.nodes.values() if node.position]
        turn = min(heights, default=0) + max(heights, default=0)
        for node in self.nodes.values():
            node.position = node.position and (node.position[0], turn - node.position[1])

    def shape(self, node: DraftNode) -> tuple[int, int]:
        """The rows and columns of a node's table, once they are known to be within the limits."""
        for member in (node, *map(self.node, node.parents)):
            if not member.states:
                raise FileError(f"'{member.name}' has no states.")
        row_count = math.prod([len(self.nodes[parent].states) for parent in node.parents])
        check_table_size(node.name, row_count, len(node.states))
        return row_count, len(node.states)

    def reserve(self, node: DraftNode) -> tuple[int, int]:
        """Like `shape`, for a table that the file does not spell out, so that the file's size is no bound on it."""
        shape = self.shape(node)
        self._cells += shape[0] * shape[1]
        if self._cells > limits.MAX_IMPLIED_CELLS:
            message = (
                f"Its tables would have over {quantity(limits.MAX_IMPLIED_CELLS)} cells in all, which is the limit."
            )
            raise TooLarge(message, self._cells, limits.MAX_IMPLIED_CELLS, [node.name])
        return shape

    def rows(self, node: DraftNode, cells: np.ndarray, child_slowest: bool = False) -> np.ndarray:
        """A flat table, in row order unless `child_slowest`, as rows."""
        row_count, width = self.shape(node)
        if cells.size != row_count * width:
            raise FileError(
                f"The table of '{node.name}' has {counted(cells.size, 'number')}, but needs {row_count * width:,}: "
                f"{counted(row_count, 'row')} of {width}."
            )
        in_row_order = cells.reshape(row_count, width)
        if not child_slowest or row_count == 1:
            return in_row_order
        rows = cells.reshape(width, row_count).T
        if not misses_by_rounding(rows).all() and misses_by_rounding(in_row_order).all():
            self.remark("Against the format, the table was read row by row, as only then it sums to 1, for", node.name)
            return in_row_order
        return rows

    def from_first_parent_fastest(self, node: DraftNode, rows: np.ndarray) -> np.ndarray:
        """Rows in aGrUM's order, put into row order."""
        sizes = [size for parent in reversed(node.parents) if (size := len(self.nodes[parent].states)) > 1]
        return rows[np.arange(len(rows)).reshape(sizes).T.ravel()]

    def finish(self) -> tuple[Network, tuple[str, ...]]:
        """The network, and notices of all that was changed or left out."""
        self.refuse_unsupported()
        states = {name: self._distinct_states(node) for name, node in self.nodes.items()}
        for node in self.nodes.values():
            if node.distribution is None:
                self.reserve(node)
        name = "" if self.name == "unknown" else self.name  # what tools write for a network without one
        net = Network([self._node(node, states) for node in self.nodes.values()], name=name, notes=self.notes)
        if mended := [self._normalised(node) for node in net.nodes.values() if len(node.bad_rows)]:
            net = net.with_nodes(*mended)
        net = net.replace(
            diagram=self._diagram(net), evidence=self._fitting(net, self.evidence), cases=self._cases(net)
        )
        notices = [*self.notices, *(f"{text}: {listed(names, 6)}." for text, names in self._remarks.items())]
        if self.ignored:
            notices.append(f"Left out, having no counterpart here: {listed(self.ignored)}.")
        return net, tuple(notices)

    def _distinct_states(self, node: DraftNode) -> tuple[str, ...]:
        if len(set(node.states)) == len(node.states) and all(map(str.strip, node.states)):
            return tuple(node.states)
        self.remark("Blank or repeated state names were made distinct in", node.name)
        return tuple(distinct(state if state.strip() else f"state{i}" for i, state in enumerate(node.states)))

    def _node(self, node: DraftNode, states: dict[str, tuple[str, ...]]) -> Node:
        progress.check()
        parent_states = tuple(states[self.node(parent).name] for parent in node.parents)
        if node.distribution is None:
            self.remark("The file gives no table, so it is uniform and listed as a problem, for", node.name)
        return Node(
            node.name,
            states[node.name],
            tuple(node.parents),
            node.distribution or Table(np.empty(0), np.array([Flag.UNFILLED])),
            "" if node.label == node.name else node.label,
            node.notes,
            intervals=tuple(node.intervals),
            parent_states=parent_states,
        )

    def _normalised(self, node: Node) -> Node:
        given = node.distribution
        assert not isinstance(given, Function)
        rows = given.parameters if isinstance(given, NoisyMax) else given.rows.copy()
        rounded = node.bad_rows[misses_by_rounding(rows[node.bad_rows])]
        if len(rounded) < len(node.bad_rows):
            self.remark("Rows that are not probability distributions are listed as problems to mend, in", node.name)
        if not len(rounded):
            return node
        self.remark("Rows that missed 1 by rounding were normalised in", node.name)
        rows[rounded] /= rows[rounded].sum(axis=1, keepdims=True)
        mended = given.with_parameters(rows, given.flags) if isinstance(given, NoisyMax) else Table(rows, given.flags)
        return dataclasses.replace(node, distribution=mended)

    def _diagram(self, net: Network) -> Diagram:
        given = {name: node.position for name, node in self.nodes.items() if node.position}
        pages: dict[int, Page] = defaultdict(Page)
        for name, position in given.items():
            pages[self.nodes[name].page].positions[name] = position
        for page, note in self.text_notes:
            pages[page].notes.append(note)
        positions, notes = fitted_picture(net, [pages[page] for page in sorted(pages)])
        if len(positions) < len(given):
            self.notices.append("Positions that put nodes on top of each other, or nowhere, were left out.")
        colors = {name: node.color for name, node in self.nodes.items() if node.color}
        return Diagram(positions, colors, tuple(notes), tuple(self.groups))

    def _fitting(self, net: Network, findings: dict[str, Any]) -> dict[str, Any]:
        kept: dict[str, Any] = {}
        for name, finding in findings.items():
            try:
                kept.update(net.checked_findings({name: finding}))
            except EvidenceError:
                self.remark("Saved findings that fit no node or state were left out, on", name)
        return kept

    def _cases(self, net: Network) -> list[Case]:
        names = distinct(case.name for case in self.cases)
        return [
            dataclasses.replace(case, name=name, evidence=self._fitting(net, dict(case.evidence)))
            for name, case in zip(names, self.cases, strict=True)
        ]


def misses_by_rounding(rows: np.ndarray) -> np.ndarray:
    """Whether each row misses 1 by less than cutting its numbers to their decimals, two at least, can explain."""
    with np.errstate(all="ignore"):
        miss = np.abs(rows.sum(axis=1) - 1) - 1e-7  # single precision blurs the figures of some tools
        rounded = miss <= _ALWAYS_ROUNDING
        for decimals in (2, 3):
            short = (np.abs(rows - rows.round(decimals)) < 1e-7).all(axis=1)
            rounded |= short & (miss <= min((rows.shape[1] - 1) * 10.0**-decimals, NEVER_ROUNDING))
    return rounded & (rows >= 0).all(axis=1)


def partial_table(rows: np.ndarray, given: np.ndarray) -> Table:
    """A table whose rows that were not given are uniform, and flagged."""
    return Table(np.where(given[:, None], rows, 1 / rows.shape[1]), np.where(given, Flag.NONE, Flag.UNFILLED))


def partial_function(outcomes: np.ndarray, width: int) -> Distribution:
    """A function, or if some outcomes are unknown (negative), a table in which they are uniform and flagged."""
    if outcomes.min() >= 0:
        return Function(outcomes)
    return partial_table(outcomes[:, None] == np.arange(width), outcomes >= 0)


def numbered_states(name: str, count: int, prefix: str = "") -> list[str]:
    if count > limits.MAX_STATES:
        message = f"'{name}' has {count:,} states, and the limit is {limits.MAX_STATES:,}."
        raise TooLarge(message, count, limits.MAX_STATES, [name])
    return [f"{prefix}{index}" for index in range(count)]


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that came before."""
    names = list(names)
    taken, repeats, result = set(names), dict[str, int](), []
    for name in names:
        new = name
        while name in repeats and new in taken:
            repeats[name] += 1
            new = f"{name} ({repeats[name]})"
        repeats.setdefault(name, 1)
        taken.add(new)
        result.append(new)
    return result
