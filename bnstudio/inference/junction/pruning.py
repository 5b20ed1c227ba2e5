"""Exact answers from several small trees, for a network whose whole tree is too large or too slow.

A node that is no ancestor of a target or a finding is barren and can be left out (Shachter, 1986), and an observed
node no longer links its neighbours. So each tree here serves one set of findings and a group of targets.
"""

import contextlib
import math
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from bnstudio import progress
from bnstudio.errors import ImpossibleEvidence, TooLarge
from bnstudio.inference.factors import factorize
from bnstudio.inference.junction.solver import Solver
from bnstudio.inference.junction.tree import Tree, plan_tree
from bnstudio.inference.results import spans_of
from bnstudio.model.evidence import Resolved
from bnstudio.model.network import Network

Part = Tree | TooLarge
_WORTH_PLANNING_AGAIN = 4  # how many times its planning a tree must cost
_ALLOWANCE = 4e8  # in cells: a second or two


def pruned_tree(net: Network, findings: Resolved, targets: Iterable[str], search: bool = True) -> Tree:
    kept = net.dag.ancestral_set([*targets, *findings.observed, *findings.likelihoods])
    factors = factorize(net, [name for name in net.nodes if name in kept])
    return plan_tree(factors, findings.observed, math.inf if search else 0)


def plan_parts(net: Network, findings: Resolved, targets: Collection[str], budget: float) -> list[Tree] | None:
    """Trees that cover the targets, or None if they cost more than `budget`. With no budget, may raise `TooLarge`."""
    planner, trees = _Planner(net, findings, budget, insists=budget == math.inf), []
    try:
        for part in planner.parts(targets):
            if isinstance(part, TooLarge):
                if budget < math.inf:
                    return None
                raise part
            planner.spend(part.cost)
            trees.append(part)
    except _OverBudget:
        return None
    return trees


def plan_affordable(net: Network, findings: Resolved, targets: Collection[str]) -> tuple[list[Tree], TooLarge | None]:
    """Trees for as many targets as fit without a search for each, and the first reason why another does not."""
    parts = list(_Planner(net, findings, math.inf, insists=False).parts(targets))
    return [p for p in parts if isinstance(p, Tree)], next((p for p in parts if isinstance(p, TooLarge)), None)


def solvers(trees: Sequence[Tree], findings: Resolved, targets: Iterable[str]) -> Iterator[tuple[Solver, list[str]]]:
    """A solver for each tree that is needed, with the targets that it is to answer."""
    missing = set(targets)
    for done, tree in enumerate(reversed(trees)):  # a later tree often holds all of an earlier one
        progress.report("Computing beliefs, part by part", done / len(trees))
        names = [name for name in tree.factors.index if name in missing]
        if done and not names:
            continue
        if not tree.searched and tree.cost > _WORTH_PLANNING_AGAIN * tree.planning_cost:
            with contextlib.suppress(TooLarge):  # the search lowers time, which can raise memory
                tree = plan_tree(tree.factors, findings.observed)
        missing.difference_update(names)
        yield Solver(tree), names


def solve_parts(
    net: Network, findings: Resolved, targets: Sequence[str], trees: Sequence[Tree]
) -> tuple[np.ndarray, dict[str, slice], float]:
    """The arguments for `Beliefs` of the targets that the trees cover."""
    found: dict[str, np.ndarray] = {}
    log_evidence = math.nan
    for solver, names in solvers(trees, findings, targets):
        readout = solver.readout(names)
        (log_evidence,), (numbers,), _ = solver.answer(net.nodes, findings, readout)
        if log_evidence == -math.inf:
            raise ImpossibleEvidence
        found |= {name: numbers[span] for name, span in readout.spans.items()}
    spans = spans_of(net, [name for name in targets if name in found])
    return np.concatenate([np.empty(0), *(found[name] for name in spans)]), spans, float(log_evidence)


class _OverBudget(Exception):
    pass


class _Planner:
    """Halves a group of targets for as long as its tree is too large, or the halves are cheaper.

    It gives up on a target at once, or if it `insists`, only after a search for a smaller tree. Once it has given up
    on one, the dear trees share an allowance: hundreds of them, each just within the limit, would take minutes.
    """

    def __init__(self, net: Network, findings: Resolved, budget: float, insists: bool) -> None:
        self._net, self._findings, self._budget, self._insists, self._spent = net, findings, budget, insists, 0.0
        self._refusal: TooLarge | None = None
        self._allowance = _ALLOWANCE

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
        if self._budget == math.inf and groups[0][0]:
            groups.append((groups[0][0][-1:], None))  # the deepest target is the likeliest to be out of reach
        while groups:
            progress.report("Finding what can be computed exactly", 1 - len(pending) / max(len(targets), 1))
            group, part = groups.pop()
            if not (group := [name for name in group if name in pending]):
                continue
            part, lowest = part or self._plan(group), self._lowest(group)
            # When every target is needed, it is the lowest ones that decide.
            if isinstance(part, TooLarge) and len(split := lowest if self._insists else group) > 1:
                groups += ((half, None) for half in _halves(split))
                continue
            if isinstance(part, Tree) and len(lowest) > 1 and part.cost > _WORTH_PLANNING_AGAIN * part.planning_cost:
                # Each half brings its ancestors along.
                halves = [(half, self._plan(half)) for half in _halves(lowest)]
                if sum(tree.cost if isinstance(tree, Tree) else math.inf for _, tree in halves) < part.cost:
                    groups += halves
                    continue
            if isinstance(part, TooLarge):
                self._refusal = self._refusal or part
            elif self._refusal and _is_dear(part):
                self._allowance -= part.cost
            # A descendant's tree would hold all of one that is too large.
            pending -= part.factors.index.keys() if isinstance(part, Tree) else dag.descendant_set(group)
            yield part

    def _lowest(self, group: Sequence[str]) -> list[str]:
        dag = self._net.dag
        above = dag.ancestral_set(parent for name in group for parent in dag.parents[name])
        return [name for name in group if name not in above]

    def _plan(self, group: Sequence[str]) -> Part:
        search = self._insists and len(self._lowest(group)) < 2 if group else self._budget == math.inf
        try:
            tree = pruned_tree(self._net, self._findings, group, search)
        except TooLarge as error:
            return error.with_traceback(None)
        self.spend(tree.planning_cost)
        return self._refusal if self._refusal and _is_dear(tree) and tree.cost > self._allowance else tree


def _is_dear(tree: Tree) -> bool:
    return tree.cost > tree.planning_cost / 8


def _halves(group: list[str]) -> tuple[list[str], list[str]]:
    """The later half first, so that a stack gives the earlier one back first."""
    return group[len(group) // 2 :], group[: len(group) // 2]
