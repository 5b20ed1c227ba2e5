"""`Engine`: a network compiled once into a junction tree, for all its beliefs under findings that keep changing."""

import contextlib
import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.errors import DataError, ImpossibleEvidence, ModelError, TooLarge
from bnstudio.inference.beam import beam_search
from bnstudio.inference.factors import factorize, is_chained
from bnstudio.inference.junction.noisy import parameter_gradient
from bnstudio.inference.junction.pruning import plan_affordable, plan_parts, pruned_tree, solve_parts, solvers
from bnstudio.inference.junction.solver import Solver
from bnstudio.inference.junction.tree import Tree, plan_tree
from bnstudio.inference.marginals import marginals
from bnstudio.inference.maximization import explanations, map_query
from bnstudio.inference.planning import quick_plan
from bnstudio.inference.question import Situation, pose
from bnstudio.inference.results import Beliefs, Explanation, end_to_end
from bnstudio.model.distributions import NoisyMax
from bnstudio.model.evidence import Resolved, intervened, resolve
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import require_finished

_NO_FINDINGS = Resolved({}, {}, {})
_SMALL_PARTS = 2e8  # in cells, with their planning
_WORTH_A_BEAM = 8  # how many times its planning a pass over the tree must cost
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
        tree = _whole_tree(net)
        self._whole = Solver(tree) if tree else None
        self._prunes = self._whole is None or _is_quicker_in_parts(net, self._whole.tree)

    def __reduce__(self) -> tuple[type, tuple[Network]]:
        """Only the network is pickled, so that an engine can go to another process."""
        return Engine, (self.net,)

    def __repr__(self) -> str:
        return f"<Engine for {self.net!r}>"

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
        net, findings = self.net, resolve(self.net, evidence)
        names = None if targets is None else net.checked_names(targets)
        if self._prunes:
            cut, wanted = intervened(net, findings), tuple(net.nodes) if names is None else names
            try:
                trees = self._parts(cut, findings, wanted)
            except TooLarge as error:
                return self._by_elimination(evidence, wanted, error)
            if trees:
                return self._from_parts(cut, findings, wanted, trees)
        solver = self._whole_solver()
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
        findings = resolve(self.net, evidence)
        net = intervened(self.net, findings) if self._prunes else self.net
        solver = self._solver_for(net, findings, ())
        net = self.net if solver is self._whole else net
        return _exact_if_certain(findings, solver.answer(net.nodes, findings, solver.nothing).log_evidence.item())

    def mpe(self, evidence: Evidence | None = None) -> Explanation:
        """The most probable states of all unobserved nodes together."""
        solver, nodes = self._whole, self.net.nodes
        # The auxiliary variables of a noisy-MAX chain must be summed out first, which this tree's order does not do.
        if solver is None or len(solver.tree.factors.sizes) > len(nodes):
            return map_query(self.net, None, evidence)
        if solver.tree.cost > _WORTH_A_BEAM * solver.tree.planning_cost:
            question = pose(Situation.of(self.net, evidence), None)
            if (found := beam_search(quick_plan(question), 1, solver.tree.cost)) is not None:
                with contextlib.suppress(TooLarge):  # P(e) may fit only in this tree's better order
                    return explanations(question, found)[0]
        findings = resolve(self.net, evidence)
        log_evidence = _possible(findings, solver.answer(nodes, findings, solver.nothing).log_evidence.item())
        states, log_joint = solver.most_probable(nodes, findings)
        best = zip(nodes.items(), states, strict=False)
        assignment = {name: node.states[state] for (name, node), state in best if name not in findings.observed}
        return Explanation(assignment, log_joint, log_evidence)

    def family_beliefs(self, evidence: Evidence | None = None) -> dict[str, np.ndarray]:
        """P(parents, node | e) as (rows, states). A noisy-MAX node that is too wide to expand is left out."""
        findings = resolve(self.net, evidence)
        names = [name for name, node in self.net.nodes.items() if not is_chained(node)]
        trees = self._parts(self.net, findings, names)
        if trees is None:
            return self._by_family(*self._families(self._whole_solver(), findings, names, False))
        found: dict[str, np.ndarray] = {}
        for solver, own in solvers(trees, findings, names):
            found |= self._by_family(*self._families(solver, findings, own, False))
        return {name: found[name] for name in names}

    def gradient(self, evidence: Evidence | None = None, nodes: Iterable[str] | None = None) -> dict[str, np.ndarray]:
        """d ln P(e) / d entry, each entry varying alone, in the shape of a node's `rows` or noisy-MAX `parameters`."""
        names = tuple(self.net.nodes) if nodes is None else self.net.checked_names(nodes)
        return self._by_family(*self.flat_gradient(evidence, names))

    def flat_gradient(self, evidence: Evidence | None, names: Sequence[str]) -> tuple[Mapping[str, slice], np.ndarray]:
        """`gradient` for distinct nodes, as each one's span and all their numbers end to end."""
        findings, nodes = resolve(self.net, evidence), self.net.nodes
        spans, numbers = self._families(self._solver_for(self.net, findings, names), findings, names, True)
        for name in findings.interventions.keys() & spans.keys():
            numbers[spans[name]] = 0
        if not any(isinstance(nodes[name].distribution, NoisyMax) for name in names):
            return spans, numbers
        parts = {name: parameter_gradient(nodes[name], numbers[span]) for name, span in spans.items()}
        spans = end_to_end({name: part.size for name, part in parts.items()})
        return spans, np.concatenate(list(parts.values()), axis=None)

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
            solver = self._solver_for(net, known, [*targets, *families, *ever])
            codes = np.ascontiguousarray(codes[:, [name in solver.tree.factors.index for name in net.nodes]])
        readout = solver.readout(targets, families)
        log_evidence, beliefs, counts = solver.answer_rows(net.nodes, _NO_FINDINGS, readout, codes, weights)
        by_target = {name: beliefs[:, span] for name, span in readout.spans.items()}
        return Batch(log_evidence, by_target, self._by_family(readout.family_spans, counts))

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

    def _whole_solver(self) -> Solver:
        assert self._whole is not None  # without it, parts have no budget to fall short of
        return self._whole

    def _parts(self, net: Network, findings: Resolved, names: Sequence[str]) -> list[Tree] | None:
        """Small trees for these nodes, or None if the whole tree is better."""
        budget = self._whole.tree.cost if self._whole else math.inf
        return plan_parts(net, findings, names, budget) if self._prunes else None

    def _solver_for(self, net: Network, findings: Resolved, targets: Iterable[str]) -> Solver:
        """One tree for all the targets."""
        try:
            return Solver(pruned_tree(net, findings, targets)) if self._prunes else self._whole_solver()
        except TooLarge:
            if self._whole is None:
                raise
            return self._whole

    def _families(
        self, solver: Solver, findings: Resolved, names: Iterable[str], derivative: bool
    ) -> tuple[Mapping[str, slice], np.ndarray]:
        readout = solver.readout((), names, derivative)
        log_evidence, _, numbers = solver.answer(self.net.nodes, findings, readout)
        _possible(findings, log_evidence.item())
        return readout.family_spans, numbers

    def _by_family(self, spans: Mapping[str, slice], numbers: np.ndarray) -> dict[str, np.ndarray]:
        nodes = self.net.nodes
        return {name: numbers[span].reshape(-1, len(nodes[name].states)) for name, span in spans.items()}


def _whole_tree(net: Network) -> Tree | None:
    """None if it is too large. A long search for its shape is skipped where the parts are far smaller anyway."""
    factors, tree = factorize(net), None
    with contextlib.suppress(TooLarge):
        tree = plan_tree(factors, search_below=_SMALL_PARTS)
    if tree and tree.searched:
        return tree
    if plan_parts(net, _NO_FINDINGS, net.nodes, _SMALL_PARTS / 4 if tree else _SMALL_PARTS) is None:
        with contextlib.suppress(TooLarge):
            return plan_tree(factors)
    return tree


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
    if numbers.shape != (len(codes),) or not np.isfinite(numbers).all():
        raise DataError("Give one finite weight for each row.")
    return np.require(codes, np.int32, ["C", "W"]), numbers
