"""Bayes-Ball as marks. The three sets overlap, so each has a channel of its own that needs no colour to be read."""

from functools import cache

from bnstudio.analysis.reasons import Reason
from bnstudio.analysis.relevance import Relevance
from bnstudio.analysis.replay import Frame
from bnstudio.editor.marks import ArcMark, Badge, Ball, LegendEntry, Marks, NodeMark, merged, target_marks
from bnstudio.model.network import Network

TABLE = Badge("▲ table", "violet", "top-right")
NEEDED = Badge("✓ needed", "green", "bottom-right")
DETERMINED = Badge("= fixed", "muted", "bottom-left")
BLOCKS = Badge("✕ blocks", "red", "bottom-left")
OPENS = Badge("↩ opens", "amber", "bottom-left")
VISITED = Badge("✓", "green", "top-right")
_FADED_ARC = ArcMark(faded=True)


@cache
def _node_mark(table: bool, needed: bool, irrelevant: bool, observed: bool, determined: bool) -> NodeMark:
    badges = (TABLE,) * table + (NEEDED,) * needed + (DETERMINED,) * determined
    return NodeMark(badges, dashed=irrelevant, faded=irrelevant and not (table or needed or observed), shaded=observed)


def ball_marks(net: Network, result: Relevance) -> Marks:
    fixed = result.determined - result.observed
    sets = result.requisite_nodes, result.requisite_observations, result.irrelevant, result.observed, fixed
    nodes = {name: _node_mark(*[name in each for each in sets]) for name in net.nodes}
    arcs = {arc: _FADED_ARC for arc in net.arcs if nodes[arc[0]].faded or nodes[arc[1]].faded}
    legend = [
        LegendEntry(TABLE, "requisite node"),
        LegendEntry(NEEDED, "requisite observation"),
        LegendEntry(NodeMark(dashed=True), "irrelevant node"),
        *[LegendEntry(DETERMINED, "determined by the findings")] * bool(fixed),
    ]
    return merged([Marks(nodes, arcs, legend=tuple(legend)), target_marks(result.targets)])


def reason_marks(reason: Reason) -> Marks:
    """An active path is solid, and a blocked one dashed."""
    path = ArcMark("amber") if reason.matters else ArcMark("red", dashed=True)
    nodes = dict.fromkeys(reason.openers, NodeMark((OPENS,)))
    if not reason.arcs:
        return Marks(nodes)
    nodes |= dict.fromkeys(reason.blockers, NodeMark((BLOCKS,)))
    meaning = "blocked path" if not reason.matters else "active path" if reason.topic == "relevance" else "ball's way"
    return Marks(nodes, dict.fromkeys(reason.arcs, path), legend=(LegendEntry(path, meaning),))


def shaded_marks(names: frozenset[str] | tuple[str, ...]) -> Marks:
    return Marks(dict.fromkeys(names, NodeMark(shaded=True)))


def frame_marks(result: Relevance, frame: Frame, with_marks: bool) -> Marks:
    nodes = {
        name: NodeMark((VISITED,), top_mark=name in frame.top, bottom_mark=name in frame.bottom)
        for name in frame.visited
    }
    legend = [LegendEntry(VISITED, "visited")]
    if with_marks:
        legend += [
            LegendEntry(NodeMark(top_mark=True), "top mark: sent up"),
            LegendEntry(NodeMark(bottom_mark=True), "bottom mark: sent down"),
        ]
    arcs, ball = {}, None
    if frame.move:
        node, from_child, sender = frame.move.visit
        ball = Ball(sender, node, frame.step)
        if sender is not None:
            arcs[(node, sender) if from_child else (sender, node)] = ArcMark("red")
    return merged([shaded_marks(result.observed), Marks(nodes, arcs, ball=ball, legend=tuple(legend))])
