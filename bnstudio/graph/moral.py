"""The moral graph, and what eliminating a variable does to it. Variables are any hashable values."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import combinations
from typing import Generic, TypeVar

from bnstudio import progress

V = TypeVar("V", bound=Hashable)


class MoralGraph(Generic[V]):
    """Joins the variables that share a scope. `sizes` gives each variable's state count, and their order."""

    def __init__(self, scopes: Iterable[Iterable[V]], sizes: Mapping[V, int]) -> None:
        self.sizes = sizes
        self.neighbours: dict[V, set[V]] = {variable: set() for variable in sizes}
        for scope in scopes:
            progress.check()
            for variable in scope:
                self.neighbours[variable].update(scope)
        for variable, around in self.neighbours.items():
            around.discard(variable)

    @cached_property
    def rank(self) -> dict[V, int]:
        return {variable: position for position, variable in enumerate(self.sizes)}

    def in_order(self, variables: Iterable[V]) -> list[V]:
        return sorted(variables, key=self.rank.__getitem__)

    def edges(self) -> list[tuple[V, V]]:
        rank = self.rank
        return [(a, b) for a, around in self.neighbours.items() for b in self.in_order(around) if rank[a] < rank[b]]

    def fill_edges(self, variable: V) -> list[tuple[V, V]]:
        """The edges missing between a variable's neighbours, which eliminating it would add."""
        pairs = combinations(self.in_order(self.neighbours[variable]), 2)
        return [(a, b) for a, b in pairs if b not in self.neighbours[a]]

    def eliminate(self, variable: V) -> set[V]:
        """Join a variable's neighbours and remove it. Returns those neighbours."""
        progress.check()
        around = self.neighbours.pop(variable)
        for neighbour in around:
            theirs = self.neighbours[neighbour]
            theirs |= around
            theirs.remove(neighbour)
            theirs.remove(variable)
        return around
