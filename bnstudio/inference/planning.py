"""Plans for variable elimination, made from scopes and sizes alone.

One plan gives the cost, the memory check, the run and the steps that are shown. Each factor waits in the bucket of
its first variable to go (Dechter, "Bucket elimination: a unifying framework for reasoning", 1999).
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bnstudio import limits, progress
from bnstudio.display import Grid, Tabular, byte_size, listed, quantity
from bnstudio.errors import ModelError, TooLarge, did_you_mean
from bnstudio.graph.dag import reachable
from bnstudio.graph.moral import MoralGraph
from bnstudio.graph.ordering import HEURISTICS, greedy_order, searched_order
from bnstudio.inference.factors import Scope
from bnstudio.inference.question import Question, Situation, pose, pose_on
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network

Order = str | Iterable[str]
ORDERS = ("auto", *HEURISTICS, "search")
OWN_ORDER = "own"

BLOCK_CELLS = 2**16  # a larger product is formed block by block, and never held whole
CELL_BYTES = 8
OPERATIONS_PER_STEP = 10_000  # what the interpreter spends on a step, however small
_HOPELESS_WIDTH = 64
_SEARCH_CAN_SAVE = 2**12  # a first order that is further than this past the limit is hopeless
# A search spends about as long on one variable as a run does on this many operations.
_SEARCH_OPERATIONS_PER_VARIABLE = 100_000


class Bucket(NamedTuple):
    """A step in numbers. The product's scope begins with the variable that goes; the last step removes none."""

    operation: Literal["sum", "max", "multiply"]
    inputs: list[int]  # factors: the question's own, then each step's result
    scope: Scope
    cells: int


class Step(NamedTuple):
    """A step in names: multiply the `inputs`, then sum or maximise over `variable`, which leaves `output`."""

    variable: str
    operation: str
    inputs: tuple[tuple[str, ...], ...]
    output: tuple[str, ...]
    cells: int  # of the product
    operations: int


@dataclass(frozen=True, repr=False, eq=False)
class Plan(Tabular):
    """How a question will be answered, and at what cost. It holds no array."""

    question: Question
    strategy: str  # the heuristic that made the order, "search" or "own"
    scopes: list[Scope]  # of every factor, with the variables in the order in which they go
    buckets: list[Bucket]

    @cached_property
    def order(self) -> tuple[str, ...]:
        return tuple(self.question.names[bucket.scope[0]] for bucket in self.buckets[:-1])

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """One for each variable of `order`."""
        return tuple(
            Step(
                name,
                bucket.operation,
                tuple(self.named(self.scopes[factor]) for factor in bucket.inputs),
                self.named(bucket.scope[1:]),
                bucket.cells,
                bucket.cells * len(bucket.inputs),
            )
            for name, bucket in zip(self.order, self.buckets, strict=False)
        )

    @property
    def width(self) -> int:
        """The induced width: the most variables in one product, less one."""
        return max(1, *(len(bucket.scope) for bucket in self.buckets)) - 1

    @property
    def largest_factor(self) -> int:
        """The cells of the largest product."""
        return max(bucket.cells for bucket in self.buckets)

    @cached_property
    def operations(self) -> int:
        """One for each factor in each cell of each product: the multiplications, and the sum or comparison."""
        return sum([bucket.cells * len(bucket.inputs) for bucket in self.buckets])

    @cached_property
    def memory(self) -> int:
        """The most bytes held at once. A maximisation keeps every factor for its traceback."""
        return self.peak_bytes(self.question.maximize)

    @property
    def affordable(self) -> bool:
        return self.memory <= limits.memory_limit()

    @property
    def pruned(self) -> tuple[str, ...]:
        return self.question.pruned

    def named(self, scope: Scope) -> tuple[str, ...]:
        """The names of some variables, in the network's order."""
        return tuple(self.question.names[variable] for variable in sorted(scope))

    def peak_bytes(self, retain: bool) -> int:
        sizes = self.question.sizes
        cells = [math.prod(map(sizes.__getitem__, scope)) for scope in self.scopes]
        first = len(self.question.scopes)
        peak = held = sum(cells[:first])
        for bucket, made in zip(self.buckets, cells[first:], strict=True):
            held += made
            peak = max(peak, held + 3 * min(bucket.cells, BLOCK_CELLS))
            if not retain:
                held -= sum(cells[factor] for factor in bucket.inputs)
        return CELL_BYTES * peak

    def require_affordable(self, retain: bool = False, remark: str = "") -> None:
        """Raise `TooLarge` unless a run fits in memory; with `retain`, one that keeps every factor."""
        limit = limits.memory_limit()
        if 5 * CELL_BYTES * self.operations <= limit or (needed := self.peak_bytes(retain)) <= limit:
            return
        widest = max(self.buckets, key=lambda bucket: bucket.cells)
        nodes = list(dict.fromkeys(self.question.parts.owners[variable] for variable in sorted(widest.scope)))
        advice = f"Its largest factor joins {listed(nodes, 8)}."
        if self.strategy != "search" and len(widest.scope) > len(self.question.kept):
            advice += " The order 'search' may need less."
        raise TooLarge.memory("This elimination", needed, limit, nodes, f"{advice} {remark}")

    @property
    def summary(self) -> str:
        return (
            f"Width {self.width}, largest factor {quantity(self.largest_factor)} cells, "
            f"{quantity(self.operations)} operations, {byte_size(self.memory)} of memory"
        )

    def grid(self) -> Grid:
        rows = [(s.variable, s.operation, len(s.inputs), listed(s.output), quantity(s.cells)) for s in self.steps]
        return Grid(("variable", "operation", "factors in", "leaves a factor over", "cells"), rows, self.summary)


def plan(
    net: Network,
    targets: Iterable[str] | None,
    evidence: Evidence | None = None,
    *,
    order: Order = "auto",
    prune: bool = True,
    maximize: bool = False,
) -> Plan:
    """The plan of `query`, or with `maximize` of `map_query`; targets None plans the MPE. Nothing is run.

    `order` is one of `ORDERS` or a list of names. "auto" is min-fill, or "search" where that is worth its time.
    """
    return plan_for(pose(Situation.of(net, evidence), targets, maximize, prune), order)


def is_auto(order: Order) -> bool:
    """Safe for an array of names, which `==` would compare one by one."""
    return isinstance(order, str) and order == "auto"


def plan_for(question: Question, order: Order = "auto") -> Plan:
    if isinstance(order, Iterable) and not isinstance(order, str):
        return plan_in_order(question, _completed(question, list(order)), OWN_ORDER)
    if order not in ORDERS:
        known = ", ".join(ORDERS)
        raise ModelError(f"There is no order {order!r}; use {known} or a list of nodes.{did_you_mean(order, ORDERS)}")
    if order == "auto":
        return searched(quick_plan(question))
    stages = [question.summed, question.maximized]
    if len(question.summed) < 2 and len(question.maximized) < 2:
        variables = question.summed + question.maximized
    elif order == "search":
        variables = searched_order(question.scopes, question.sizes, stages)
    else:
        variables = greedy_order(question.scopes, question.sizes, order, stages)
    return plan_in_order(question, variables, order)


def quick_plan(question: Question) -> Plan:
    """The plan that "auto" starts from."""
    if not _must_join_too_many(question):
        return plan_for(question, "min-fill")
    # No order can be run, and a heuristic would take minutes over the cliques. One that ignores them will do.
    free, spared = greedy_order(question.scopes, question.sizes), {*question.maximized, *question.kept}
    return plan_in_order(question, [v for v in free if v not in spared] + question.maximized, "search")


def searched(quick: Plan) -> Plan:
    """A better plan, if a search can repay its time and has any hope."""
    least, most = _SEARCH_OPERATIONS_PER_VARIABLE * len(quick.buckets), _SEARCH_CAN_SAVE * limits.memory_limit()
    if quick.operations < least or quick.largest_factor > most or quick.strategy == "search":
        return quick
    return min(plan_for(quick.question, "search"), quick, key=lambda each: each.operations)


def plan_in_order(question: Question, variables: Sequence[int], strategy: str) -> Plan:
    """The plan that eliminates exactly these variables, in this order."""
    last = len(variables)
    position = {variable: at for at, variable in enumerate([*variables, *question.kept])}.__getitem__
    size, maximized = question.sizes.__getitem__, set(question.maximized)
    scopes = [scope if len(scope) < 2 else tuple(sorted(scope, key=position)) for scope in question.scopes]
    waiting: list[list[int]] = [[] for _ in range(last + 1)]
    for factor, scope in enumerate(scopes):
        waiting[min(position(scope[0]), last) if scope else last].append(factor)
    buckets = []
    for variable, inputs in zip(variables, waiting, strict=False):
        joined = tuple(sorted({v for factor in inputs for v in scopes[factor]}, key=position))
        progress.check()
        buckets.append(Bucket("max" if variable in maximized else "sum", inputs, joined, math.prod(map(size, joined))))
        waiting[min(position(joined[1]), last) if len(joined) > 1 else last].append(len(scopes))
        scopes.append(joined[1:])
    scopes.append(tuple(question.kept))
    buckets.append(Bucket("multiply", waiting[last], scopes[-1], math.prod(map(size, question.kept))))
    return Plan(question, strategy, scopes, buckets)


def _must_join_too_many(question: Question) -> bool:
    """Summing out a connected set of variables, in any order, joins all the targets next to it in one factor."""
    spared = {*question.maximized, *question.kept}
    if len(spared) <= _HOPELESS_WIDTH or not question.summed:
        return False
    neighbours = MoralGraph(question.scopes, question.sizes).neighbours
    onward = {variable: () if variable in spared else around for variable, around in neighbours.items()}
    seen: set[int] = set()
    for variable in onward:
        if variable not in seen:
            seen |= (joined := reachable(onward, [variable]))
            if len(joined & spared) > _HOPELESS_WIDTH:
                return True
    return False


def _completed(question: Question, names: list[str]) -> list[int]:
    """A user's order, without what need not go, and followed by min-fill's order for what it leaves out.

    Maximising before summing would give a wrong answer, so the summed variables go first, in their given order.
    """
    net = question.situation.net
    if strangers := [name for name in names if name not in net.nodes]:
        auxiliary = set(pose_on(question.situation, net.nodes).names)
        net.checked_names(name for name in strangers if name not in auxiliary)
    if len(set(names)) < len(names):
        raise ModelError(f"The order names '{Counter(names).most_common(1)[0][0]}' twice.")
    rank = {name: at for at, name in enumerate(names)}
    graph = MoralGraph(question.scopes, question.sizes)
    variables: list[int] = []
    for stage in (question.summed, question.maximized):
        given = sorted((v for v in stage if question.names[v] in rank), key=lambda v: rank[question.names[v]])
        variables += given
        if missing := [v for v in stage if question.names[v] not in rank]:
            for variable in variables:
                if variable in graph.neighbours:
                    graph.eliminate(variable)
            sizes = {variable: question.sizes[variable] for variable in graph.neighbours}
            variables += greedy_order(graph.edges(), sizes, "min-fill", [missing])
    return variables
