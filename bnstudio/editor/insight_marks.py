"""The canvas's view of what drove an answer, what to observe next, which tables matter, and how strong arcs are."""

from collections.abc import Mapping

from bnstudio.analysis.impact import Impacts
from bnstudio.analysis.information import Ranking
from bnstudio.analysis.sensitivity import Sensitivity
from bnstudio.editor.marks import NO_MARKS, Arc, ArcMark, Badge, LegendEntry, Marks, NodeMark, merged

_RAISES, _LOWERS = Badge("▲ raises", "accent"), Badge("▼ lowers", "amber")
_BEST = Badge("best next", "amber")
_REVIEW = Badge("to review", "red")
_STEPS = 20  # the eye tells no more apart, and the canvas paints equal marks in one batch
_TINTS = [NodeMark(tint=step / _STEPS) for step in range(_STEPS + 1)]
_WEIGHTS = [ArcMark(weight=step / _STEPS) for step in range(_STEPS + 1)]


def impact_marks(result: Impacts) -> Marks:
    badges = {i.node: _RAISES if i.change > 0 else _LOWERS for i in result.impacts if i.change}
    meanings = {_RAISES: "makes the state likelier", _LOWERS: "makes it less likely"}
    legend = tuple(LegendEntry(badge, meaning) for badge, meaning in meanings.items() if badge in badges.values())
    return Marks({name: NodeMark((badge,)) for name, badge in badges.items()}, legend=legend)


def ranking_marks(result: Ranking) -> Marks:
    tints = _tinted(result.bits, "tells most about the target", "tells little")
    return merged([tints, Marks({next(iter(result.bits)): NodeMark((_BEST,))})]) if tints.nodes else NO_MARKS


def sensitivity_marks(result: Sensitivity) -> Marks:
    unreviewed = Marks({entry.node: NodeMark((_REVIEW,)) for entry in result.entries if entry.unreviewed})
    return merged([_tinted(result.swings, "its table matters most", "matters little"), unreviewed])


def strength_marks(strengths: Mapping[Arc, float]) -> Marks:
    legend = LegendEntry(_WEIGHTS[-1], "strong influence"), LegendEntry(_WEIGHTS[1], "weak influence")
    arcs = {arc: _WEIGHTS[round(strength * _STEPS)] for arc, strength in strengths.items()}
    return Marks(arcs=arcs, legend=legend if arcs else ())


def _tinted(amounts: Mapping[str, float], most: str, little: str) -> Marks:
    if not (largest := max(amounts.values(), default=0)):
        return NO_MARKS
    nodes = {name: _TINTS[max(round(amount / largest * _STEPS), 1)] for name, amount in amounts.items() if amount}
    return Marks(nodes, legend=(LegendEntry(_TINTS[-1], most), LegendEntry(_TINTS[3], little)))
