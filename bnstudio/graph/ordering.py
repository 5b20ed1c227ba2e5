"""Elimination orders, from scopes and sizes alone (Koller and Friedman, 2009, section 9.4.3).

Among variables of equal cost, the one that comes first in `sizes` is taken.
"""

import math
import random
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush

from bnstudio import progress
from bnstudio.errors import ModelError, did_you_mean
from bnstudio.graph.moral import MoralGraph, V

HEURISTICS = ("min-neighbors", "min-weight", "min-fill", "weighted-min-fill")
_HOPELESS = 2**256  # dearer variables tie, so that a hub does not fill the queue with enormous numbers
_CELLS_PER_STEP = 100_000  # a search may eliminate one variable on trial for this many cells of the real work
_MOST_RUNS, _MOST_STEPS = 200, 30_000


class CostedGraph(MoralGraph[V]):
    """A moral graph whose `costs` hold each remaining variable's cost under one heuristic.

    Costs are adjusted edge by edge and never recounted, which keeps a hub with thousands of neighbours cheap.
    """

    def __init__(self, scopes: Iterable[Iterable[V]], sizes: Mapping[V, int], heuristic: str = "min-fill") -> None:
        if heuristic not in HEURISTICS:
            known = ", ".join(HEURISTICS)
            raise ModelError(f"There is no heuristic {heuristic!r}; use {known}.{did_you_mean(heuristic, HEURISTICS)}")
        super().__init__(scopes, sizes)
        self.heuristic = heuristic
        self._counts_fill = heuristic.endswith("fill")
        self._weighted = "weight" in heuristic
        # A missing edge costs the product of its ends' weights, so plain min-fill is the case of unit weights.
        self._weight = sizes if self._weighted else dict.fromkeys(sizes, 1)
        self._total = (lambda some: sum(map(sizes.__getitem__, some))) if self._weighted else len
        self._weight_around = {variable: self._total(around) for variable, around in self.neighbours.items()}
        self.costs: dict[V, int] = {variable: self._first_cost(variable) for variable in sizes}
        self._repriced: set[V] = set()

    def _first_cost(self, variable: V) -> int:
        neighbours, weight, total = self.neighbours, self._weight, self._total
        around = neighbours[variable]
        if not self._counts_fill:
            return math.prod(map(weight.__getitem__, around)) if self._weighted else len(around)
        if len(around) < 2:
            return 0
        progress.check()
        everyone, twice = self._weight_around[variable], 0
        for a in around:
            twice += weight[a] * (everyone - weight[a] - total(around & neighbours[a]))
        return twice // 2

    def eliminate(self, variable: V) -> set[V]:
        neighbours, costs, weight, weight_around = self.neighbours, self.costs, self._weight, self._weight_around
        around = self._repriced = neighbours[variable]
        if costs[variable] or not self._counts_fill:
            self._repriced = set(around)
            for a in around:
                progress.check()
                for b in around - neighbours[a]:
                    if a != b:
                        self._join(a, b)
        own, inside = weight[variable], weight_around[variable]
        for a in around:
            neighbours[a].remove(variable)
            weight_around[a] -= own
            if self._counts_fill:
                costs[a] -= own * (weight_around[a] - inside + weight[a])
            else:
                costs[a] = costs[a] // own if self._weighted else costs[a] - 1
        del neighbours[variable], costs[variable]
        return around

    def _join(self, a: V, b: V) -> None:
        neighbours, costs, weight, weight_around = self.neighbours, self.costs, self._weight, self._weight_around
        if self._counts_fill:
            common = neighbours[a] & neighbours[b]
            shared, edge = self._total(common), weight[a] * weight[b]
            for variable in common:
                costs[variable] -= edge
            costs[a] += weight[b] * (weight_around[a] - shared)
            costs[b] += weight[a] * (weight_around[b] - shared)
            self._repriced |= common
        elif self._weighted:
            costs[a] *= weight[b]
            costs[b] *= weight[a]
        else:
            costs[a] += 1
            costs[b] += 1
        neighbours[a].add(b)
        neighbours[b].add(a)
        weight_around[a] += weight[b]
        weight_around[b] += weight[a]

    def eliminate_greedily(self, candidates: Collection[V]) -> Iterator[tuple[V, set[V]]]:
        """Eliminate the candidates, always the cheapest. Yields each with the neighbours that it had."""
        costs, rank = self.costs, self.rank
        queued = {variable: min(costs[variable], _HOPELESS) for variable in candidates}
        queue = [(cost, rank[variable], variable) for variable, cost in queued.items()]
        heapify(queue)
        while queued:
            cost, _, variable = heappop(queue)
            if queued.get(variable) != cost:
                continue
            del queued[variable]
            progress.check()
            around = self.eliminate(variable)
            for other in self._repriced:
                if other in queued and (cost := min(costs[other], _HOPELESS)) != queued[other]:
                    queued[other] = cost
                    heappush(queue, (cost, rank[other], other))
            yield variable, around


def greedy_order(
    scopes: Iterable[Iterable[V]],
    sizes: Mapping[V, int],
    heuristic: str = "min-fill",
    stages: Sequence[Collection[V]] | None = None,
) -> list[V]:
    """An elimination order. Each of `stages` is finished before the next begins, and a variable in none is kept.

    A query has one stage, everything but its targets; marginal MAP has a second, the targets.
    """
    graph = CostedGraph(scopes, sizes, heuristic)
    return [
        variable for stage in ([sizes] if stages is None else stages) for variable, _ in graph.eliminate_greedily(stage)
    ]


def sweep_order(
    scopes: Iterable[Iterable[V]], sizes: Mapping[V, int], stages: Sequence[Collection[V]] | None = None
) -> list[V]:
    """Breadth first from the first variable. On a lattice one straight front is far smaller than many greedy ones."""
    graph = MoralGraph(scopes, sizes)
    place: dict[V, int] = {}
    for start in sizes:
        queue = [start]
        for variable in queue:
            if variable not in place:
                place[variable] = len(place)
                queue += graph.in_order(graph.neighbours[variable])
    return [v for stage in ([sizes] if stages is None else stages) for v in sorted(stage, key=place.__getitem__)]


def total_cells(
    scopes: Iterable[Iterable[V]], sizes: Mapping[V, int], order: Iterable[V], enough: float = math.inf
) -> int:
    """The cells of all the products that an order forms: a measure of its work. Counting stops past `enough`."""
    graph, cells = MoralGraph(scopes, sizes), 0
    for variable in order:
        cells += sizes[variable] * math.prod(map(sizes.__getitem__, graph.neighbours[variable]))
        if cells > enough:
            break
        graph.eliminate(variable)
    return cells


def searched_order(
    scopes: Iterable[Iterable[V]], sizes: Mapping[V, int], stages: Sequence[Collection[V]] | None = None
) -> list[V]:
    """The best of the four heuristics' orders, a sweep and seeded random variations (Kask et al., AAAI 2011).

    It goes on for as long as it has cost a fraction of what running its best order would.
    """
    scopes, dice = list(scopes), random.Random(0)
    best, least = list[V](), math.inf
    for run in range(_MOST_RUNS):
        if run < len(HEURISTICS):
            order = greedy_order(scopes, sizes, HEURISTICS[run], stages)
        elif run == len(HEURISTICS):
            order = sweep_order(scopes, sizes, stages)
        elif run * len(sizes) > min(least, _MOST_STEPS * _CELLS_PER_STEP) / _CELLS_PER_STEP:
            break
        else:
            # Shuffling changes the ties, and noise in the sizes the weighted costs.
            noisy = {v: sizes[v] * dice.randrange(16, 24) for v in dice.sample(list(sizes), len(sizes))}
            order = greedy_order(scopes, noisy, "min-fill" if run % 2 else "weighted-min-fill", stages)
        if (cells := total_cells(scopes, sizes, order, least)) < least:
            best, least = order, cells
    return best
