"""What drove a belief: the belief without each finding, and each finding's weight of evidence.

The weight of evidence is Good's ("Probability and the Weighing of Evidence", 1950), given the other findings.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bnstudio import progress
from bnstudio.analysis.engines import Model, engine_of, network_of
from bnstudio.analysis.relevance import Relevance, bayes_ball
from bnstudio.display import Grid, Tabular
from bnstudio.errors import ImpossibleEvidence
from bnstudio.model.evidence import resolve
from bnstudio.model.findings import Evidence, describe

if TYPE_CHECKING:
    from bnstudio.inference.engine import Engine

_RETRACTIONS_PER_GRADIENT = 5  # about equal in cost
_LEAST_SAFE_BELIEF = 1e-250


@dataclass(frozen=True)
class Impact:
    """The numbers are None for an intervention without which the other findings are impossible."""

    node: str
    finding: str  # in words
    without: dict[str, float] | None  # the target's belief if this finding alone is retracted
    change: float | None  # what the finding adds to the probability of the state
    weight: float | None  # in bits: 1 doubles the odds of the state, and -1 halves them


@dataclass(frozen=True, repr=False)
class Impacts(Tabular):
    target: str
    state: str
    belief: dict[str, float]
    impacts: tuple[Impact, ...]  # the largest change first

    def grid(self) -> Grid:
        rows = [(i.finding, i.without[self.state] if i.without else None, i.change, i.weight) for i in self.impacts]
        caption = f"P({self.target} = {self.state}) is {self.belief[self.state]:.6g}."
        return Grid(("finding", "without it", "change", "weight in bits"), rows, caption)


def finding_impact(model: Model, target: str, state: str | None = None, evidence: Evidence | None = None) -> Impacts:
    """How far each finding moves P(target = state), given all the others. The state is by default the likeliest."""
    net = network_of(model)
    states = net.node(target).states
    index = None if state is None else net.nodes[target].index(state)
    findings = net.checked_findings(evidence)
    engine = engine_of(model)
    belief = engine.beliefs(findings, [target]).array(target)
    index = int(belief.argmax()) if index is None else index

    ball = bayes_ball(net, [target], findings)
    # Retracting an intervention restores arcs, so it can matter even if the ball does not reach it now.
    mattering = [name for name in findings if name in ball.requisite_observations or name in ball.intervened]
    without: dict[str, np.ndarray | None] = dict.fromkeys(findings, belief)
    together = _retracted_together(engine, ball, belief)
    without.update(together)
    singly = [name for name in mattering if name not in together]
    for done, name in enumerate(singly):
        progress.report("Retracting findings", done / len(singly))
        try:
            without[name] = engine.beliefs({n: f for n, f in findings.items() if n != name}, [target]).array(target)
        except ImpossibleEvidence:
            without[name] = None

    now = dict(zip(states, belief.tolist(), strict=True))
    impacts = [
        _impact(name, describe(net.nodes[name], findings[name], name), states, index, belief, other)
        for name, other in without.items()
    ]
    impacts.sort(key=lambda impact: (abs(impact.change or 0), abs(impact.weight or 0)), reverse=True)
    return Impacts(target, states[index], now, tuple(impacts))


def _retracted_together(engine: "Engine", ball: Relevance, belief: np.ndarray) -> dict[str, np.ndarray]:
    """The belief without each finding that has no other below it, from one gradient for each state of the target.

    Without its finding such a node sums to 1, so P(the rest) is the sum of the derivatives in the column of any state
    that the finding allows (Darwiche, "A Differential Approach to Inference in Bayesian Networks", 2003).
    """
    net, findings, (target,) = ball.net, ball.findings, ball.targets
    # A state that the findings rule out has no logarithm to differentiate, and a retraction may bring it back.
    if target in findings or belief.min() < _LEAST_SAFE_BELIEF:
        return {}
    above = ball.dag.ancestral_set([target, *(parent for name in findings for parent in ball.dag.parents[name])])
    lowest = [
        name
        for name in findings
        if name in ball.requisite_nodes and name not in above and net.nodes[name].kind != "noisy-max"
    ]
    if len(lowest) <= _RETRACTIONS_PER_GRADIENT * len(belief):
        return {}
    resolved = resolve(net, findings)
    columns = resolved.observed | {name: int(weights.argmax()) for name, weights in resolved.likelihoods.items()}
    ratios = []
    for done, state in enumerate(net.nodes[target].states):
        progress.report("Retracting findings", done / len(belief))
        gradient = engine.gradient({**findings, target: state}, lowest)
        ratios.append([gradient[name][:, columns[name]].sum() for name in lowest])
    joint = np.transpose(ratios) * belief
    return dict(zip(lowest, joint / joint.sum(axis=1, keepdims=True), strict=True))


def _impact(
    node: str, finding: str, states: Sequence[str], index: int, belief: np.ndarray, without: np.ndarray | None
) -> Impact:
    if without is None:
        return Impact(node, finding, None, None, None)
    now, before = belief.tolist(), without.tolist()
    with_it, without_it = _log_odds(now, index), _log_odds(before, index)
    weight = 0.0 if with_it == without_it else with_it - without_it
    return Impact(node, finding, dict(zip(states, before, strict=True)), now[index] - before[index], weight)


def _log_odds(belief: list[float], index: int) -> float:
    against = sum(belief[:index]) + sum(belief[index + 1 :])  # 1 - p would lose a small rest
    if not against or not belief[index]:
        return math.inf if belief[index] else -math.inf
    return math.log2(belief[index]) - math.log2(against)
