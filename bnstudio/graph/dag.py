"""A directed graph as `{node: parents}`, and the walks on it. None of them recurses, so long chains are safe."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from bnstudio.errors import ModelError

Vertex = TypeVar("Vertex")


class Dag:
    """Immutable. Networks with the same arcs share one, so `a.dag is b.dag` says that no arc changed."""

    def __init__(self, parents: Mapping[str, tuple[str, ...]]) -> None:
        self.parents = parents

    @cached_property
    def children(self) -> Mapping[str, Sequence[str]]:
        children: dict[str, list[str]] = {node: [] for node in self.parents}
        for node, parents in self.parents.items():
            for parent in parents:
                children[parent].append(node)
        return children

    @cached_property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        return tuple((parent, node) for node, parents in self.parents.items() for parent in parents)

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The nodes with parents first (Kahn, 1962). Raises `ModelError` if there is a cycle."""
        waiting = {node: len(parents) for node, parents in self.parents.items()}
        order = [node for node, count in waiting.items() if not count]
        children = self.children
        for node in order:
            for child in children[node]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        if len(order) < len(waiting):
            raise ModelError(f"The arcs form a cycle: {' → '.join(self._cycle_among(waiting))}.")
        return tuple(order)

    def _cycle_among(self, waiting: Mapping[str, int]) -> list[str]:
        # Every node still waiting has a parent that is too, so climbing must come round.
        node = next(node for node, count in waiting.items() if count)
        climbed: dict[str, int] = {}
        while node not in climbed:
            climbed[node] = len(climbed)
            node = next(parent for parent in self.parents[node] if waiting[parent])
        return [node, *reversed(list(climbed)[climbed[node] :])]

    def ancestral_set(self, nodes: Iterable[str]) -> set[str]:
        """The nodes and all their ancestors."""
        return reachable(self.parents, nodes)

    def descendant_set(self, nodes: Iterable[str]) -> set[str]:
        """The nodes and all their descendants."""
        return reachable(self.children, nodes)

    def markov_blanket(self, node: str) -> set[str]:
        children = self.children[node]
        spouses = (parent for child in children for parent in self.parents[child])
        return {*self.parents[node], *children, *spouses} - {node}

    def path(self, start: str, end: str) -> list[str] | None:
        """A shortest directed path, with both its ends. The arc `end → start` would close it into a cycle."""
        came_from: dict[str, str] = {start: start}
        queue = deque([start])
        while queue and end not in came_from:
            node = queue.popleft()
            for child in self.children[node]:
                if child not in came_from:
                    came_from[child] = node
                    queue.append(child)
        if end not in came_from:
            return None
        path = [end]
        while path[-1] != start:
            path.append(came_from[path[-1]])
        return path[::-1]


def reachable(neighbours: Mapping[Vertex, Iterable[Vertex]], starts: Iterable[Vertex]) -> set[Vertex]:
    seen = set(starts)
    stack = list(seen)
    while stack:
        for neighbour in neighbours[stack.pop()]:
            if neighbour not in seen:
                seen.add(neighbour)
                stack.append(neighbour)
    return seen
