"""Minimal sets whose observation makes two sets of nodes independent.

Tian, Paz and Pearl, "Finding Minimal D-separators", 1998, with Bayes-Ball in place of the moral graph.
"""

from collections.abc import Collection, Set

from bnstudio import progress
from bnstudio.graph.ball import walk
from bnstudio.graph.dag import Dag


def minimal_separator(
    dag: Dag,
    first: Collection[str],
    second: Collection[str],
    observed: Set[str] = frozenset(),
    deterministic: Set[str] = frozenset(),
    soft: Set[str] = frozenset(),
) -> set[str] | None:
    """Nodes to observe besides `observed`, none of which can be left out; None if no set separates the two."""

    def separates(nodes: set[str]) -> bool:
        return walk(dag, first, nodes | observed, deterministic, soft).bottom.isdisjoint(second)

    if separates(set()):
        return set()
    # If any set separates them, then all the ancestors together do.
    ancestors = dag.ancestral_set([*first, *second, *observed, *soft])
    chosen = ancestors.difference(first, second, observed)
    if not separates(chosen):
        return None
    for side in (first, second):
        chosen &= walk(dag, side, chosen | observed, deterministic, soft).visited
    # That is minimal among chance nodes. With deterministic ones, some members may follow from the others.
    shrinking = not ancestors.isdisjoint(deterministic)
    while shrinking:
        size = len(chosen)
        for node in [node for node in reversed(dag.order) if node in chosen]:
            progress.check()
            if separates(chosen - {node}):
                chosen.remove(node)
        shrinking = len(chosen) < size
    return chosen
