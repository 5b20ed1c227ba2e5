"""Which numbers matter: the derivative of one belief with respect to every table entry, from two gradients.

As an entry changes, the rest of its row varies in proportion; if the rest is all zeros, it shares equally. The belief
is then a ratio of two linear functions of the entry (Coupé and van der Gaag, "Properties of Sensitivity Analysis of
Bayesian Belief Networks", 2002), so the same gradients give its exact value over any range.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bnstudio import progress
from bnstudio.analysis.engines import Model, engine_of, network_of
from bnstudio.analysis.relevance import bayes_ball
from bnstudio.display import Grid, Tabular
from bnstudio.errors import ModelError
from bnstudio.model.distributions import Function, NoisyMax
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network
from bnstudio.model.node import Node

_ROUNDING = 1e-13  # a difference this small a share of its terms is 0
_MATTERS = 0.01  # an unreviewed entry is listed first if its swing is at least this share of the largest


class Entry(NamedTuple):
    """One number of a table, or of a noisy-MAX node's `parameters`, and a bar of the tornado chart."""

    node: str
    row: int
    column: int
    value: float
    derivative: float
    low_value: float  # the range over which the entry is varied
    high_value: float
    belief_at_low: float
    belief_at_high: float
    unreviewed: bool

    @property
    def swing(self) -> float:
        return abs(self.belief_at_high - self.belief_at_low)


@dataclass(frozen=True, repr=False, eq=False)
class Sensitivity(Tabular):
    net: Network
    target: str
    state: str
    probability: float
    entries: tuple[Entry, ...]  # the unreviewed ones that matter, then the others; each part by falling swing
    swings: dict[str, float]  # the largest in each requisite table
    flat: np.ndarray  # the derivatives of the requisite tables, each in its span
    spans: Mapping[str, slice]

    def derivatives(self, node: str) -> np.ndarray:
        """d P(target = state | findings) / d entry, in the shape of the node's rows or noisy-MAX parameters."""
        shape = _numbers(self.net.node(node)).shape
        return self.flat[self.spans[node]].reshape(shape) if node in self.spans else np.zeros(shape)

    def describe(self, entry: Entry) -> str:
        """Such as "P(Cancer = yes | Smoker = no)"."""
        node = self.net.nodes[entry.node]
        condition = node.row_condition(entry.row)
        if isinstance(node.distribution, NoisyMax):
            return f"P({condition} causes {node.name} = {node.states[entry.column]})"
        return f"P({node.name} = {node.states[entry.column]}{f' | {condition}' if condition else ''})"

    def grid(self) -> Grid:
        headers = ("entry", "value", "derivative", "low", "high", "belief at low", "belief at high", "note")
        rows = [(self.describe(e), *e[3:9], "unreviewed" if e.unreviewed else "") for e in self.entries]
        return Grid(headers, rows, f"P({self.target} = {self.state}) is {self.probability:.6g}.")


def sensitivity(
    model: Model,
    target: str,
    state: str | None = None,
    evidence: Evidence | None = None,
    *,
    top: int = 20,
    spread: float = 0.1,
) -> Sensitivity:
    """The entries that most move P(target = state | findings) when each alone goes `spread` down or up, within 0 … 1.

    The state is by default the likeliest. A two-state row is listed once, and a deterministic node only if unreviewed.
    """
    net = network_of(model)
    states = net.node(target).states
    index = None if state is None else net.nodes[target].index(state)
    if not 0 < spread <= 1:
        raise ModelError(f"The spread lies above 0 and at most at 1, unlike {spread:g}.")
    findings = net.checked_findings(evidence)
    ball = bayes_ball(net, [target], findings)
    engine = engine_of(model)
    belief = engine.beliefs(findings, [target]).array(target)
    index = int(belief.argmax()) if index is None else index
    probability = float(belief[index])
    nodes = [net.nodes[name] for name in ball.in_order(ball.requisite_nodes) if len(net.nodes[name].states) > 1]
    if target in ball.observed or not nodes:
        return Sensitivity(net, target, states[index], probability, (), {}, np.empty(0), {})

    # The state or its complement: the rarer one keeps the precision, but an impossible one has no logarithm.
    chosen = np.arange(len(states)) == index
    complement = float(belief[~chosen].sum())
    use_state = not complement or 0 < probability <= complement
    side, signed = (chosen, probability) if use_state else (~chosen, -complement)
    gradients = []
    for done, given in enumerate([findings, {**findings, target: _restricted(findings.get(target), states, side)}]):
        progress.report("Differentiating", done / 2)
        gradient = engine.gradient(given)
        gradients.append(np.concatenate([gradient[node.name] for node in nodes], axis=None))

    layout = _Layout(nodes)
    own = np.array(gradients)
    rest = layout.mean_of_rest(own)
    log_evidence_slope, log_side_slope = own - rest
    difference = log_side_slope - log_evidence_slope
    derivatives = np.where(np.abs(difference) > _ROUNDING * (own + rest).sum(axis=0), signed * difference, 0.0)

    ends = np.clip(layout.values + np.array([[-spread], [spread]]), 0, 1)
    steps = ends - layout.values
    # Where a step makes the findings impossible, the derivative is 0 and the belief stays as it is.
    changes = derivatives * steps / np.maximum(1 + log_evidence_slope * steps, _ROUNDING)
    swings = np.abs(changes[1] - changes[0])

    cells, unreviewed = layout.top_cells(swings, top)
    beliefs = np.minimum(probability + changes[:, cells], 1)
    beliefs[beliefs < _ROUNDING * probability] = 0
    numbers = [layout.values[cells], derivatives[cells], *ends[:, cells], *beliefs, unreviewed]
    entries = tuple(map(Entry, *layout.places(cells), *(column.tolist() for column in numbers)))
    largest = dict(zip(layout.spans, np.maximum.reduceat(swings, layout.starts[:-1]).tolist(), strict=True))
    return Sensitivity(net, target, states[index], probability, entries, largest, derivatives, layout.spans)


def _restricted(finding: object, states: Sequence[str], kept: np.ndarray) -> object:
    """The target's own finding, if it has one, with all but the kept states ruled out."""
    if isinstance(finding, Mapping):
        return {state: finding[state] * bool(keep) for state, keep in zip(states, kept, strict=True)}
    allowed = finding if isinstance(finding, frozenset) else states
    return {state for state, keep in zip(states, kept, strict=True) if keep and state in allowed}


def _numbers(node: Node) -> np.ndarray:
    return node.distribution.parameters if isinstance(node.distribution, NoisyMax) else node.rows


class _Layout:
    """The entries of many tables in one flat array, so that the work per table is a copy and no more."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        tables = [_numbers(node) for node in nodes]
        self.nodes = nodes
        self.values = np.concatenate(tables, axis=None)
        self.starts = list(accumulate((table.size for table in tables), initial=0))
        self.spans = dict(zip((node.name for node in nodes), map(slice, self.starts, self.starts[1:]), strict=True))
        self.row_counts, self.widths = np.array([table.shape for table in tables]).T
        self.row_widths = self.widths.repeat(self.row_counts)
        self.row_starts = self.row_widths.cumsum() - self.row_widths

    def mean_of_rest(self, gradients: np.ndarray) -> np.ndarray:
        """For each entry, the gradient averaged over the rest of its row, weighted as the rest varies."""
        weighted = self._sum_of_rest(np.vstack([gradients * self.values, self.values]))
        means, total = weighted[:-1], weighted[-1]
        np.divide(means, total, out=means, where=total > 0)
        if not total.all():
            even = self._sum_of_rest(gradients) / (self.row_widths - 1).repeat(self.row_widths)
            np.copyto(means, even, where=total == 0)
        return means

    def _sum_of_rest(self, terms: np.ndarray) -> np.ndarray:
        # An entry near 1 is kept out of the sum: taking it off afterwards would lose a tiny rest.
        dominant = self.values > 0.75
        minor = np.where(dominant, 0, terms)
        minor_sums, sums = (
            np.add.reduceat(part, self.row_starts, axis=1).repeat(self.row_widths, axis=1) for part in (minor, terms)
        )
        return np.where(dominant, minor_sums, sums - terms)

    def top_cells(self, swings: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The cells to list, in order, and whether each is unreviewed."""
        unreviewed = np.zeros(len(swings), bool)
        listed = swings.copy()
        listed[self.row_starts[self.row_widths == 2] + 1] = 0  # mirrors the first entry of its row
        for node, span in zip(self.nodes, self.spans.values(), strict=True):
            if node.distribution.flags is not None:
                unreviewed[span] = node.distribution.flags.repeat(len(node.states))
            if isinstance(node.distribution, Function):
                listed[span] *= unreviewed[span]
        urgent = unreviewed & (listed >= _MATTERS * listed.max())
        cells = _largest(listed * urgent, count) if unreviewed.any() else np.empty(0, int)
        cells = np.concatenate([cells, _largest(listed * ~urgent, count - len(cells))])
        return cells, unreviewed[cells]

    def places(self, cells: np.ndarray) -> tuple[list[str], list[int], list[int]]:
        """Each cell's node, row and column."""
        starts = np.array(self.starts)
        tables = starts.searchsorted(cells, side="right") - 1
        rows, columns = np.divmod(cells - starts[tables], self.widths[tables])
        return [self.nodes[table].name for table in tables.tolist()], rows.tolist(), columns.tolist()


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The indices of the largest values above 0, falling; ties go to the earlier."""
    if count <= 0:
        return np.empty(0, int)
    least = np.partition(values, -count)[-count] if count < len(values) else 0
    found = np.flatnonzero(values >= least if least else values)
    return found[np.argsort(-values[found], kind="stable")[:count]]
