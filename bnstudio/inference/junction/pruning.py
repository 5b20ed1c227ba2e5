"""Exact answers from several small trees, for a network whose whole tree is too large or too slow.

A node that is no ancestor of a target or a finding is barren and can be left out (Shachter, 1986), and an observed
node no longer links its neighbours. So each tree here serves one set of findings and a group of targets.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from bnstudio import progress
from bnstudio.errors import ImpossibleEvidence, TooLarge
from bnstudio.inference.factors import factorize
from bnstudio.inference.junction.solver import Solver
from bnstudio.inference.junction.tree import Tree, plan_tree
from bnstudio.inference.marginals import spans_of
from bnstudio.model.evidence import Resolved
from bnstudio.model.network import Network

Part = Tree | TooLarge


def pruned_tree(net: Network, findings: Resolved, targets: Iterable[str], search: bool = True) -> Tree:
    kept = net.dag.ancestral_set([*targets, *findings.observed, *findings.likelihoods])
    return plan_tree(factorize(net, [name for name in net.nodes if name in kept]), findings.observed, search)


def plan_parts(net: Network, findings: Resolved, targets: Collection[str], budget: float) -> list[Part] | None:
    """Trees that cover the targets, with an error wherever one is too large. None if they cost more than `budget`."""
    planner, parts = _Planner(net, findings, budget), []
    try:
        for part in planner.parts(targets):
            parts.append(part)
            planner.spend(part.cost if isinstance(part, Tree) else math.inf)
    except _OverBudget:
        return None
    return parts


def solve_parts(
    net: Network, findings: Resolved, targets: Sequence[str], parts: Sequence[Part]
) -> tuple[np.ndarray, dict[str, slice], float]:
    """The arguments for `Beliefs` of the targets that the trees cover."""
    spans, missing = spans_of(net, targets), set(targets)
    flat, log_evidence = np.zeros(sum(len(net.nodes[name].states) for name in targets)), math.nan
    trees = [part for part in parts if isinstance(part, Tree)]
    for done, tree in enumerate(trees):
        progress.report("Computing beliefs, part by part", done / len(trees))
        solver = Solver(tree)
        readout = solver.readout([name for name in tree.factors.index if name in missing])
        (log_evidence,), (numbers,), _ = solver.answer(net.nodes, findings, readout)
        if log_evidence == -math.inf:
            raise ImpossibleEvidence
        for name, span in readout.spans.items():
            flat[spans[name]] = numbers[span]
            missing.remove(name)
    return flat, {name: span for name, span in spans.items() if name not in missing}, float(log_evidence)


class _OverBudget(Exception):
    pass


class _Planner:
    """Halves a group of targets for as long as its tree is too large, or the halves are cheaper."""

    def __init__(self, net: Network, findings: Resolved, budget: float) -> None:
        self._net, self._findings, self._budget, self._spent = net, findings, budget, 0.0

    def spend(self, cost: float) -> None:
        self._spent += cost
        if self._spent > self._budget:
            raise _OverBudget

    def parts(self, targets: Collection[str]) -> Iterator[Part]:
        """The first is for the findings alone; if that one is too large, so is every other."""
        dag, core = self._net.dag, self._plan(())
        yield core
        if isinstance(core, TooLarge):
            return
        pending = set(targets) - core.factors.index.keys()
        groups: list[tuple[list[str], Part | None]] = [([name for name in dag.order if name in pending], None)]
        while groups:
            progress.report("Finding what can be computed exactly", 1 - len(pending) / max(len(targets), 1))
            group, part = groups.pop()
            if not (group := [name for name in group if name in pending]):
                continue
            part, lowest = part or self._plan(group), self._lowest(group)
            if isinstance(part, TooLarge) and len(group) > 1:
                groups += ((half, None) for half in _halves(group))
                continue
            if isinstance(part, Tree) and len(lowest) > 1 and part.cost > 4 * part.planning_cost:
                # Each half brings its ancestors along.
                halves = [(half, self._plan(half)) for half in _halves(lowest)]
                if sum(tree.cost if isinstance(tree, Tree) else math.inf for _, tree in halves) < part.cost:
                    groups += halves
                    continue
            # A descendant's tree would hold all of one that is too large.
            pending -= part.factors.index.keys() if isinstance(part, Tree) else dag.descendant_set(group)
            yield part

    def _lowest(self, group: Sequence[str]) -> list[str]:
        dag = self._net.dag
        above = dag.ancestral_set(parent for name in group for parent in dag.parents[name])
        return [name for name in group if name not in above]

    def _plan(self, group: Sequence[str]) -> Part:
        # A group that can still be halved is not worth a search, nor is one that has a whole tree to fall back on.
        search = self._budget == math.inf and len(self._lowest(group)) < 2
        try:
            tree = pruned_tree(self._net, self._findings, group, search)
        except TooLarge as error:
            return error.with_traceback(None)
        self.spend(tree.planning_cost)
        return tree


def _halves(group: list[str]) -> tuple[list[str], list[str]]:
    """The later half first, so that a stack gives the earlier one back first."""
    return group[len(group) // 2 :], group[: len(group) // 2]
