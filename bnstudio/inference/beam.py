"""Exact MAP by a beam search that proves its answer, for when maximising would form too large a factor.

Each large product is split into small ones that are maximised apart, which bounds from above what any partial
assignment can reach (Dechter and Rish, "Mini-buckets", 2003; Ihler, Flerova, Dechter and Otten, "Join-graph based
cost-shifting schemes", UAI 2012). If nothing that fell out of the beam had a bound above the answer, the answer is
exact. Otherwise the search runs again, with larger products and a wider beam.
"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from bnstudio import limits, progress
from bnstudio.inference.execution import along_first, laid_out, log, log_sum, spread
from bnstudio.inference.factors import Scope
from bnstudio.inference.planning import CELL_BYTES, OPERATIONS_PER_STEP, Plan
from bnstudio.inference.traceback import TIE, Assignment

_FIRST_CELLS, _FIRST_WIDTH, _GROWTH = 2**12, 2**6, 4
_MOST_CELLS = 2**20  # of a product, and of the candidates at one step; each is handled between checks for Cancel
_OPERATIONS_PER_CELL, _OPERATIONS_PER_CANDIDATE = 6, 50
_ROUNDING = 1e-6  # far more than two sums of the same logarithms can differ


class _Factor(NamedTuple):
    scope: Scope  # in the plan's order
    logs: np.ndarray


class _Step(NamedTuple):
    """A maximised variable: the factors that it took in, and the bounds that it passed on in their place."""

    variable: int
    taken: list[_Factor]
    passed: list[_Factor]


def beam_search(plan: Plan, count: int, budget: float) -> list[Assignment] | None:
    """The `count` best assignments that are possible, or None if proving them takes more operations than allowed."""
    sizes = plan.question.sizes
    sums = [bucket.cells for bucket in plan.buckets if bucket.operation == "sum"]
    if max(sums, default=0) > _MOST_CELLS:
        return None
    given = [_Factor(scope, log(array)) for scope, array in zip(plan.scopes, laid_out(plan), strict=False)]
    own_cells, most_states = sum(sums) + sum(factor.logs.size for factor in given), max(sizes.values(), default=1)
    cells, width, floor = _FIRST_CELLS, _FIRST_WIDTH + count, -math.inf
    while width * most_states <= _MOST_CELLS:
        # The products are no smaller than this, so most rounds that would pass the budget are never begun.
        least = own_cells + sum(min(bucket.cells, cells) for bucket in plan.buckets)
        budget -= len(sizes) * (3 * OPERATIONS_PER_STEP + _OPERATIONS_PER_CANDIDATE * width)
        room = min(budget / _OPERATIONS_PER_CELL, limits.memory_limit() / CELL_BYTES - len(sizes) * width - own_cells)
        if least > room or not (bounding := _bounding_steps(plan, given, cells, room)):
            break
        steps, bound, formed = bounding
        budget -= _OPERATIONS_PER_CELL * formed
        found, dropped = _sweep(steps, bound, sizes, width, count, floor)
        if len(found) == count:
            floor = found[-1].log_joint - _ROUNDING
        if dropped <= (found[-1].log_joint + TIE if len(found) == count else -math.inf):
            return found
        cells, width = min(cells * _GROWTH, _MOST_CELLS), width * _GROWTH
    return None


def _bounding_steps(
    plan: Plan, given: Sequence[_Factor], cells: int, room: float
) -> tuple[list[_Step], float, int] | None:
    """The steps, last first, the bound on any assignment, and the cells formed; None if those pass `room`."""
    sizes, buckets = plan.question.sizes, plan.buckets[:-1]
    position = {bucket.scope[0]: at for at, bucket in enumerate(buckets)}
    waiting: list[list[_Factor]] = [[] for _ in plan.buckets]

    def send(factors: Sequence[_Factor]) -> None:
        for factor in factors:
            waiting[position[factor.scope[0]] if factor.scope else -1].append(factor)

    def product(group: Sequence[_Factor]) -> _Factor:
        progress.check()
        scope = tuple(sorted({variable for factor in group for variable in factor.scope}, key=position.__getitem__))
        return _Factor(scope, reduce(np.add, [spread(logs, own, scope, sizes) for own, logs in group]))

    send(given)
    steps, formed = [], 0
    for bucket, taken in zip(buckets, waiting, strict=False):
        if bucket.operation == "sum":
            scope, logs = product(taken)
            send([_Factor(scope[1:], log_sum(logs))])
        else:
            products = _matched([product(group) for group in _groups(taken, sizes, cells)], sizes)
            steps.append(_Step(bucket.scope[0], taken, [_Factor(scope[1:], logs.max(0)) for scope, logs in products]))
            send(steps[-1].passed)
            if (formed := formed + sum(logs.size for _, logs in products)) > room:
                return None
    return steps[::-1], float(sum(factor.logs for factor in waiting[-1])), formed


def _groups(factors: Sequence[_Factor], sizes: Mapping[int, int], cells: int) -> list[list[_Factor]]:
    """Each factor, largest first, joins the first group whose product stays within `cells` or does not grow."""
    groups: list[tuple[set[int], list[_Factor]]] = []
    for factor in sorted(factors, key=lambda factor: -factor.logs.size):
        for scope, members in groups:
            if scope.issuperset(factor.scope) or math.prod(map(sizes.__getitem__, scope.union(factor.scope))) <= cells:
                scope.update(factor.scope)
                members.append(factor)
                break
        else:
            groups.append((set(factor.scope), [factor]))
    return [members for _, members in groups]


def _matched(products: list[_Factor], sizes: Mapping[int, int]) -> list[_Factor]:
    """Shift weight between the products until they agree on their shared variables, which tightens the bound."""
    if len(products) == 1:
        return products
    shared = tuple(v for v in products[0].scope if all(v in scope for scope, _ in products))
    peaks = [logs.max(tuple(at for at, v in enumerate(scope) if v not in shared)) for scope, logs in products]
    mean = reduce(np.add, peaks) / len(peaks)
    shifts = [mean - np.where(peak > -math.inf, peak, 0) for peak in peaks]
    return [
        _Factor(scope, logs + spread(shift, shared, scope, sizes))
        for (scope, logs), shift in zip(products, shifts, strict=True)
    ]


def _sweep(
    steps: Sequence[_Step], bound: float, sizes: Mapping[int, int], width: int, count: int, floor: float
) -> tuple[list[Assignment], float]:
    """The best assignments above `floor` that a beam finds, and the highest bound that had no room in it."""
    if bound == -math.inf:
        return [], bound
    last_use = {v: at for at, step in enumerate(steps) for factor in step.taken for v in factor.scope}
    bounds, dropped = np.array([bound]), -math.inf
    states: dict[int, np.ndarray] = {}  # in each member of the beam, of the variables that a later step needs
    trail = []
    for at, (variable, taken, passed) in enumerate(steps):
        progress.report("Searching for the most probable states", at / len(steps))
        for scope, logs in passed:
            bounds = bounds - logs[tuple([states[v] for v in scope])]
        rows = (along_first(logs, scope, states) for scope, logs in taken)
        bounds = reduce(np.add, rows, bounds[:, None]).ravel()
        kept = np.flatnonzero(bounds > floor)
        if len(kept) > width:
            kept = kept[np.argsort(-np.round(bounds[kept] / TIE), kind="stable")]
            kept, dropped = np.sort(kept[:width]), max(dropped, bounds[kept[width]])
        members, own = np.divmod(kept, sizes[variable])
        states = {v: column[members] for v, column in states.items() if last_use[v] > at}
        states[variable], bounds = own, bounds[kept]
        trail.append(kept)

    members = best = np.argsort(-np.round(bounds / TIE), kind="stable")[:count]
    for step, kept in zip(reversed(steps), reversed(trail), strict=True):
        members, states[step.variable] = np.divmod(kept[members], sizes[step.variable])
    columns = {variable: column.tolist() for variable, column in states.items()}
    found = [
        Assignment({v: column[rank] for v, column in columns.items()}, log_joint)
        for rank, log_joint in enumerate(bounds[best].tolist())
    ]
    return found, dropped
