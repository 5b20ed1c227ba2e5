"""Edits to the diagram: positions, colours, text notes and groups. Notes and groups are found by their index."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from bnstudio.errors import ModelError
from bnstudio.model.diagram import Group, Point, TextNote
from bnstudio.model.network import Network

T = TypeVar("T")


def move_nodes(net: Network, centres: Mapping[str, Point]) -> Network:
    moved = {net.node(name).name: (float(x), float(y)) for name, (x, y) in centres.items()}
    return _with_diagram(net, positions={**net.diagram.positions, **moved})


def set_color(net: Network, names: Iterable[str], color: str) -> Network:
    """The colour is written like #3b7ddd; "" restores the default."""
    colors = {**net.diagram.colors, **dict.fromkeys(net.checked_names(names), color)}
    return _with_diagram(net, colors={name: value for name, value in colors.items() if value})


def add_note(net: Network, text: str, position: Point, width: float = TextNote.width) -> Network:
    return _with_diagram(net, notes=(*net.diagram.notes, TextNote(text, position, width)))


def set_note(net: Network, index: int, **changes: Any) -> Network:
    """Set any of a note's `text`, `position` and `width`."""
    return _with_diagram(net, notes=_changed(net.diagram.notes, index, changes))


def remove_notes(net: Network, indices: Iterable[int]) -> Network:
    return _with_diagram(net, notes=_without(net.diagram.notes, indices))


def add_group(net: Network, label: str, members: Iterable[str], color: str = "") -> Network:
    return _with_diagram(net, groups=(*net.diagram.groups, Group(label, _members(net, members), color)))


def set_group(net: Network, index: int, **changes: Any) -> Network:
    """Set any of a group's `label`, `members` and `color`."""
    if "members" in changes:
        changes["members"] = _members(net, changes["members"])
    return _with_diagram(net, groups=_changed(net.diagram.groups, index, changes))


def remove_groups(net: Network, indices: Iterable[int]) -> Network:
    """The frames go, and their members stay."""
    return _with_diagram(net, groups=_without(net.diagram.groups, indices))


def _members(net: Network, names: Iterable[str]) -> tuple[str, ...]:
    if not (members := net.checked_names(names)):
        raise ModelError("A group needs at least one node.")
    return members


def _changed(items: tuple[Any, ...], index: int, changes: Mapping[str, Any]) -> tuple[Any, ...]:
    _check_index(items, index)
    return (*items[:index], dataclasses.replace(items[index], **changes), *items[index + 1 :])


def _without(items: tuple[T, ...], indices: Iterable[int]) -> tuple[T, ...]:
    gone = set(indices)
    for index in gone:
        _check_index(items, index)
    return tuple(item for index, item in enumerate(items) if index not in gone)


def _check_index(items: tuple[object, ...], index: int) -> None:
    if not 0 <= index < len(items):
        raise ModelError(f"The diagram has no note or group with the index {index}.")


def _with_diagram(net: Network, **changes: Any) -> Network:
    if all(getattr(net.diagram, part) == value for part, value in changes.items()):
        return net
    return net.replace(diagram=dataclasses.replace(net.diagram, **changes))
