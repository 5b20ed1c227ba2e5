"""The best assignments of a max-elimination, best first, read back from the factors that it kept.

Going through the steps backwards, each variable's row tells exactly how much each of its states loses against the best.
So every assignment but the best is an earlier one up to some step, a worse state there, and the best states from then
on, and nothing is eliminated twice (Lawler, 1972; Nilsson, "An efficient algorithm for finding the M most probable
configurations in probabilistic expert systems", 1998).
"""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bnstudio import progress
from bnstudio.inference.execution import Run

# Logarithms this close are equal. The first state then wins, whatever a machine's last digits are.
TIE = 1e-10


class Assignment(NamedTuple):
    states: dict[int, int]  # of each maximised variable
    log_joint: float


class _Detour(NamedTuple):
    """An assignment not yet spelled out: the one of rank `parent`, but with another state at `step`."""

    ticks: int  # the loss in units of TIE, so that ties fall to the next fields
    parent: int
    step: int
    state: int
    loss: float


def maximizer(log_rows: np.ndarray) -> np.ndarray:
    """The first best state along the last axis."""
    return (log_rows >= np.maximum.reduce(log_rows, -1, keepdims=True) - TIE).argmax(-1)


def best_assignments(run: Run, count: int) -> list[Assignment]:
    """Up to `count` of them; none has probability 0. The run must have retained its factors."""
    if run.log_total == -math.inf:
        return []
    buckets = [bucket for bucket in reversed(run.plan.buckets) if bucket.operation == "max"]
    variables = [bucket.scope[0] for bucket in buckets]
    choices: dict[tuple[int, ...], tuple[int, list[tuple[int, float]]]] = {}

    def choice(step: int, states: dict[int, int]) -> tuple[int, list[tuple[int, float]]]:
        """The best state, and the loss of each other possible one. Runners-up mostly meet the same rows again."""
        key = (step, *map(states.__getitem__, buckets[step].scope[1:]))
        if key not in choices:
            progress.check()
            row = run.log_row(buckets[step], states)
            best, logs = int(maximizer(row)), row.tolist()
            choices[key] = best, [(s, logs[best] - x) for s, x in enumerate(logs) if s != best and x > -math.inf]
        return choices[key]

    found: list[Assignment] = []
    queue: list[tuple[_Detour, Iterator[_Detour]]] = [(_Detour(0, -1, -1, 0, 0.0), iter(()))]
    while queue and len(found) < count:
        detour, siblings = heapq.heappop(queue)
        states = {**found[detour.parent].states, variables[detour.step]: detour.state} if found else {}
        rank, wanted = len(found), count - len(found) - 1
        onward = []
        for step in range(detour.step + 1, len(buckets)):
            states[variables[step]], others = choice(step, states)
            if wanted:
                onward += [(detour.loss + max(loss, 0.0), step, state) for state, loss in others]
        found.append(Assignment(states, run.log_total - detour.loss))
        ranked = heapq.nsmallest(wanted, ((round(loss / TIE), rank, step, state, loss) for loss, step, state in onward))
        for family in (siblings, map(_Detour._make, ranked)):
            if following := next(family, None):
                heapq.heappush(queue, (following, family))
        if wanted:
            progress.report("Ranking explanations", len(found) / count)
    return found
