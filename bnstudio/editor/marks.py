"""Overlays as data: what to draw on top of the diagram. Pure functions make marks, and the canvas paints them."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, TypeVar

from bnstudio.model.findings import Do
from bnstudio.model.network import Network

Arc = tuple[str, str]
Tone = Literal["accent", "violet", "green", "amber", "red", "muted"]  # the theme gives each its colour
Corner = Literal["top-left", "top-right", "bottom-left", "bottom-right"]


@dataclass(frozen=True)
class Badge:
    text: str
    tone: Tone
    corner: Corner = "top-right"


@dataclass(frozen=True)
class NodeMark:
    badges: tuple[Badge, ...] = ()
    outline: Tone | None = None
    dashed: bool = False
    faded: bool = False
    shaded: bool = False  # grey, like an observed node
    tint: float = 0.0  # 0 to 1
    chosen_state: str | None = None  # a winning state
    top_mark: bool = False
    bottom_mark: bool = False


@dataclass(frozen=True)
class ArcMark:
    tone: Tone | None = None
    dashed: bool = False
    faded: bool = False
    weight: float | None = None  # 0 to 1, shown as thickness
    headless: bool = False  # as an edge of an undirected graph


@dataclass(frozen=True)
class Edge:
    """A line between two nodes that is no arc."""

    ends: Arc
    mark: ArcMark = ArcMark(headless=True)


@dataclass(frozen=True)
class Ball:
    """Travels from `sender`, or appears in place if there is none."""

    sender: str | None
    node: str
    step: int = 0  # tells apart two equal trips in a row


@dataclass(frozen=True)
class LegendEntry:
    sample: Badge | NodeMark | ArcMark
    meaning: str


@dataclass(frozen=True)
class Marks:
    """Names that the network does not have are ignored, so marks may lag an edit."""

    nodes: Mapping[str, NodeMark] = field(default_factory=dict)
    arcs: Mapping[Arc, ArcMark] = field(default_factory=dict)
    edges: tuple[Edge, ...] = ()
    ball: Ball | None = None
    legend: tuple[LegendEntry, ...] = ()

    @cached_property
    def tinted(self) -> bool:
        return any(mark.tint for mark in self.nodes.values())


NO_MARKS = Marks()
TARGET_BADGE = Badge("◎ target", "accent", "top-left")
_M = TypeVar("_M", NodeMark, ArcMark)


def merged(layers: Iterable[Marks]) -> Marks:
    """Badges add up; for anything else a later layer wins wherever it says something."""
    nodes: dict[str, NodeMark] = {}
    arcs: dict[Arc, ArcMark] = {}
    edges: tuple[Edge, ...] = ()
    legend: tuple[LegendEntry, ...] = ()
    ball = None
    for layer in layers:
        nodes |= {name: _over(nodes[name], mark) if name in nodes else mark for name, mark in layer.nodes.items()}
        arcs |= {arc: _over(arcs[arc], mark) if arc in arcs else mark for arc, mark in layer.arcs.items()}
        edges, legend, ball = edges + layer.edges, legend + layer.legend, layer.ball or ball
    return Marks(nodes, arcs, edges, ball, tuple(dict.fromkeys(legend)))


def _over(lower: _M, upper: _M) -> _M:
    said = {f.name: getattr(upper, f.name) for f in dataclasses.fields(upper) if getattr(upper, f.name) != f.default}
    if isinstance(lower, NodeMark) and isinstance(upper, NodeMark):
        said["badges"] = tuple(dict.fromkeys(lower.badges + upper.badges))
    return dataclasses.replace(lower, **said)


def target_marks(targets: Iterable[str]) -> Marks:
    return Marks(dict.fromkeys(targets, NodeMark((TARGET_BADGE,), outline="accent")))


def finding_marks(net: Network) -> Marks:
    """For the findings that bars alone do not show, and the arcs that interventions cut."""
    badges = {name: Badge("finding off", "muted", "bottom-left") for name in net.muted}
    cut: dict[Arc, ArcMark] = {}
    for name, finding in net.evidence.items():
        if isinstance(finding, Do):
            badges[name] = Badge("do", "amber", "bottom-left")
            cut |= {(parent, name): ArcMark(dashed=True, faded=True) for parent in net.nodes[name].parents}
        elif not isinstance(finding, str):
            badges[name] = Badge(
                "ruled out" if isinstance(finding, frozenset) else "likelihood", "muted", "bottom-left"
            )
    return Marks({name: NodeMark((badge,)) for name, badge in badges.items()}, cut)


def unfinished_marks(net: Network) -> Marks:
    mark = NodeMark((Badge("! mend table", "red", "bottom-right"),), outline="red")
    return Marks({name: mark for name, node in net.nodes.items() if len(node.bad_rows)})


def cycle_marks(path: list[str]) -> Marks:
    """The directed path that a new arc would close into a cycle."""
    arcs = dict.fromkeys(pairwise(path), ArcMark("red"))
    return Marks(dict.fromkeys(path, NodeMark(outline="red")), arcs)
