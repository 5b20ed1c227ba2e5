"""The paths behind Bayes-Ball's verdicts: the way that the ball took, and the paths that are closed to it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

from bnstudio.graph.ball import Move, Visit
from bnstudio.graph.dag import Dag


def way_to(moves: Sequence[Move], step: int) -> list[Visit]:
    """The visits that led from a target to `moves[step]`. A node may occur more than once."""
    # The schedule is first in, first out, so visits are carried out in the order in which they were sent.
    senders = [index for index, move in enumerate(moves) for _ in move.scheduled]
    target_count = len(moves) - len(senders)
    way = [moves[step].visit]
    while step >= target_count:
        step = senders[step - target_count]
        way.append(moves[step].visit)
    return way[::-1]


def active_path(way: Sequence[Visit]) -> tuple[list[str], dict[str, list[str]]]:
    """A way without its detours, and for each node at which it meets head to head, the descent to what opens it."""
    last = {visit.node: index for index, visit in enumerate(way)}
    path: list[str] = []
    descents: dict[str, list[str]] = {}
    arrival = 0
    while arrival < len(way):
        node = way[arrival].node
        path.append(node)
        departure = last[node] + 1
        if departure < len(way) and not way[arrival].from_child and way[departure].from_child:
            bounce = next(index for index in range(arrival, departure + 1) if way[index].from_child)
            descents[node] = [visit.node for visit in way[arrival:bounce]]
        arrival = departure
    return path, descents


def blocked_paths(
    dag: Dag, starts: Iterable[str], end: str, blocks: Callable[[str, bool], bool]
) -> Iterator[tuple[list[str], str, bool]]:
    """Paths to a node that the ball cannot reach, shortest first, until the nodes that block them cut it off.

    `blocks(node, head_to_head)` says whether a node closes a path. Each path comes with the first node that does,
    and whether it meets head to head there. Later paths avoid that node.
    """
    starts = list(starts)
    avoided: set[str] = set()
    while path := _shortest_path(dag, starts, end, avoided):
        inner = (
            (node, before in dag.parents[node] and after in dag.parents[node])
            for before, node, after in zip(path, path[1:], path[2:], strict=False)
        )
        node, head_to_head = next(place for place in inner if blocks(*place))
        yield path, node, head_to_head
        avoided.add(node)


def arcs_along(dag: Dag, path: Sequence[str]) -> list[tuple[str, str]]:
    """The arcs between successive nodes, each as (parent, child)."""
    return [(a, b) if a in dag.parents[b] else (b, a) for a, b in pairwise(path) if a != b]


def _shortest_path(dag: Dag, starts: Sequence[str], end: str, avoided: set[str]) -> list[str]:
    """Along arcs in either direction; empty if there is none."""
    came_from = {start: start for start in starts}
    queue = deque(starts)
    while queue and end not in came_from:
        node = queue.popleft()
        for neighbour in chain(dag.parents[node], dag.children[node]):
            if neighbour not in came_from and neighbour not in avoided:
                came_from[neighbour] = node
                queue.append(neighbour)
    path = [end] if end in came_from else []
    while path and came_from[path[-1]] != path[-1]:
        path.append(came_from[path[-1]])
    return path[::-1]
