"""Copies part of a network to bytes in the native format, and pastes it into the same network or another.

Parents that were left outside travel as roots that hold their priors. Pasting reconnects to the target's node of the
same name and states, and averages over the others.
"""

import dataclasses
import json
from collections.abc import Iterable
from dataclasses import dataclass

from bnstudio.editor.layout import with_positions
from bnstudio.editor.removal import Known, priors_of
from bnstudio.errors import FileError
from bnstudio.formats import native
from bnstudio.model import edits
from bnstudio.model.diagram import Diagram, Point
from bnstudio.model.edits import carry
from bnstudio.model.network import Network
from bnstudio.model.node import Node

MIME_TYPE = "application/x-bnstudio+json"
OFFSET = 30.0
_MARK = "bnstudio clipboard"  # the name of a copied network, whose notes list its outside parents


@dataclass(frozen=True)
class Pasted:
    network: Network
    nodes: tuple[str, ...]  # the new names
    notes: tuple[int, ...]  # the indices of the new text notes


def copy(net: Network, names: Iterable[str], notes: Iterable[int] = (), priors: Known = None) -> bytes:
    """Nodes with their positions, colours and whole groups, and text notes by index. Findings stay behind."""
    return native.dumps(_part(net, names, notes, priors))


def paste(net: Network, data: bytes, at: Point | None = None) -> Pasted:
    """Centred on `at`, or else where it was copied from, shifted off any node or note that is already there."""
    return _insert(net, native.loads(data), at)


def duplicate(net: Network, names: Iterable[str], notes: Iterable[int] = ()) -> Pasted:
    """Copy and paste in one step. The copies keep their parents, so no prior is needed."""
    return _insert(net, _part(net, names, notes, None, with_priors=False), None)


def _part(net: Network, names: Iterable[str], notes: Iterable[int], priors: Known, with_priors: bool = True) -> Network:
    chosen = set(net.checked_names(names))
    nodes = [node for node in net.nodes.values() if node.name in chosen]
    outside = list(dict.fromkeys(parent for node in nodes for parent in node.parents if parent not in chosen))
    known = priors_of(net, outside, priors) if with_priors else {}
    roots = [Node.chance(name, net.nodes[name].states, table=known.get(name)) for name in outside]
    diagram = Diagram(
        {name: centre for name, centre in net.diagram.positions.items() if name in chosen},
        {name: color for name, color in net.diagram.colors.items() if name in chosen},
        tuple(net.diagram.notes[index] for index in sorted(set(notes))),
        tuple(group for group in net.diagram.groups if chosen.issuperset(group.members)),
    )
    return Network([*roots, *nodes], name=_MARK, notes=json.dumps(outside), diagram=diagram)


def _insert(net: Network, part: Network, at: Point | None) -> Pasted:
    outside = _outside_parents(part)
    part = with_positions(part)
    found = {name for name in outside if name in net.nodes and {*net.nodes[name].states} == {*part.nodes[name].states}}
    for name in outside:
        if name in found:
            part = edits.reorder_states(part, name, net.nodes[name].states)
        elif carry.is_unfilled(part.nodes[name]):
            part = _without_unknown(part, name)
    part = edits.remove_nodes(part, [name for name in outside if name in part.nodes and name not in found])

    taken, new_names = {*net.nodes, *part.nodes}, {}
    for name in part.nodes:
        if name in net.nodes and name not in found:
            new_names[name] = edits.unique_name(taken, name)
            taken.add(new_names[name])
    part = edits.rename_nodes(part, new_names)
    titles, nodes = {node.title for node in net.nodes.values()}, []
    for node in part.nodes.values():
        if node.name not in found:
            if node.label in titles:
                node = dataclasses.replace(node, label=edits.unique_name(titles, node.label))
                titles.add(node.label)
            nodes.append(node)

    old, new = net.diagram, part.diagram
    centres = {node.name: new.positions[node.name] for node in nodes}
    dx, dy = _shift(old, [*centres.values(), *(note.position for note in new.notes)], at)
    notes = [dataclasses.replace(note, position=(note.position[0] + dx, note.position[1] + dy)) for note in new.notes]
    positions = {**old.positions, **{name: (x + dx, y + dy) for name, (x, y) in centres.items()}}
    diagram = Diagram(positions, {**old.colors, **new.colors}, (*old.notes, *notes), (*old.groups, *new.groups))
    result = net.with_nodes(*nodes, diagram=diagram) if nodes or notes else net
    return Pasted(result, tuple(centres), tuple(range(len(old.notes), len(diagram.notes))))


def _outside_parents(part: Network) -> list[str]:
    try:
        return list(part.checked_names(json.loads(part.notes))) if part.name == _MARK else []
    except (ValueError, TypeError):
        raise FileError("The copied nodes are damaged: their list of outside parents cannot be read.") from None


def _without_unknown(part: Network, name: str) -> Network:
    """Cuts off a parent whose prior could not be had. Its uniform table is a guess, so the rows are flagged."""
    return part.with_nodes(*(carry.without_parent(part.nodes[child], name, None) for child in part.dag.children[name]))


def _shift(target: Diagram, points: list[Point], at: Point | None) -> Point:
    dx = dy = 0.0
    if at is not None and points:
        xs, ys = zip(*points, strict=True)
        dx, dy = at[0] - (min(xs) + max(xs)) / 2, at[1] - (min(ys) + max(ys)) / 2
    occupied = {(round(x), round(y)) for x, y in (*target.positions.values(), *(n.position for n in target.notes))}
    for _ in occupied:
        if occupied.isdisjoint((round(x + dx), round(y + dy)) for x, y in points):
            break
        dx, dy = dx + OFFSET, dy + OFFSET
    return dx, dy
