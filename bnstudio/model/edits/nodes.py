"""Adding, removing, renaming and describing nodes."""

import dataclasses
import itertools
import re
from collections.abc import Container, Iterable, Mapping
from typing import Any, TypeVar

from bnstudio.errors import ModelError
from bnstudio.model.diagram import Diagram, Point
from bnstudio.model.edits.carry import Priors, checked_weights, with_parents_renamed, without_parent
from bnstudio.model.edits.drawing import move_nodes
from bnstudio.model.frozen import FrozenDict
from bnstudio.model.network import Network
from bnstudio.model.node import Node

T = TypeVar("T")
_DETAILS = ("label", "notes", "locked", "intervals")


def unique_name(net: Network | Container[str], stem: str) -> str:
    """The stem if no node has that name, or else the stem with the next free number. Also takes a set of names."""
    taken = net.nodes if isinstance(net, Network) else net
    if stem not in taken:
        return stem
    digits = match[0] if (match := re.search(r"[0-9]{1,9}\Z", stem)) else ""
    numbers = itertools.count(int(digits or 1) + 1)
    names = (f"{stem.removesuffix(digits)}{number:0{len(digits)}}" for number in numbers)
    return next(name for name in names if name not in taken)


def add_node(net: Network, node: Node, position: Point | None = None) -> Network:
    _require_free(net, node.name)
    added = net.with_nodes(node)
    return added if position is None else move_nodes(added, {node.name: position})


def remove_nodes(net: Network, names: Iterable[str], priors: Priors | None = None) -> Network:
    """The children that stay are averaged over each lost parent by its prior, as in `remove_arc`."""
    gone: dict[str, str | None] = dict.fromkeys(net.checked_names(names))
    if not gone:
        return net
    nodes = {name: node for name, node in net.nodes.items() if name not in gone}
    for name in gone:
        if children := [child for child in net.dag.children[name] if child in nodes]:
            weights = checked_weights(net.nodes[name], None if priors is None else priors.get(name))
            nodes.update({child: without_parent(nodes[child], name, weights) for child in children})
    return net.replace(nodes=nodes, **_mentions(net, gone))


def rename_node(net: Network, old: str, new: str) -> Network:
    return rename_nodes(net, {old: new})


def rename_nodes(net: Network, names: Mapping[str, str]) -> Network:
    """Rename several at once, given as {old: new}. Two may swap names."""
    changed = {old: new for old, new in names.items() if net.node(old).name != new}
    if not changed:
        return net
    nodes = dict(net.nodes)
    for old, new in changed.items():
        if new not in changed:
            _require_free(net, new)
        nodes[old] = dataclasses.replace(nodes[old], name=new)
    if len(set(changed.values())) < len(changed):
        raise ModelError("Two nodes cannot get the same name.")
    for child in dict.fromkeys(child for old in changed for child in net.dag.children[old]):
        nodes[child] = with_parents_renamed(nodes[child], changed)
    return net.replace(nodes=nodes, **_mentions(net, changed))


def set_details(net: Network, name: str, **details: Any) -> Network:
    """Set any of a node's `label`, `notes`, `locked` and `intervals`."""
    if unknown := details.keys() - _DETAILS:
        raise TypeError(f"{min(unknown)!r} is not one of a node's details: {', '.join(_DETAILS)}.")
    return with_node(net, dataclasses.replace(net.node(name), **details))


def with_node(net: Network, node: Node) -> Network:
    """The network with a new version of a node, or the same network if that is equal to the old one."""
    return net if node == net.nodes[node.name] else net.with_nodes(node)


def _require_free(net: Network, name: str) -> None:
    if name in net.nodes:
        raise ModelError(f"There is already a node named '{name}'.")


def _mentions(net: Network, names: Mapping[str, str | None]) -> dict[str, Any]:
    """All that refers to nodes by name, after some got new names or (with None) were removed."""

    def rekeyed(mapping: Mapping[str, T]) -> Mapping[str, T]:
        if mapping.keys().isdisjoint(names.keys()):
            return mapping
        return FrozenDict({new: value for key, value in mapping.items() if (new := names.get(key, key))})

    cases = []
    for case in net.cases:
        if rekeyed(case.evidence) is not case.evidence or any(e.node in names for e in case.expectations):
            kept = (dataclasses.replace(e, node=new) for e in case.expectations if (new := names.get(e.node, e.node)))
            case = dataclasses.replace(case, evidence=rekeyed(case.evidence), expectations=tuple(kept))
        cases.append(case)
    groups = []
    for group in net.diagram.groups:
        if members := tuple(rekeyed(dict.fromkeys(group.members))):
            groups.append(group if members == group.members else dataclasses.replace(group, members=members))
    diagram = Diagram(rekeyed(net.diagram.positions), rekeyed(net.diagram.colors), net.diagram.notes, tuple(groups))
    return {"evidence": rekeyed(net.evidence), "muted": rekeyed(net.muted), "cases": cases, "diagram": diagram}
