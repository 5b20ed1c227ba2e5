"""What the user has picked, and how picked names follow an edit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bnstudio.editor.marks import Arc
from bnstudio.model.network import Network


@dataclass(frozen=True)
class Selection:
    """Each part is in the order of picking. Notes and groups are indices into the diagram's."""

    nodes: tuple[str, ...] = ()
    arcs: tuple[Arc, ...] = ()
    notes: tuple[int, ...] = ()
    groups: tuple[int, ...] = ()

    def _parts(self) -> tuple[tuple, ...]:
        return self.nodes, self.arcs, self.notes, self.groups

    def __bool__(self) -> bool:
        return any(self._parts())

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(*(tuple(dict.fromkeys(a + b)) for a, b in zip(self._parts(), other._parts(), strict=True)))

    def __sub__(self, other: "Selection") -> "Selection":
        pairs = zip(self._parts(), map(set, other._parts()), strict=True)
        return Selection(*(tuple(item for item in mine if item not in theirs) for mine, theirs in pairs))

    def covers(self, other: "Selection") -> bool:
        return not other - self

    def following(self, old: Network, new: Network, renamed: Mapping[str, str]) -> "Selection":
        """What is left of it after an edit."""
        arcs = ((renamed.get(parent, parent), renamed.get(child, child)) for parent, child in self.arcs)
        return Selection(
            surviving(self.nodes, new, renamed),
            tuple((parent, child) for parent, child in arcs if parent in new.dag.parents.get(child, ())),
            self.notes if len(old.diagram.notes) == len(new.diagram.notes) else (),
            self.groups if len(old.diagram.groups) == len(new.diagram.groups) else (),
        )


def renamed_nodes(old: Network, new: Network) -> dict[str, str]:
    """A renamed node keeps its place in the order, so the edit need not say what it did, and undo works alike."""
    if old.dag is new.dag or len(old.nodes) != len(new.nodes):
        return {}
    return {a: b for a, b in zip(old.nodes, new.nodes, strict=True) if a not in new.nodes and b not in old.nodes}


def surviving(names: Iterable[str], new: Network, renamed: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(name for name in (renamed.get(name, name) for name in names) if name in new.nodes)


def toggled(names: tuple[str, ...], picked: tuple[str, ...]) -> tuple[str, ...]:
    """With all the picked names added, or without them if they were all there."""
    chosen = set(picked)
    return tuple(name for name in names if name not in chosen) if chosen <= set(names) else names + picked
