"""Exact answers from smaller trees, for a network whose whole tree is too large or too slow.

A node that is no ancestor of a target or a finding is barren and can be left out (Shachter, 1986), and an observed
node no longer links its neighbours. So each tree here serves one set of observed nodes and a group of targets.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bnstudio import progress
from bnstudio.errors import ImpossibleEvidence, TooLarge
from bnstudio.inference.factors import factorize
from bnstudio.inference.junction.solver import Solver
from bnstudio.inference.junction.tree import Tree, plan_tree
from bnstudio.inference.marginals import marginals, spans_of
from bnstudio.inference.results import Beliefs
from bnstudio.model.evidence import Resolved, intervened, resolve
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network

PLANNING_COST = 50_000  # planning for one node takes as long as propagating this many cells


def pruned_tree(net: Network, findings: Resolved, targets: Iterable[str], effort: float = 1.0) -> Tree:
    kept = net.dag.ancestral_set([*targets, *findings.observed, *findings.likelihoods])
    return plan_tree(factorize(net, [name for name in net.nodes if name in kept]), findings.observed, effort)


def pruned_beliefs(
    net: Network, evidence: Evidence | None, targets: Sequence[str], partial: bool, budget: float = math.inf
) -> tuple[Beliefs, TooLarge | None] | None:
    """The targets' beliefs, from as few trees as is cheap. None if that cannot cost less than `budget`.

    With `partial`, targets that are too large are left out and the first such error is returned, not raised.
    """
    findings = resolve(net, evidence)
    cut = intervened(net, findings)
    try:
        core = pruned_tree(cut, findings, ())
    except TooLarge as error:
        if budget < math.inf:
            return None
        # Not even P(e) is affordable, but Bayes-Ball may yet separate a target from the findings that cause that.
        beliefs, too_large = marginals(net, targets, evidence, order="min-fill")
        if too_large and not partial:
            raise too_large from None
        return beliefs, too_large or (error if partial else None)
    least_cost = core.cost + PLANNING_COST * len(core.factors.index)

    # The other targets come with these, as their ancestors.
    above = cut.dag.ancestral_set(parent for name in targets for parent in cut.dag.parents[name])
    lowest = [name for name in targets if name not in above and name not in core.factors.index]
    spans = spans_of(net, targets)
    flat, missing = np.zeros(sum(len(net.nodes[name].states) for name in targets)), dict.fromkeys(targets)

    def solve(tree: Tree) -> float:
        solver = Solver(tree)
        readout = solver.readout([name for name in tree.factors.index if name in missing])
        (log_evidence,), (numbers,), _ = solver.answer(cut.nodes, findings, readout)
        if log_evidence == -math.inf:
            raise ImpossibleEvidence
        for name, span in readout.spans.items():
            flat[spans[name]] = numbers[span]
            del missing[name]
        return float(log_evidence)

    if least_cost * (len(lowest) + 1) >= budget:
        return None
    log_evidence, too_large, given_up = solve(core), None, set[str]()
    groups = [[name for name in cut.dag.order if name in missing]]
    while groups:
        progress.report("Computing beliefs, part by part", 1 - (len(missing) - len(given_up)) / max(len(targets), 1))
        group = [name for name in groups.pop() if name in missing and name not in given_up]
        if not group:
            continue
        try:
            tree = pruned_tree(cut, findings, group, effort=float(len(group) == 1))
            if len(group) == 1 or tree.cost < 4 * len(group) * least_cost + PLANNING_COST * len(tree.factors.index):
                solve(tree)
                continue
        except TooLarge as error:
            if len(group) == 1:
                if not partial:
                    raise
                # A descendant's tree would hold all of this one's.
                too_large, given_up = too_large or error, given_up | cut.dag.descendant_set(group)
                continue
        groups += group[len(group) // 2 :], group[: len(group) // 2]
    return Beliefs(
        net, flat, {name: span for name, span in spans.items() if name not in missing}, log_evidence
    ), too_large
