"""The check that the findings which pruning left out are possible, so that it never hides impossible evidence."""

import math
from collections.abc import Collection

import numpy as np

from bnstudio.errors import ImpossibleEvidence
from bnstudio.graph.dag import reachable
from bnstudio.inference.execution import execute
from bnstudio.inference.factors import is_chained, reduced_rows
from bnstudio.inference.forward import weighted_batch
from bnstudio.inference.guides import guides
from bnstudio.inference.planning import plan_for
from bnstudio.inference.question import Question, Situation, pose_on
from bnstudio.model.node import Node

_WORTH_SAMPLING = 10**7  # operations
_SAMPLES = 2000


def require_rest_possible(question: Question) -> None:
    """Raise `ImpossibleEvidence` if the findings outside a question's tables have probability 0.

    They share no uncertain variable with the question, so its own run checks all the others. One possible world is
    proof enough, and is usually found at once; only otherwise is their probability worked out.
    """
    situation = question.situation
    net, findings = situation
    tables = question.parts.scopes
    doubtful = [n for n, state in findings.observed.items() if n not in tables and _has_zero(net.nodes[n], state)]
    doubtful += [n for n, weights in findings.likelihoods.items() if n not in tables and not weights.all()]
    if not doubtful or _finds_witness(situation, doubtful):
        return
    unobserved = {name: [p for p in parents if p not in findings.observed] for name, parents in net.dag.parents.items()}
    rest = pose_on(situation, reachable(unobserved, doubtful))
    plan = plan_for(rest)
    if plan.operations > _WORTH_SAMPLING:
        _, log_weights = weighted_batch(
            situation, rest.parts.scopes, guides(situation), _SAMPLES, np.random.default_rng(0)
        )
        if log_weights.max() > -math.inf:
            return
    if execute(plan).log_total == -math.inf:
        raise ImpossibleEvidence


def _has_zero(node: Node, state: int) -> bool:
    """Whether some states of its parents may rule this state out."""
    return is_chained(node) or int(np.count_nonzero(node.rows[:, state])) < len(node.rows)


def _finds_witness(situation: Situation, doubtful: Collection[str]) -> bool:
    """Work up from the findings, fixing a node's parents only where some of their states would rule its own out."""
    net, findings = situation
    states = {name: int(weights.argmax()) for name, weights in findings.likelihoods.items() if name in doubtful}
    states |= findings.observed
    unexplained = set(doubtful)
    for name in reversed(net.dag.order):
        if name not in unexplained:
            continue
        node = net.nodes[name]
        if is_chained(node):
            return False
        chances = reduced_rows(node, node.rows, states)[..., states[name]]
        possible = np.count_nonzero(chances)
        if possible == chances.size:
            continue
        free = [net.nodes[p] for p, size in zip(node.parents, node.parent_sizes, strict=True) if size > 1]
        free = [parent for parent in free if parent.name not in states]
        # Looking one generation ahead avoids most dead ends.
        for later_axes, parent in enumerate(reversed(free)):
            if not is_chained(parent):
                rows = reduced_rows(parent, parent.rows, states).reshape(-1, len(parent.states))
                chances = chances * np.add.reduce(rows).reshape(-1, *[1] * later_axes)
        best = np.unravel_index(chances.argmax(), chances.shape)
        if not chances[best]:
            return False
        for parent, state in zip(free, best, strict=True):
            states[parent.name] = int(state)
            unexplained.add(parent.name)
    return True
