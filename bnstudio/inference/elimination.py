"""Posteriors by sum-product variable elimination (Koller and Friedman, 2009, chapter 9)."""

import math
from collections.abc import Iterable

import numpy as np

from bnstudio import limits
from bnstudio.errors import ImpossibleEvidence, ModelError, TooLarge
from bnstudio.inference.execution import Run, execute, sum_at_once
from bnstudio.inference.planning import CELL_BYTES, Order, is_auto, plan_for
from bnstudio.inference.possibility import require_rest_possible
from bnstudio.inference.question import Question, Situation, pose, pose_on
from bnstudio.inference.results import Posterior
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

_MOST_TARGETS = 64  # the axes that a numpy array can have


def query(
    net: Network, targets: Iterable[str], evidence: Evidence | None = None, *, order: Order = "auto", prune: bool = True
) -> Posterior:
    """The joint posterior of the targets. `order` is as for `plan`; `prune` drops what Bayes-Ball finds irrelevant."""
    if targets is None:
        raise ModelError("Name the nodes whose posterior you want.")
    require_finished(net)
    question = pose(Situation.of(net, evidence), targets, False, prune)
    if is_auto(order) and (table := sum_at_once(question)) is not None:
        return _posterior(question, table)
    return checked_posterior(execute(plan_for(question, order)))


def checked_posterior(run: Run) -> Posterior:
    """The last factor, normalised. Raises `ImpossibleEvidence`, also for findings that were pruned."""
    if run.log_total == -math.inf:
        raise ImpossibleEvidence
    return _posterior(run.plan.question, run.normalized())


def _posterior(question: Question, kept: np.ndarray) -> Posterior:
    """Puts an axis back for each target that is observed or has one state."""
    require_rest_possible(question)
    (net, findings), targets = question.situation, question.targets
    states = tuple([net.nodes[name].states for name in targets])
    if len(question.kept) == len(targets):
        return Posterior(targets, states, kept)
    shape = [len(axis) for axis in states]
    if (needed := CELL_BYTES * math.prod(shape)) > limits.memory_limit():
        raise TooLarge.memory("This joint table", needed, limits.memory_limit(), targets)
    if len(targets) > _MOST_TARGETS:
        message = f"A joint table is over at most {_MOST_TARGETS} nodes, not {len(targets)}."
        raise TooLarge(message, len(targets), _MOST_TARGETS, targets)
    table = np.zeros(shape)
    cells = (findings.observed.get(n, slice(None) if size > 1 else 0) for n, size in zip(targets, shape, strict=True))
    table[tuple(cells)] = kept
    return Posterior(targets, states, table)


def run_evidence(situation: Situation, retain: bool = False) -> Run:
    """Sum out all but the barren nodes. The run's `log_total` is ln P(e); raises `ImpossibleEvidence` if P(e) is 0."""
    run = execute(plan_for(pose_on(situation, situation.ancestors())), retain=retain)
    if run.log_total == -math.inf:
        raise ImpossibleEvidence
    return run
