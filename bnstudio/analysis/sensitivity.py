"""Which numbers matter: the derivative of one belief with respect to every table entry, from two gradients.

As an entry changes, the rest of its row varies in proportion; if the rest is all zeros, it shares equally. The belief
is then a ratio of two linear functions of the entry (Coupé and van der Gaag, "Properties of Sensitivity Analysis of
Bayesian Belief Networks", 2002), so the same gradients give its exact value over any range.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
        shape = self.net.node(node).parameters.shape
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
    belief = engine.beliefs(findings, [target]).array(target).tolist()
    index = belief.index(max(belief)) if index is None else index
    probability = belief[index]
    nodes = [node for name, node in net.nodes.items() if name in ball.requisite_nodes and len(node.states) > 1]
    if target in ball.observed or not nodes:
        return Sensitivity(net, target, states[index], probability, (), {}, np.empty(0), {})

    # The state or its complement: the rarer one keeps the precision, but an impossible one has no logarithm.
    complement = sum(belief[:index]) + sum(belief[index + 1 :])
    use_state = not complement or 0 < probability <= complement
    side = [(at == index) == use_state for at in range(len(states))]
    names = [node.name for node in nodes]
    progress.report("Differentiating", 0)
    spans, of_evidence = engine.flat_gradient(findings, names)
    progress.report("Differentiating", 0.5)
    _, of_side = engine.flat_gradient({**findings, target: _restricted(findings.get(target), states, side)}, names)

    from bnstudio.analysis.covariation import covary  # only now, since it loads numba

    values = np.concatenate([node.parameters for node in nodes], axis=None)
    starts = [*[span.start for span in spans.values()], len(values)]
    bounds, widths = np.array(starts), np.array([len(node.states) for node in nodes])
    derivatives, _, swings = out = np.zeros((3, len(values)))
    signed = probability if use_state else -complement
    covary(values, bounds, widths, of_evidence, of_side, signed, float(spread), _ROUNDING, out)
    largest = dict(zip(names, np.maximum.reduceat(swings, bounds[:-1]).tolist(), strict=True))

    cells = _cells_to_list(nodes, spans, swings, top)
    entries = []
    for cell, value, (derivative, slope, _) in zip(
        cells.tolist(), values[cells].tolist(), out.T[cells].tolist(), strict=True
    ):
        table = bisect_right(starts, cell) - 1
        node = nodes[table]
        row, column = divmod(cell - starts[table], len(node.states))
        low, high = max(value - spread, 0.0), min(value + spread, 1.0)
        at_low = _moved(probability, derivative, slope, low - value)
        at_high = _moved(probability, derivative, slope, high - value)
        unreviewed = (flags := node.distribution.flags) is not None and bool(flags[row])
        entries.append(Entry(node.name, row, column, value, derivative, low, high, at_low, at_high, unreviewed))
    return Sensitivity(net, target, states[index], probability, tuple(entries), largest, derivatives, spans)


def _moved(belief: float, derivative: float, slope: float, step: float) -> float:
    """The belief after an entry has moved by `step`. `slope` is that of ln P(e)."""
    moved = belief + derivative * step / max(1 + slope * step, _ROUNDING)
    return 0.0 if moved < _ROUNDING * belief else min(moved, 1.0)


def _restricted(finding: object, states: Sequence[str], kept: Sequence[bool]) -> object:
    """The target's own finding, if it has one, with all but the kept states ruled out."""
    if isinstance(finding, Mapping):
        return {state: finding[state] * keep for state, keep in zip(states, kept, strict=True)}
    allowed = finding if isinstance(finding, frozenset) else states
    return {state for state, keep in zip(states, kept, strict=True) if keep and state in allowed}


def _cells_to_list(nodes: Sequence[Node], spans: Mapping[str, slice], swings: np.ndarray, count: int) -> np.ndarray:
    """The unreviewed entries that matter, and then the others. Writes over `swings`."""
    flagged = []
    for node, span in zip(nodes, spans.values(), strict=True):
        flags = node.distribution.flags
        if len(node.states) == 2:
            swings[span.start + 1 : span.stop : 2] = 0  # mirrors the first entry of its row
        if flags is not None:
            flagged.append(span.start + np.flatnonzero(flags.repeat(len(node.states))))
        if isinstance(node.distribution, Function):
            swings[span] *= flags is not None and flags.repeat(len(node.states)) > 0
    if not flagged:
        return _largest(swings, swings.nonzero()[0], count)
    unreviewed = np.concatenate(flagged)
    urgent = unreviewed[(swings[unreviewed] >= _MATTERS * swings.max()) & (swings[unreviewed] > 0)]
    first = _largest(swings, urgent, count)
    swings[urgent] = 0
    return np.concatenate([first, _largest(swings, swings.nonzero()[0], count - len(first))])


def _largest(swings: np.ndarray, cells: np.ndarray, count: int) -> np.ndarray:
    """Those of the cells with the largest swings, falling; ties go to the earlier."""
    if 0 < count < len(cells) // 8:
        cells = cells[swings[cells] >= np.partition(swings[cells], -count)[-count]]
    return cells[(-swings[cells]).argsort(kind="stable")[: max(count, 0)]]
