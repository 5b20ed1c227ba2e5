"""Exact MAP by branch and bound, for when summing before maximising would form too large a factor.

Eliminating in any order, each variable by its own operation, gives an upper bound. It is exact once the variables
that are maximised too early are fixed, so the search branches on those (Park and Darwiche, "Solving MAP exactly using
systematic search", UAI 2003). Many partial assignments are bounded in one run, as the states of one extra variable.
"""

import dataclasses
import math
from collections.abc import Mapping, Sequence

import numpy as np

from bnstudio import limits, progress
from bnstudio.graph.moral import MoralGraph
from bnstudio.inference.execution import eliminate, execute
from bnstudio.inference.planning import OPERATIONS_PER_STEP, Plan, plan_for, plan_in_order
from bnstudio.inference.question import Question
from bnstudio.inference.traceback import TIE, Assignment, best_assignments

_BATCH = -1  # the extra variable
_BATCH_OPERATIONS = 2**22
_MOST_IN_BATCH = 256
_POSTPONED_CELLS = 64


def bounded_search(question: Question, count: int, budget: float = math.inf) -> list[Assignment] | None:
    """The `count` best assignments that are possible, or None if proving them takes more operations than allowed."""
    relaxed, summed = _relaxed_plan(question), set(question.summed)
    if not relaxed.affordable or relaxed.operations > budget:
        return None
    early = [b.scope[0] for b in reversed(relaxed.buckets) if b.operation == "max" and not summed.isdisjoint(b.scope)]
    arrays = question.arrays()
    budget = min(budget, limits.MAX_SEARCH_OPERATIONS)
    leaves = _best_leaves(_Bounds(relaxed, early, arrays), count, budget) if early else [[]]
    if leaves is None:
        return None
    # Each of the best assignments extends one of the best leaves.
    found: list[Assignment] = []
    for rank, leaf in enumerate(leaves):
        found += _completions(relaxed, arrays, dict(zip(early, leaf, strict=True)), count - rank)
        found = sorted(found, key=lambda assignment: -round(assignment.log_joint / TIE))[:count]
    return found


class _Bounds:
    """The steps of the relaxed plan that the branching variables affect; the others are run once, here.

    One more factor for each branching variable says which of its states each member of a batch allows.
    """

    def __init__(self, relaxed: Plan, branching: Sequence[int], arrays: Sequence[np.ndarray]) -> None:
        question, chosen = relaxed.question, set(branching)
        affected: set[int] = set()  # factors
        settled: list[int] = []
        variables: list[int] = []
        for made, bucket in enumerate(relaxed.buckets, len(question.scopes)):
            if bucket.operation == "multiply" or bucket.scope[0] in chosen or not affected.isdisjoint(bucket.inputs):
                settled += [factor for factor in bucket.inputs if factor not in affected]
                variables += bucket.scope[:1]
                affected.add(made)
        factors = execute(relaxed, in_logs=True, retain=True, arrays=arrays).factors
        scopes = [*(relaxed.scopes[factor] for factor in settled), *((variable, _BATCH) for variable in branching)]
        self.question = dataclasses.replace(question, scopes=scopes, kept=[_BATCH])
        self.variables, self.logs = variables, [factors[factor] for factor in settled]
        self.sizes = [question.sizes[variable] for variable in branching]
        self.plans: dict[int, Plan] = {}

    def plan(self, members: int) -> Plan:
        if members not in self.plans:
            batched = dataclasses.replace(self.question, sizes={**self.question.sizes, _BATCH: members})
            self.plans[members] = plan_in_order(batched, self.variables, "search")
        return self.plans[members]

    def operations(self, members: int) -> int:
        return members * self.plan(1).operations + OPERATIONS_PER_STEP * len(self.variables)

    def of(self, partial: np.ndarray) -> np.ndarray:
        """The logarithm of each partial assignment's bound."""
        allowed = [np.zeros((size, len(partial))) for size in self.sizes]
        for logs, states in zip(allowed, partial.T, strict=False):
            logs[np.arange(len(logs))[:, None] != states] = -math.inf
        return eliminate(self.plan(len(partial)), self.logs + allowed, True, False)[-1]


def _best_leaves(bounds: _Bounds, count: int, budget: float) -> list[list[int]] | None:
    """The best states of the branching variables, by depth-first search over batches of partial assignments."""
    if sum(map(bounds.operations, bounds.sizes)) > budget:
        return None
    widest = max(1, min(_MOST_IN_BATCH, _BATCH_OPERATIONS // bounds.plan(1).operations))
    best, best_logs = np.empty((0, len(bounds.sizes)), int), np.empty(0)
    stack = [(np.empty((1, 0), int), np.array([math.inf]))]
    spent = 0
    while stack:
        partial, logs = stack.pop()
        to_beat = best_logs[-1] + TIE if len(best) == count else -math.inf
        partial = partial[logs > to_beat]
        if not len(partial):
            continue
        size = bounds.sizes[partial.shape[1]]
        partial = np.column_stack([partial.repeat(size, axis=0), np.tile(np.arange(size), len(partial))])
        spent += bounds.operations(len(partial))
        if spent > budget or not bounds.plan(len(partial)).affordable:
            return None
        progress.report("Searching for the most probable states", spent / budget)
        logs = bounds.of(partial)
        partial, logs = partial[logs > to_beat], logs[logs > to_beat]
        if partial.shape[1] == len(bounds.sizes):
            best, best_logs = _ranked(np.vstack([best, partial]), np.concatenate([best_logs, logs]))
            best, best_logs = best[:count], best_logs[:count]
        else:
            partial, logs = _ranked(partial, logs)
            # Narrow batches reach the first leaves cheaply, and nothing can be cut off until then.
            step = widest if len(best) == count else min(widest, max(8, count))
            stack += [(partial[at : at + step], logs[at : at + step]) for at in range(0, len(partial), step)][::-1]
    return best.tolist()


def _ranked(assignments: np.ndarray, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-np.round(logs / TIE), kind="stable")
    return assignments[order], logs[order]


def _completions(relaxed: Plan, arrays: Sequence[np.ndarray], fixed: Mapping[int, int], count: int) -> list[Assignment]:
    """The best assignments with the branching variables fixed, for which the relaxed order is a valid one."""
    question = relaxed.question
    reduced = [
        array[tuple(fixed.get(variable, slice(None)) for variable in scope)]
        for array, scope in zip(arrays, question.scopes, strict=True)
    ]
    rest = dataclasses.replace(
        question, scopes=[tuple(v for v in scope if v not in fixed) for scope in question.scopes]
    )
    plan = plan_in_order(rest, [b.scope[0] for b in relaxed.buckets[:-1] if b.scope[0] not in fixed], "search")
    found = best_assignments(execute(plan, in_logs=True, retain=True, arrays=reduced), count)
    return [Assignment({**states, **fixed}, log_joint) for states, log_joint in found]


def _relaxed_plan(question: Question) -> Plan:
    """A cheap order that ignores the constraint, with each maximisation put off while the factors stay small.

    Every sum that comes before a maximisation tightens the bound.
    """
    free = plan_for(dataclasses.replace(question, summed=list(question.sizes), maximized=[]))
    graph, maximized = MoralGraph(question.scopes, question.sizes), set(question.maximized)
    variables: list[int] = []
    postponed: dict[int, int] = {}  # each with its place in the free order

    def take(variable: int) -> None:
        variables.append(variable)
        graph.eliminate(variable)
        postponed.pop(variable, None)

    def is_small(variable: int) -> bool:
        around = graph.neighbours[variable]
        sizes = map(question.sizes.__getitem__, around)
        return len(around) < _POSTPONED_CELLS and question.sizes[variable] * math.prod(sizes) <= _POSTPONED_CELLS

    def make_room(variable: int) -> None:
        for due in sorted(graph.neighbours[variable] & postponed.keys(), key=postponed.__getitem__):
            if is_small(variable):
                return
            take(due)

    for place, bucket in enumerate(free.buckets[:-1]):
        variable = bucket.scope[0]
        if variable in maximized and is_small(variable) and not graph.neighbours[variable] <= maximized:
            postponed[variable] = place
        else:
            make_room(variable)
            take(variable)
    return plan_in_order(question, [*variables, *postponed], "search")
