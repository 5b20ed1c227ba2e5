"""What to observe next: each node's mutual information with a target, given the findings.

One propagation for each state of the target gives its joint distribution with every other node at once.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio import progress
from bnstudio.analysis.engines import Model, engine_of, network_of
from bnstudio.analysis.relevance import bayes_ball
from bnstudio.display import Cell, Grid, Tabular
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network

_NOISE_BITS = 1e-15  # of rounding, as a share of the target's entropy


@dataclass(frozen=True)
class Outcome:
    """One state that an observation may show: its probability now, and the target's belief after it."""

    state: str
    probability: float
    belief: dict[str, float] | None  # None if the state is impossible


@dataclass(frozen=True, repr=False, eq=False)
class Ranking(Tabular):
    """`bits` runs from the most informative node down, and ends with the zeros of those that are irrelevant."""

    net: Network
    target: str
    belief: dict[str, float]
    entropy: float  # of the target in bits, which is the most that any observation can give
    bits: dict[str, float]
    joint: np.ndarray  # P(target, node | findings): a row for each target state, and the nodes' columns in `spans`
    spans: Mapping[str, slice]

    def share(self, node: str) -> float:
        """The part of the target's uncertainty that observing a node is expected to remove, from 0 to 1."""
        return min(self.bits[node] / self.entropy, 1.0) if self.entropy else 0.0

    def outcomes(self, node: str) -> tuple[Outcome, ...]:
        """Empty for a node that is irrelevant, since every outcome leaves the target's belief as it is."""
        states = self.net.node(node).states
        if node not in self.spans or not self.bits.get(node):
            return ()
        outcomes = []
        for state, column in zip(states, self.joint[:, self.spans[node]].T, strict=True):
            total = float(column.sum())
            belief = dict(zip(self.belief, (column / total).tolist(), strict=True)) if total else None
            outcomes.append(Outcome(state, total, belief))
        return tuple(outcomes)

    def grid(self, top: int | None = None) -> Grid:
        rows = [(name, bits, self.share(name)) for name, bits in list(self.bits.items())[:top]]
        return Grid(("node", "bits", "share"), rows, f"The uncertainty about {self.target} is {self.entropy:.6g} bits.")

    def outcome_grid(self, nodes: Iterable[str]) -> Grid:
        rows: list[Sequence[Cell]] = [
            (name, each.state, each.probability, *map((each.belief or {}).get, self.belief))
            for name in nodes
            for each in self.outcomes(name)
        ]
        return Grid(("node", "outcome", "probability", *(f"{self.target} = {state}" for state in self.belief)), rows)


def rank_observations(
    model: Model, target: str, evidence: Evidence | None = None, candidates: Iterable[str] | None = None
) -> Ranking:
    """Rank the unobserved nodes, or those among the candidates, by what each would tell about the target."""
    net = network_of(model)
    states = net.node(target).states
    findings = net.checked_findings(evidence)
    ball = bayes_ball(net, [target], findings)
    names = net.nodes if candidates is None else net.checked_names(candidates)
    unobserved = [name for name in names if name != target and name not in ball.observed]
    relevant = [name for name in unobserved if name not in ball.irrelevant]

    engine = engine_of(model)
    belief = engine.beliefs(findings, [target]).array(target)
    possible = np.flatnonzero(belief)
    entropy = float(belief[possible] @ -np.log2(belief[possible])) + 0.0
    bits = dict.fromkeys(unobserved, 0.0)
    joint = np.empty((len(states), 0))
    spans: Mapping[str, slice] = {}
    if relevant and len(possible) > 1:
        given = []
        for done, state in enumerate(possible):
            progress.report("Ranking observations", done / len(possible))
            given.append(engine.beliefs({**findings, target: states[state]}, relevant))
        spans = given[0].spans
        conditional = np.array([beliefs.flat for beliefs in given])
        joint = np.zeros((len(states), conditional.shape[1]))
        joint[possible] = belief[possible, None] * conditional
        information = _information(belief[possible], conditional, [spans[name] for name in relevant])
        information[information <= _NOISE_BITS * entropy] = 0
        bits.update(zip(relevant, information.tolist(), strict=True))
    ranked = {name: bits[name] for name in sorted(bits, key=bits.__getitem__, reverse=True)}
    return Ranking(net, target, dict(zip(states, belief.tolist(), strict=True)), entropy, ranked, joint, spans)


def _information(belief: np.ndarray, conditional: np.ndarray, spans: list[slice]) -> np.ndarray:
    """For each span of columns, the expected divergence of P(node | target) from P(node), in bits."""
    marginal = belief @ conditional
    change = np.divide(conditional - marginal, marginal, out=np.zeros_like(conditional), where=marginal > 0)
    # The term `change` sums to 0 over each node. Taking it off leaves no terms to cancel, so small values are exact.
    terms = conditional * np.log1p(change, out=np.zeros_like(change), where=change > -1) - marginal * change
    edges = [edge for span in spans for edge in (span.start, span.stop)]
    return np.add.reduceat(np.append(belief @ terms, 0), edges)[::2] / np.log(2)
