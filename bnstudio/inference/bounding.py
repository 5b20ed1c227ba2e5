"""Exact MAP by branch and bound, for when summing before maximising would form too large a factor.

Eliminating in any order, each variable by its own operation, gives an upper bound; once all targets are fixed it is
exact (Park and Darwiche, "Solving MAP exactly using systematic search", UAI 2003). Many partial assignments are
bounded in one run, as the states of one extra variable that is never eliminated.
"""

import dataclasses
import math
from collections.abc import Sequence

import numpy as np

from bnstudio import progress
from bnstudio.graph.moral import MoralGraph
from bnstudio.inference.execution import execute
from bnstudio.inference.planning import OPERATIONS_PER_STEP, Plan, plan_for, plan_in_order
from bnstudio.inference.question import Question
from bnstudio.inference.traceback import TIE, Assignment

MOST_OPERATIONS = 2 * 10**9  # a count and not a time, so that every machine gives the same outcome
_BATCH = -1  # the extra variable
_BATCH_CELLS = 2**22
_MOST_IN_BATCH = 256
_POSTPONED_CELLS = 64


def bounded_search(question: Question, count: int, budget: int = MOST_OPERATIONS) -> list[Assignment] | None:
    """The `count` best assignments that are possible, or None if proving them takes more operations than `budget`."""
    budget = min(budget, MOST_OPERATIONS)
    relaxed = _relaxed_plan(question)
    branching = [bucket.scope[0] for bucket in reversed(relaxed.buckets) if bucket.operation == "max"]
    sizes = [question.sizes[variable] for variable in branching]
    operations, overhead = relaxed.operations, OPERATIONS_PER_STEP * len(relaxed.buckets)
    if sum(sizes) * operations + len(sizes) * overhead > budget:
        return None
    bounds_of = _Bounds(relaxed, branching)
    widest = max(1, min(_MOST_IN_BATCH, _BATCH_CELLS // operations))

    best, best_logs = np.empty((0, len(branching)), int), np.empty(0)
    stack = [(np.empty((1, 0), int), np.array([math.inf]))]  # batches of partial assignments, with their bounds
    spent = 0
    while stack:
        partial, bounds = stack.pop()
        to_beat = best_logs[-1] + TIE if len(best) == count else -math.inf
        partial = partial[bounds > to_beat]
        if not len(partial):
            continue
        size = sizes[partial.shape[1]]
        partial = np.column_stack([partial.repeat(size, axis=0), np.tile(np.arange(size), len(partial))])
        spent += len(partial) * operations + overhead
        if spent > budget or not (batch := bounds_of.plan(len(partial))).affordable:
            return None
        progress.report("Searching for the most probable states", spent / budget)
        bounds = bounds_of.run(batch, partial)
        partial, bounds = partial[bounds > to_beat], bounds[bounds > to_beat]
        if partial.shape[1] == len(branching):
            best, best_logs = _ranked(np.vstack([best, partial]), np.concatenate([best_logs, bounds]))
            best, best_logs = best[:count], best_logs[:count]
        else:
            partial, bounds = _ranked(partial, bounds)
            # Narrow batches reach the first assignments cheaply, and nothing can be cut off until then.
            step = widest if len(best) == count else min(widest, max(8, count))
            stack += [(partial[at : at + step], bounds[at : at + step]) for at in range(0, len(partial), step)][::-1]
    return [
        Assignment(dict(zip(branching, states, strict=True)), log_joint)
        for states, log_joint in zip(best.tolist(), best_logs.tolist(), strict=True)
    ]


def _ranked(assignments: np.ndarray, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-np.round(logs / TIE), kind="stable")
    return assignments[order], logs[order]


class _Bounds:
    """Runs the relaxed plan on a batch. One more factor for each target says which states each member allows it."""

    def __init__(self, relaxed: Plan, branching: Sequence[int]) -> None:
        self.question, self.branching = relaxed.question, branching
        self.variables = [bucket.scope[0] for bucket in relaxed.buckets[:-1]]
        self.arrays = self.question.arrays()
        self.plans: dict[int, Plan] = {}

    def plan(self, members: int) -> Plan:
        if members not in self.plans:
            batched = dataclasses.replace(
                self.question,
                scopes=[*self.question.scopes, *((variable, _BATCH) for variable in self.branching)],
                sizes={**self.question.sizes, _BATCH: members},
                kept=[_BATCH],
            )
            self.plans[members] = plan_in_order(batched, self.variables, "search")
        return self.plans[members]

    def run(self, plan: Plan, partial: np.ndarray) -> np.ndarray:
        """The logarithm of each member's bound."""
        allowed = [np.ones((self.question.sizes[variable], len(partial))) for variable in self.branching]
        for depth, states in enumerate(partial.T):
            allowed[depth] *= np.arange(len(allowed[depth]))[:, None] == states
        return execute(plan, in_logs=True, arrays=self.arrays + allowed).factors[-1]


def _relaxed_plan(question: Question) -> Plan:
    """A cheap order that ignores the constraint, with each maximisation put off while the factors stay small.

    Every sum that comes before a maximisation tightens the bound.
    """
    free = plan_for(dataclasses.replace(question, summed=list(question.sizes), maximized=[]))
    graph, maximized = MoralGraph(question.scopes, question.sizes), set(question.maximized)
    variables: list[int] = []
    postponed: dict[int, int] = {}  # each with its place in the free order

    def cells(variable: int) -> int:
        return math.prod(question.sizes[v] for v in (variable, *graph.neighbours[variable]))

    for place, bucket in enumerate(free.buckets[:-1]):
        variable = bucket.scope[0]
        if variable in maximized:
            postponed[variable] = place
            continue
        while cells(variable) > _POSTPONED_CELLS and (due := graph.neighbours[variable] & postponed.keys()):
            variables.append(min(due, key=postponed.__getitem__))
            graph.eliminate(variables[-1])
            del postponed[variables[-1]]
        variables.append(variable)
        graph.eliminate(variable)
    return plan_in_order(question, [*variables, *postponed], "search")
