"""`Engine`: a network compiled once into a junction tree, for all its beliefs under findings that keep changing."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.errors import DataError, ImpossibleEvidence, ModelError, TooLarge
from bnstudio.inference.factors import factorize, is_chained
from bnstudio.inference.junction.noisy import parameter_gradient
from bnstudio.inference.junction.pruning import plan_affordable, plan_parts, pruned_tree, solve_parts
from bnstudio.inference.junction.solver import Solver
from bnstudio.inference.junction.tree import Tree, plan_tree
from bnstudio.inference.junction.workspace import Readout
from bnstudio.inference.marginals import marginals
from bnstudio.inference.maximization import map_query
from bnstudio.inference.results import Beliefs, Explanation
from bnstudio.model.distributions import NoisyMax
from bnstudio.model.evidence import Resolved, intervened, resolve
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import require_finished

_NO_FINDINGS = Resolved({}, {}, {})
_PARTS_MUST_GAIN = 3  # since the whole tree reuses its messages, and parts do not


@dataclass(frozen=True, eq=False)
class Batch:
    """The answers for many rows of observations. An impossible row has -inf, beliefs of 0, and adds no counts."""

    log_evidence: np.ndarray  # (rows,)
    beliefs: dict[str, np.ndarray]  # (rows, states) for each target
    counts: dict[str, np.ndarray]  # for each family, the weighted sum of its posteriors, as (table rows, states)


class Engine:
    """Exact inference that reuses all it can from one question to the next. Several threads may share one.

    Where the whole tree would be too large or slow, each question gets small trees for the nodes that matter to it.
    """

    def __init__(self, net: Network) -> None:
        require_finished(net)
        self.net = net
        self._whole: Solver | None
        try:
            self._whole = Solver(plan_tree(factorize(net)))
        except TooLarge:
            self._whole = None
        self._prunes = self._whole is None or _is_quicker_in_parts(net, self._whole.tree)

    def updated(self, net: Network) -> "Engine":
        """An engine for an edited network. If only numbers changed, it shares this one's tree and messages."""
        old, new = self.net.nodes.values(), net.nodes.values()
        if net.dag is not self.net.dag and list(net.dag.parents.items()) != list(self.net.dag.parents.items()):
            return Engine(net)
        for node in compress(new, map(operator.is_not, old, new)):
            if len(node.bad_rows) or _shape(node) != _shape(self.net.nodes[node.name]):
                return Engine(net)
        engine = object.__new__(Engine)
        engine.net, engine._whole, engine._prunes = net, self._whole, self._prunes
        return engine

    def beliefs(self, evidence: Evidence | None = None, targets: Iterable[str] | None = None) -> Beliefs:
        """The posterior of each target, or of every node. Raises `TooLarge` unless all of them are affordable."""
        net, solver, findings = self.net, self._whole, resolve(self.net, evidence)
        names = None if targets is None else net.checked_names(targets)
        if solver is None or self._prunes:
            cut, wanted = intervened(net, findings), tuple(net.nodes) if names is None else names
            try:
                trees = plan_parts(cut, findings, wanted, solver.tree.cost if solver else math.inf)
            except TooLarge as error:
                return self._by_elimination(evidence, wanted, error)
            if trees:
                return self._from_parts(cut, findings, wanted, trees)
            assert solver is not None  # an infinite budget is always met
        readout = solver.everything if names is None else solver.readout(names)
        answers = solver.answer(net.nodes, findings, readout)
        return Beliefs(net, answers.beliefs[0], readout.spans, _possible(findings, answers.log_evidence.item()))

    def affordable_beliefs(self, evidence: Evidence | None = None) -> tuple[Beliefs, TooLarge | None]:
        """The beliefs that can be had exactly within the memory limit, and why any others cannot."""
        if self._whole:
            return self.beliefs(evidence), None
        findings, names = resolve(self.net, evidence), tuple(self.net.nodes)
        cut = intervened(self.net, findings)
        trees, too_large = plan_affordable(cut, findings, names)
        if not trees:  # not even P(e) is affordable, but Bayes-Ball may separate a node from the findings to blame
            return marginals(self.net, names, evidence, order="min-fill")
        return self._from_parts(cut, findings, names, trees), too_large

    def log_evidence(self, evidence: Evidence | None = None) -> float:
        """ln P(e), which is -inf for impossible findings."""
        net, solver, findings = self.net, self._whole, resolve(self.net, evidence)
        if solver is None or self._prunes:
            net = intervened(net, findings)
            solver = self._pruned_or_whole(net, findings, ())
            net = self.net if solver is self._whole else net
        return _exact_if_certain(findings, solver.answer(net.nodes, findings, solver.nothing).log_evidence.item())

    def mpe(self, evidence: Evidence | None = None) -> Explanation:
        """The most probable states of all unobserved nodes together."""
        solver, nodes = self._whole, self.net.nodes
        # The auxiliary variables of a noisy-MAX chain must be summed out first, which this tree's order does not do.
        if solver is None or len(solver.tree.factors.sizes) > len(nodes):
            return map_query(self.net, None, evidence)
        findings = resolve(self.net, evidence)
        log_evidence = _possible(findings, solver.answer(nodes, findings, solver.nothing).log_evidence.item())
        states, log_joint = solver.most_probable(nodes, findings)
        best = zip(nodes.items(), states, strict=False)
        assignment = {name: node.states[state] for (name, node), state in best if name not in findings.observed}
        return Explanation(assignment, log_joint, log_evidence)

    def family_beliefs(self, evidence: Evidence | None = None) -> dict[str, np.ndarray]:
        """P(parents, node | e) as (rows, states). A noisy-MAX node that is too wide to expand is left out."""
        names = [name for name, node in self.net.nodes.items() if not is_chained(node)]
        return self._by_family(*self._families(resolve(self.net, evidence), names, False))

    def gradient(self, evidence: Evidence | None = None) -> dict[str, np.ndarray]:
        """d ln P(e) / d entry, each entry varying alone, in the shape of a node's `rows` or noisy-MAX `parameters`."""
        findings = resolve(self.net, evidence)
        readout, numbers = self._families(findings, self.net.nodes, True)
        for name in findings.interventions:
            numbers[readout.family_spans[name]] = 0
        gradient = self._by_family(readout, numbers)
        for name, node in self.net.nodes.items():
            if isinstance(node.distribution, NoisyMax):
                gradient[name] = parameter_gradient(node.distribution, is_chained(node), gradient[name].ravel())
        return gradient

    def batch(
        self,
        codes: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        targets: Iterable[str] = (),
        families: Iterable[str] = (),
    ) -> Batch:
        """Many rows in one compiled loop. `codes` has a column of state indices for each node, with -1 for a blank."""
        net, targets, families = self.net, self.net.checked_names(targets), self.net.checked_names(families)
        codes, weights = _checked_rows(net, np.asarray(codes), weights)
        if wide := [name for name in families if is_chained(net.nodes[name])]:
            raise ModelError(f"The noisy-MAX node '{wide[0]}' has too many parents for its rows to be counted.")
        solver = self._whole
        if solver is None or self._prunes:
            always, ever = (compress(net.nodes, how(codes >= 0, axis=0).tolist()) for how in (np.all, np.any))
            known = Resolved(dict.fromkeys(always, 0), {}, {})
            solver = self._pruned_or_whole(net, known, [*targets, *families, *ever])
            codes = np.ascontiguousarray(codes[:, [name in solver.tree.factors.index for name in net.nodes]])
        readout = solver.readout(targets, families)
        log_evidence, beliefs, counts = solver.answer_rows(net.nodes, _NO_FINDINGS, readout, codes, weights)
        by_target = {name: beliefs[:, span] for name, span in readout.spans.items()}
        return Batch(log_evidence, by_target, self._by_family(readout, counts))

    def _from_parts(self, cut: Network, findings: Resolved, names: Sequence[str], trees: Sequence[Tree]) -> Beliefs:
        flat, spans, log_evidence = solve_parts(cut, findings, names, trees)
        return Beliefs(self.net, flat, spans, _exact_if_certain(findings, log_evidence))

    def _by_elimination(self, evidence: Evidence | None, names: Sequence[str], error: TooLarge) -> Beliefs:
        """The last resort, since elimination also drops what Bayes-Ball separates. P(e) may come out as NaN."""
        if len(names) < len(self.net.nodes):
            beliefs, too_large = marginals(self.net, names, evidence, order="min-fill")
            if not too_large:
                return beliefs
        raise error

    def _pruned_or_whole(self, net: Network, findings: Resolved, targets: Iterable[str]) -> Solver:
        try:
            return Solver(pruned_tree(net, findings, targets))
        except TooLarge:
            if self._whole is None:
                raise
            return self._whole

    def _families(self, findings: Resolved, names: Iterable[str], derivative: bool) -> tuple[Readout, np.ndarray]:
        solver = self._whole or Solver(pruned_tree(self.net, findings, names))
        readout = solver.readout((), names, derivative)
        log_evidence, _, numbers = solver.answer(self.net.nodes, findings, readout)
        _possible(findings, log_evidence.item())
        return readout, numbers

    def _by_family(self, readout: Readout, numbers: np.ndarray) -> dict[str, np.ndarray]:
        nodes = self.net.nodes
        return {name: numbers[span].reshape(-1, len(nodes[name].states)) for name, span in readout.family_spans.items()}


def _is_quicker_in_parts(net: Network, whole: Tree) -> bool:
    """Whether planning small trees for each question beats the whole one, as in a two-layer diagnostic network."""
    budget = whole.cost / _PARTS_MUST_GAIN
    return budget > 4 * whole.planning_cost and plan_parts(net, _NO_FINDINGS, net.nodes, budget) is not None


def _shape(node: Node) -> tuple[int, bool]:
    """All that a tree needs to know of a node, apart from its parents."""
    return len(node.states), is_chained(node)


def _exact_if_certain(findings: Resolved, log_evidence: float) -> float:
    """Without any observation P(e) is 1, and rounding must not say otherwise."""
    if findings.likelihoods:
        return log_evidence
    return min(log_evidence, 0.0) if len(findings.observed) > len(findings.interventions) else 0.0


def _possible(findings: Resolved, log_evidence: float) -> float:
    if log_evidence == -math.inf:
        raise ImpossibleEvidence
    return _exact_if_certain(findings, log_evidence)


def _checked_rows(net: Network, codes: np.ndarray, weights: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    """The kernels trust their input."""
    if codes.ndim != 2 or codes.shape[1] != len(net.nodes) or codes.dtype.kind not in "iu":
        raise DataError(f"Give the rows as whole numbers, in {len(net.nodes)} columns: one for each node.")
    lowest, highest = codes.min(axis=0, initial=0).tolist(), codes.max(axis=0, initial=0).tolist()
    for node, low, high in zip(net.nodes.values(), lowest, highest, strict=True):
        if low < -1 or high >= len(node.states):
            raise DataError(f"'{node.name}' has no state number {low if low < -1 else high}.")
    numbers = np.ones(len(codes)) if weights is None else np.array(weights, np.float64)
    if numbers.shape != (len(codes),):
        raise DataError("Give one weight for each row.")
    return np.require(codes, np.int32, ["C", "W"]), numbers
