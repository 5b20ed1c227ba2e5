"""Bayes-Ball: which nodes, tables and observations matter to P(targets | observed).

Shachter, "Bayes-Ball: The Rational Pastime", UAI 1998.
"""

from collections import deque
from collections.abc import Container, Iterable, Set
from dataclasses import dataclass
from typing import NamedTuple

from bnstudio.graph.dag import Dag


class Visit(NamedTuple):
    """The ball arriving at a node. A target's first visit has no sender."""

    node: str
    from_child: bool
    sender: str | None


class Move(NamedTuple):
    """One visit carried out: the directions that the rule gives, and those taken because they were not yet marked."""

    visit: Visit
    may_go_up: bool
    may_go_down: bool
    marked_top: bool
    marked_bottom: bool
    scheduled: tuple[Visit, ...]


@dataclass(frozen=True)
class Walk:
    visited: set[str]
    top: set[str]
    bottom: set[str]
    moves: list[Move]  # empty unless traced


def walk(
    dag: Dag,
    targets: Iterable[str],
    observed: Container[str],
    deterministic: Container[str] = (),
    soft: Container[str] = (),
    trace: bool = False,
    within: Container[str] | None = None,
) -> Walk:
    """Run the ball in time linear in the part of the graph that it reaches.

    A node in `soft` has a likelihood or negative finding. That acts as an observed child, which returns the ball: a
    visit whose sender is the node itself. It goes down only to nodes `within` a set, if one is given.
    """
    parents, children = dag.parents, dag.children
    within = parents if within is None else within
    visited: set[str] = set()
    top: set[str] = set()
    bottom: set[str] = set()
    moves: list[Move] = []
    # Plain tuples in the order of Visit's fields, which are three times faster to make.
    schedule: deque[tuple[str, bool, str | None]] = deque((target, True, None) for target in targets)
    while schedule:
        node, from_child, sender = schedule.popleft()
        visited.add(node)
        if node in observed:
            up, down = not from_child, False
        else:
            up, down = from_child, not (from_child and node in deterministic)
        mark_top, mark_bottom = up and node not in top, down and node not in bottom
        if not (mark_top or mark_bottom or trace):
            continue
        sent = []
        if mark_top:
            top.add(node)
            sent += [(parent, True, node) for parent in parents[node]]
        if mark_bottom:
            bottom.add(node)
            sent += [(child, False, node) for child in children[node] if child in within]
            if node in soft:
                sent.append((node, True, node))
        schedule.extend(sent)
        if trace:
            visit = Visit(node, from_child, sender)
            moves.append(Move(visit, up, down, mark_top, mark_bottom, tuple(map(Visit._make, sent))))
    return Walk(visited, top, bottom, moves)


def determined_by(dag: Dag, observed: Iterable[str], deterministic: Iterable[str]) -> set[str]:
    """The least set that holds the observed nodes and every deterministic node whose parents are all in it."""
    known = set(observed)
    waiting = {node: len(dag.parents[node]) for node in deterministic if node not in known}
    known.update(node for node, count in waiting.items() if not count)
    queue = list(known)
    for node in queue:
        for child in dag.children[node]:
            if child in waiting:
                waiting[child] -= 1
                if not waiting[child]:
                    known.add(child)
                    queue.append(child)
    return known


def without_arcs_into(dag: Dag, nodes: Set[str]) -> Dag:
    """The graph as interventions on these nodes leave it."""
    if not nodes:
        return dag
    cut = Dag({**dag.parents, **dict.fromkeys(nodes, ())})
    # Mending the lists of children is several times faster than making them anew.
    former_parents = {parent for node in nodes for parent in dag.parents[node]}
    cut.children = {**dag.children, **{p: [c for c in dag.children[p] if c not in nodes] for p in former_parents}}
    return cut
