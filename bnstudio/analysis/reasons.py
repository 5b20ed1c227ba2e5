"""Why Bayes-Ball put a node in a set or left it out: sentences, with the nodes and arcs that show it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Literal

from bnstudio.display import Grid, Tabular, listed
from bnstudio.graph.ball import Move, Visit
from bnstudio.graph.dag import reachable
from bnstudio.graph.paths import active_path, arcs_along, blocked_paths, way_to

if TYPE_CHECKING:
    from bnstudio.analysis.relevance import Relevance

_BLOCKED_PATHS_SHOWN = 4
_NODES_SPELLED_OUT = 14  # of a longer path, the two ends are written
_MEETINGS_SPELLED_OUT = 4

Topic = Literal["relevance", "table", "finding"]


@dataclass(frozen=True)
class Reason:
    """`matters` says whether the node is relevant, or its table or finding requisite, as the topic may be."""

    topic: Topic
    matters: bool
    question: str
    text: str
    paths: tuple[tuple[str, ...], ...] = ()  # each from a target, or down from a head-to-head meeting to its finding
    arcs: tuple[tuple[str, str], ...] = ()  # of those paths, as (parent, child)
    blockers: tuple[str, ...] = ()
    openers: tuple[str, ...] = ()  # nodes whose findings turn the ball back up

    @property
    def nodes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node for path in self.paths for node in path))

    def __str__(self) -> str:
        return f"{self.question}\n{self.text}"


@dataclass(frozen=True, repr=False)
class Why(Tabular):
    """The reasons about one node. The first is the one that a user most likely means."""

    node: str
    reasons: tuple[Reason, ...]

    def about(self, topic: Topic) -> Reason | None:
        return next((reason for reason in self.reasons if reason.topic == topic), None)

    def grid(self) -> Grid:
        return Grid(("question", "answer"), [(reason.question, reason.text) for reason in self.reasons])


def why(result: "Relevance", node: str) -> Why:
    node = result.net.node(node).name
    finding = [_why_finding(result, node)] if node in result.observed or node in result.soft else []
    return Why(node, (*finding, why_relevant(result, node), _why_table(result, node)))


def why_relevant(result: "Relevance", node: str) -> Reason:
    """An active path to a relevant node, or what blocks the paths to an irrelevant one."""
    title = _titles(result)
    if node in result.irrelevant:
        text, paths, blockers = _what_blocks(result, node)
        return _reason(result, "relevance", False, f"Why is {title(node)} irrelevant?", text, paths, blockers)
    question = f"Why is {title(node)} relevant?"
    if node in result.targets:
        text = "It is a target, and the findings do not fix its state."
        return _reason(result, "relevance", True, question, text, [[node]])
    path, descents = active_path(_way(result, node, lambda move: move.marked_bottom))
    sentences = [f"The path {_spelled(result, path)} is active."]
    for meeting, descent in islice(descents.items(), _MEETINGS_SPELLED_OUT):
        opener = descent[-1]
        subject = "which" if opener == meeting else f"whose descendant {title(opener)}"
        predicate = "is observed" if opener in result.observed else "has a finding"
        sentences.append(f"It meets head to head at {title(meeting)}, {subject} {predicate}.")
    if len(descents) > _MEETINGS_SPELLED_OUT:
        sentences.append("A finding opens each of its other head-to-head meetings too.")
    if not descents:
        sentences.append("No node on the way is observed." if len(path) > 2 else "Nothing lies between the two.")
    paths = [path, *(descent for descent in descents.values() if len(descent) > 1)]
    openers = [descent[-1] for descent in descents.values()]
    return _reason(result, "relevance", True, question, " ".join(sentences), paths, openers=openers)


def _what_blocks(result: "Relevance", node: str) -> tuple[str, list[list[str]], list[str]]:
    title, determined = _titles(result), result.determined
    if node in result.intervened:
        return "An intervention sets it, so its state is known.", [], [node]
    if node in result.observed:
        return "It is observed already.", [], [node]
    if node in determined:
        parents = result.dag.parents[node]
        if not parents:
            return "It is deterministic and has no parents, so it is a constant.", [], [node]
        text = f"It is a function of {listed(map(title, parents))}, which the findings fix."
        return text, [[parent, node] for parent in parents], [node]
    targets = listed(map(title, result.targets), 4) or "a target"
    starts = [target for target in result.targets if target not in determined]
    if result.targets and not starts:
        return f"The findings already fix {targets}, so nothing can tell more.", [], list(result.targets)

    opened = reachable(result.dag.parents, result.observed | result.soft)

    def blocks(inner: str, head_to_head: bool) -> bool:
        return inner in result.intervened or (inner not in opened if head_to_head else inner in determined)

    # On the uncut graph, so that an arc which an intervention cuts is shown as the cause.
    found = list(islice(blocked_paths(result.net.dag, starts, node, blocks), _BLOCKED_PATHS_SHOWN + 1))
    shown = found[:_BLOCKED_PATHS_SHOWN]
    if not found:
        start_titles = listed(map(title, starts), 4) or "a target"
        return f"No path joins it to {start_titles}.", [], []
    sentences = [f"Every path from {targets} is blocked."]
    for index, (_, blocker, head_to_head) in enumerate(shown):
        if blocker in result.intervened:
            how = f"is cut at {title(blocker)}, which an intervention sets"
        elif head_to_head:
            below = ", nor is anything below it" if result.dag.children[blocker] else ""
            how = f"meets head to head at {title(blocker)}, which is not observed{below}"
        elif blocker in result.observed:
            how = f"is blocked at {title(blocker)}, which is observed"
        else:
            how = f"is blocked at {title(blocker)}, whose state follows from the findings"
        sentences.append(f"{'Another' if index else 'One path'} {how}.")
    if len(found) > len(shown):
        sentences.append("Longer paths are blocked at other nodes.")
    return " ".join(sentences), [path for path, _, _ in shown], [blocker for _, blocker, _ in shown]


def _why_table(result: "Relevance", node: str) -> Reason:
    name = _titles(result)(node)
    if node in result.requisite_nodes:
        way = _way(result, node, lambda move: move.marked_top)
        if len(way) == 1:
            text = "It is a target, and its table says how likely its states are."
        elif node in result.observed:
            text = f"{_travelled(result, way)} Its table says how well each state of its parents explains the finding."
        else:
            text = f"{_travelled(result, way)} It arrives from below, so the answer weighs this node's states."
        return _way_reason(result, "table", f"Why is the table of {name} requisite?", text, way)
    if node in result.intervened:
        text = "An intervention sets the node, so its table is not used."
    elif all(move.visit.node != node for move in result.trace):
        text = "The ball never reaches it."
    elif node in result.observed:
        text = "It is observed and the ball never comes from a parent: its state matters, but not how likely that was."
    else:
        text = "The ball comes only from a parent, and no finding below sends it back, so the table sums to 1."
    return Reason("table", False, f"Why is the table of {name} not requisite?", text)


def _why_finding(result: "Relevance", node: str) -> Reason:
    name = _titles(result)(node)
    if node in result.requisite_observations:
        way = _way(result, node, lambda move: node in result.observed or move.marked_bottom)
        text = _travelled(result, way) if len(way) > 1 else "It is a finding on a target."
        return _way_reason(result, "finding", f"Why is the finding on {name} requisite?", text, way)
    question = f"Why is the finding on {name} not requisite?"
    if node in result.intervened:
        text = "The ball never reaches it: an intervention acts only on descendants, and none passes its effect on."
        return Reason("finding", False, question, text)
    # Without its finding the node would be irrelevant, and for the same cause.
    return _reason(result, "finding", False, question, *_what_blocks(result.without(node), node))


def _way(result: "Relevance", node: str, wanted: Callable[[Move], bool]) -> list[Visit]:
    moves = result.trace
    return way_to(moves, next(step for step, move in enumerate(moves) if move.visit.node == node and wanted(move)))


def _turns(way: Sequence[Visit]) -> list[str]:
    """The nodes whose findings send the ball back up."""
    return [a.node for a, b in pairwise(way) if b.sender == b.node or (not a.from_child and b.from_child)]


def _travelled(result: "Relevance", way: Sequence[Visit]) -> str:
    path = [visit.node for visit in way if visit.sender != visit.node]
    turns = listed(map(_titles(result), dict.fromkeys(_turns(way))), _MEETINGS_SPELLED_OUT)
    if len(path) == 1:
        return f"The finding on {turns} returns the ball to it."
    return f"The ball travels {_spelled(result, path)}{f', turning back at the finding on {turns}' if turns else ''}."


def _way_reason(result: "Relevance", topic: Topic, question: str, text: str, way: Sequence[Visit]) -> Reason:
    path = [visit.node for visit in way if visit.sender != visit.node]
    return _reason(result, topic, True, question, text, [path], openers=_turns(way))


def _reason(
    result: "Relevance",
    topic: Topic,
    matters: bool,
    question: str,
    text: str,
    paths: Sequence[Sequence[str]],
    blockers: Sequence[str] = (),
    openers: Sequence[str] = (),
) -> Reason:
    arcs = tuple(dict.fromkeys(arc for path in paths for arc in arcs_along(result.net.dag, path)))
    return Reason(
        topic, matters, question, text, tuple(map(tuple, paths)), arcs, tuple(blockers), tuple(dict.fromkeys(openers))
    )


def _spelled(result: "Relevance", path: Sequence[str]) -> str:
    """Such as "A → B ← C"."""
    title, half = _titles(result), _NODES_SPELLED_OUT // 2
    if len(path) > _NODES_SPELLED_OUT:
        return f"{_spelled(result, path[:half])} … {_spelled(result, path[-half:])}"
    steps = (f" {'→' if a in result.dag.parents[b] else '←'} {title(b)}" for a, b in pairwise(path))
    return title(path[0]) + "".join(steps)


def _titles(result: "Relevance") -> Callable[[str], str]:
    return lambda name: result.net.nodes[name].title
