"""Several nodes' posteriors for one set of findings, by whichever exact engine is quicker for a single use."""

import contextlib
import math
from collections.abc import Iterable

import numpy as np

from bnstudio import progress
from bnstudio.errors import TooLarge
from bnstudio.graph.ball import determined_by
from bnstudio.graph.dag import reachable
from bnstudio.inference.elimination import query, run_evidence
from bnstudio.inference.planning import OPERATIONS_PER_STEP, Order, is_auto, plan_for
from bnstudio.inference.question import Situation, pose_on
from bnstudio.inference.results import Beliefs, spans_of
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

_FEW_TARGETS = 3
_WORTH_COMPILING = 10**8  # operations that take about as long as loading the junction tree's kernels


def marginals(
    net: Network,
    targets: Iterable[str] | None = None,
    evidence: Evidence | None = None,
    *,
    order: Order = "auto",
    prune: bool = True,
) -> tuple[Beliefs, TooLarge | None]:
    """The beliefs that are affordable, and why any others are not. If P(e) is not, `log_evidence` is NaN.

    Any `order` or `prune` but the default asks for elimination, once for each target.
    """
    require_finished(net)
    names, situation = net.checked_names(net.nodes if targets is None else targets), Situation.of(net, evidence)
    if is_auto(order) and prune and len(names) > _FEW_TARGETS and _is_worth_compiling(situation, names):
        from bnstudio.inference.engine import Engine

        if targets is None:
            return Engine(net).affordable_beliefs(evidence)
        with contextlib.suppress(TooLarge):
            return Engine(net).beliefs(evidence, names), None

    order = order if isinstance(order, str) else list(order)
    tables, too_large, log_evidence = {}, None, math.nan
    hopeless: set[str] = set()
    for done, name in enumerate(names):
        progress.report("Computing beliefs", done / len(names))
        try:
            if name not in hopeless:
                tables[name] = query(net, [name], evidence, order=order, prune=prune).table
        except TooLarge as error:
            too_large = too_large or error
            hopeless |= _no_cheaper_than(situation, name)
    with contextlib.suppress(TooLarge):
        log_evidence = run_evidence(situation).log_total
    flat = np.concatenate([np.empty(0), *tables.values()])
    return Beliefs(net, flat, spans_of(net, tables), log_evidence), too_large


def _no_cheaper_than(situation: Situation, target: str) -> set[str]:
    """Nodes whose posteriors need every table that the target's does, so that they need not be planned."""
    net, findings = situation
    known = determined_by(net.dag, findings.observed, situation.functions(net.nodes))
    starts = situation.requisite([target]) if target in situation.ancestors() else {target}
    return reachable({name: set(below) - known for name, below in net.dag.children.items()}, starts - known)


def _is_worth_compiling(situation: Situation, targets: tuple[str, ...]) -> bool:
    tables = situation.ancestors(targets)
    budget = _WORTH_COMPILING / len(targets) - OPERATIONS_PER_STEP * len(tables)
    return budget < 0 or plan_for(pose_on(situation, tables), "min-fill").operations > budget
