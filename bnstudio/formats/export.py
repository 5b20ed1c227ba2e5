"""What all writers of other tools' formats share: identifiers, numbers as text, and the account of what was lost."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import msgspec
import numpy as np

from bnstudio import progress
from bnstudio.display import listed
from bnstudio.errors import UnfinishedModel
from bnstudio.formats.identifiers import PLAIN, Naming
from bnstudio.formats.io import Written
from bnstudio.model.diagram import Point
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import node_problems

_MARGIN = 80


class Export:
    """One network on its way into one format. `holds` names the keys of `_extras` that the writer takes care of."""

    def __init__(
        self, net: Network, title: str, holds: Iterable[str], nodes: Naming | None = PLAIN, states: Naming = PLAIN
    ) -> None:
        self.net, self.title, self.holds = net, title, set(holds)
        self.notices: list[str] = []
        for node in net.nodes.values():
            if len(node.bad_rows) and not np.isfinite(node.rows).all():
                fault = next((p for p in node_problems(node) if "not a number" in p.message), f"'{node.name}'.")
                raise UnfinishedModel(f"{title} cannot hold a cell without a number. Fill it in first: {fault}")
        self.note("Rows that are not probability distributions were written as they are, in", self._unfinished())
        self.names: dict[str, str] = {}
        self.states: dict[str, list[str]] = {}
        if nodes:
            self._legalise(nodes, states)

    def _unfinished(self) -> list[str]:
        return [name for name, node in self.net.nodes.items() if len(node.bad_rows)]

    def _legalise(self, nodes: Naming, states: Naming) -> None:
        net = self.net
        self.names = dict(zip(net.nodes, nodes.legalise(net.nodes, "node"), strict=True))
        legal = {given: states.legalise(given, "s") for given in {node.states for node in net.nodes.values()}}
        self.states = {name: legal[node.states] for name, node in net.nodes.items()}
        renamed = [f"{old} → {new}" for old, new in self.names.items() if old != new]
        self.note(f"Node names that {self.title} does not allow were changed, and the titles kept as labels", renamed)
        restated = [name for name, node in net.nodes.items() if tuple(self.states[name]) != node.states]
        self.note(f"State names that {self.title} does not allow were changed in", restated)

    def note(self, sentence: str, names: Sequence[str]) -> None:
        if names:
            self.notices.append(f"{sentence}: {listed(names, 6)}.")

    def nodes(self, parents_first: bool = False) -> Iterator[Node]:
        """In the network's own order, unless that has a child before its parent and the format forbids it."""
        order: Iterable[str] = self.net.nodes
        place = {name: index for index, name in enumerate(order)}
        if parents_first and any(place[parent] > place[child] for parent, child in self.net.arcs):
            order = self.net.dag.order
        for name in order:
            progress.check()
            yield self.net.nodes[name]

    def label(self, node: Node) -> str:
        """The node's title, if its identifier does not say the same."""
        return "" if node.title == self.names[node.name] else node.title

    def parents(self, node: Node) -> list[str]:
        return [self.names[parent] for parent in node.parents]

    def state(self, name: str, state: str) -> str:
        return self.states[name][self.net.nodes[name].states.index(state)]

    def observed(self, name: str) -> str | None:
        finding = self.net.evidence.get(name)
        return self.state(name, finding) if isinstance(finding, str) else None

    @cached_property
    def shift(self) -> tuple[int, int]:
        """What brings the diagram into positive coordinates, which some tools need."""
        diagram = self.net.diagram
        points = [*diagram.positions.values(), *(note.position for note in diagram.notes)]
        left, top = (round(min((point[axis] for point in points), default=_MARGIN)) for axis in (0, 1))
        return max(_MARGIN - left, 0), max(_MARGIN - top, 0)

    def placed(self, point: Point) -> tuple[int, int]:
        return round(point[0]) + self.shift[0], round(point[1]) + self.shift[1]

    @cached_property
    def positions(self) -> dict[str, tuple[int, int]]:
        return {name: self.placed(point) for name, point in self.net.diagram.positions.items()}

    def written(self, lines: Iterable[str], evidence: bytes | None = None) -> Written:
        data = "\n".join([*lines, ""]).encode(errors="replace")
        for kind, words in (("deterministic", "tables of 0 and 1"), ("noisy-max", "full tables")):
            if kind not in self.holds:
                names = [name for name, node in self.net.nodes.items() if node.kind == kind]
                self.note(f"{self.title} has no {kind.replace('max', 'MAX')} nodes, so these became {words}", names)
        if lost := [extra for extra, present in _extras(self.net).items() if present and extra not in self.holds]:
            self.notices.append(f"{self.title} could not hold: {'; '.join(lost)}.")
        return Written(data, tuple(self.notices), evidence)


def _extras(net: Network) -> dict[str, object]:
    nodes, diagram = net.nodes.values(), net.diagram
    in_cases = [finding for case in net.cases for finding in case.evidence.values()]
    return {
        "labels": net.name or any(node.label for node in nodes),
        "notes": net.notes or any(node.notes for node in nodes),
        "intervals": any(node.intervals for node in nodes),
        "formulas (their outcomes are kept)": any(node.formula for node in nodes),
        "locks": any(node.locked for node in nodes),
        "the marks on rows that await review": any(node.distribution.flags is not None for node in nodes),
        "positions": diagram.positions,
        "colours": diagram.colors,
        "text on the canvas": diagram.notes,
        "groups": diagram.groups,
        "findings": any(isinstance(finding, str) for finding in net.evidence.values()),
        "cases": net.cases,
        "negative findings, likelihoods and interventions": any(
            not isinstance(finding, str) for finding in [*net.evidence.values(), *in_cases]
        ),
        "muted findings": net.muted,
        "expectations": any(case.expectations for case in net.cases),
    }


def row_texts(rows: np.ndarray, separator: str = " ") -> list[str]:
    """Each row's numbers, in the shortest form that reads back exactly."""
    texts: list[str] = []
    step = max(1, 50_000 // rows.shape[1])  # short calls let other threads run
    for start in range(0, len(rows), step):
        progress.check()
        encoded = msgspec.json.encode(rows[start : start + step].tolist()).decode()
        texts += encoded[2:-2].replace(",", separator).split(f"]{separator}[")
    return texts


def nested(texts: list[str], sizes: Sequence[int], separator: str) -> str:
    """Items in row order, with a level of round brackets for each parent."""
    for size in reversed(sizes):
        texts = [f"({separator.join(texts[start : start + size])})" for start in range(0, len(texts), size)]
    return texts[0]


def edges_of(node: Node) -> list[float] | None:
    """The k + 1 edges of a node's intervals, if each begins where the last one ends."""
    if not node.intervals or any(a[1] != b[0] for a, b in itertools.pairwise(node.intervals)):
        return None
    return [node.intervals[0][0], *(high for _, high in node.intervals)]


def values_of(node: Node) -> list[float] | None:
    """The number that each state stands for, if each stands for just one."""
    return [low for low, _ in node.intervals] if node.intervals and all(a == b for a, b in node.intervals) else None
