"""The most probable joint state of some targets, for many records at once.

Branch and bound, a target at a time: the likeliest single states give a bound, and no state or partial assignment
that is less probable than the bound can belong to the answer. Most records are settled by the bound alone.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bnstudio import progress
from bnstudio.learning.table import BLANK

if TYPE_CHECKING:
    from bnstudio.learning.batches import Batches

_TIE = 1e-9  # in logarithms; closer than this, the earlier states win
_MOST_CANDIDATES = 256  # for each record; past that, elimination is quicker
_RECORDS_AT_ONCE = 2_000


def likeliest(probabilities: np.ndarray) -> np.ndarray:
    """The first of the most probable states in each row, whatever rounding did to a tie."""
    return np.argmax(probabilities >= probabilities.max(axis=1, keepdims=True) * (1 - _TIE), axis=1)


def joint_map(
    batches: "Batches", records: np.ndarray, log_evidence: np.ndarray, posteriors: dict[str, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The targets' state indices, and their probability given each record. The records must be possible."""
    marginals = list(posteriors.values())
    best = np.column_stack([likeliest(marginal) for marginal in marginals])
    if len(marginals) == 1:
        return best, np.take_along_axis(marginals[0], best, 1)[:, 0]
    positions = [list(batches.net.nodes).index(name) for name in posteriors]

    def log_probability(rows: np.ndarray, states: np.ndarray) -> np.ndarray:
        assumed = records[rows]
        assumed[:, positions[: states.shape[1]]] = states
        return batches.log_evidence(assumed, "Finding the joint states") - log_evidence[rows]

    bound = log_probability(np.arange(len(records)), best)
    with np.errstate(divide="ignore"):
        viable = [(marginal > 0) & (np.log(marginal) >= bound[:, None] - _TIE) for marginal in marginals]
    log_combinations = np.sum([np.log(states.sum(axis=1)) for states in viable], axis=0)
    hard = np.minimum(log_combinations, -bound) > np.log(_MOST_CANDIDATES)
    searched = np.flatnonzero((log_combinations > 0) & ~hard)
    for begin in range(0, len(searched), _RECORDS_AT_ONCE):
        rows = searched[begin : begin + _RECORDS_AT_ONCE]
        states, scores = np.empty((len(rows), 0), int), bound[rows]
        for allowed in viable:
            parent, state = np.nonzero(allowed[rows])
            rows, states = rows[parent], np.column_stack([states[parent], state])
            scores = log_probability(rows, states)
            kept = np.isfinite(scores) & (scores >= bound[rows] - _TIE)
            rows, states, scores = rows[kept], states[kept], scores[kept]
        np.maximum.at(bound, rows, scores)
        tied = np.flatnonzero(scores >= bound[rows] - _TIE)
        winners = tied[np.unique(rows[tied], return_index=True)[1]]
        best[rows[winners]] = states[winners]
    for done, row in enumerate(np.flatnonzero(hard).tolist()):
        progress.report("Finding the joint states", done / np.count_nonzero(hard))
        best[row], bound[row] = _by_elimination(batches, records[row], list(posteriors))
    return best, np.exp(np.minimum(bound, 0))


def _by_elimination(batches: "Batches", record: np.ndarray, targets: Sequence[str]) -> tuple[list[int], float]:
    from bnstudio.inference.maximization import map_query

    nodes = batches.net.nodes
    findings = {name: nodes[name].states[code] for name, code in zip(nodes, record, strict=True) if code != BLANK}
    answer = map_query(batches.net, targets, findings)
    return [nodes[name].index(answer.assignment[name]) for name in targets], answer.log_probability
