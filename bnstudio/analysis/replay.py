"""Bayes-Ball one move at a time, for an animation or a printed trace. Everything is read from the walk's own moves."""

from dataclasses import dataclass
from itertools import accumulate

from bnstudio.analysis.relevance import Relevance
from bnstudio.display import Grid, Tabular, listed
from bnstudio.graph.ball import Move, Visit


@dataclass(frozen=True)
class Frame:
    """How things stand after `step` moves."""

    step: int
    move: Move | None  # the last one made
    sentence: str
    visited: frozenset[str]
    top: frozenset[str]
    bottom: frozenset[str]
    schedule: tuple[Visit, ...]  # the next visit first


class Replay(Tabular):
    """`frame(0)` is the start and `frame(len(replay))` the end, in any order and each in time linear in its size.

    With `marks=False` it is the simple version. That makes the same moves until a mark would hold the ball back,
    so it ends with the first move that sends the ball where it has been sent before, and `repeats` is then true.
    """

    def __init__(self, result: Relevance, marks: bool = True) -> None:
        self.result, self.marks, self.repeats = result, marks, False
        self.moves = result.trace
        if not marks:
            for step, move in enumerate(self.moves):
                sent = self._sent(move.visit.node, move.may_go_up, move.may_go_down)
                if sent != move.scheduled:
                    self.moves, self.repeats = (*self.moves[:step], move._replace(scheduled=sent)), True
                    break
        starts = [Visit(target, True, None) for target in result.targets]
        self._visits = (*starts, *(visit for move in self.moves for visit in move.scheduled))
        self._sent_after = list(accumulate((len(move.scheduled) for move in self.moves), initial=len(starts)))
        self._nodes = [move.visit.node for move in self.moves]

    def __len__(self) -> int:
        return len(self.moves)

    def frame(self, step: int) -> Frame:
        """A step outside 0 … len(replay) is taken as the nearer end."""
        step = max(0, min(step, len(self.moves)))
        marked = self.moves[:step] if self.marks else ()
        return Frame(
            step,
            self.moves[step - 1] if step else None,
            self.sentence(step),
            frozenset(self._nodes[:step]),
            frozenset([move.visit.node for move in marked if move.marked_top]),
            frozenset([move.visit.node for move in marked if move.marked_bottom]),
            self._visits[step : self._sent_after[step]],
        )

    def sentence(self, step: int) -> str:
        """The rule that move number `step` applies, counted from 1; for 0, how the walk begins."""
        if not step:
            targets = listed(map(self._title, self.result.targets), 4)
            return f"The ball starts at {targets}, as if it came from a child." if targets else "There is no target."
        move = self.moves[step - 1]
        if self.repeats and step == len(self.moves):
            ending = "; the ball has gone that way before, so without marks it now repeats itself"
        else:
            ending = self._outcome(move)
        return f"{self._rule(move)}{ending}."

    def describe(self, visit: Visit) -> str:
        """An entry of the schedule, such as "Cancer, from its child XRay"."""
        return f"{self._title(visit.node)}, {self._origin(visit)}"

    def grid(self) -> Grid:
        rows = []
        for step, move in enumerate(self.moves, 1):
            marks = [word for word, set_now in (("top", move.marked_top), ("bottom", move.marked_bottom)) if set_now]
            rows.append((step, move.visit.node, ", ".join(marks) if self.marks else "", self.sentence(step)))
        return Grid(("step", "node", "marks", "rule"), rows, self.sentence(0))

    def _sent(self, node: str, up: bool, down: bool) -> tuple[Visit, ...]:
        dag = self.result.dag
        return (
            *(Visit(parent, True, node) for parent in (dag.parents[node] if up else ())),
            *(Visit(child, False, node) for child in (dag.children[node] if down else ())),
            *([Visit(node, True, node)] if down and node in self.result.soft else []),
        )

    def _rule(self, move: Move) -> str:
        node = move.visit.node
        ball = "the ball" if move.visit.sender is None else f"the ball {self._origin(move.visit)}"
        if node in self.result.intervened:
            return f"{self._title(node)} is set by an intervention, so it blocks {ball}"
        if node in self.result.observed:
            action = f"bounces {ball} back up to its parents" if move.may_go_up else f"blocks {ball}"
            return f"{self._title(node)} is observed, so it {action}"
        if not move.may_go_up:
            return f"{self._title(node)} is not observed, so it passes {ball} down to its children"
        if not move.may_go_down:
            return f"{self._title(node)} is deterministic, so it passes {ball} up to its parents, with no bounce"
        return f"{self._title(node)} is not observed, so it passes {ball} up to its parents and bounces it down"

    def _outcome(self, move: Move) -> str:
        """Why the ball did not go where the rule sends it."""
        node, dag = move.visit.node, self.result.dag
        held_up = self.marks and move.may_go_up and not move.marked_top
        held_down = self.marks and move.may_go_down and not move.marked_bottom
        if held_up and held_down:
            return "; but both its marks are already set"
        notes = []
        if held_up or held_down:
            notes.append(f"its {'top' if held_up else 'bottom'} is already marked")
        if move.may_go_up and not held_up and not dag.parents[node]:
            notes.append("it has no parents")
        if move.may_go_down and not held_down and not dag.children[node] and node not in self.result.soft:
            notes.append("it has no children")
        outcome = f"; but {' and '.join(notes)}" if notes else ""
        if move.marked_bottom and node in self.result.soft:
            outcome += "; its finding acts as an observed child and returns the ball"
        return outcome

    def _origin(self, visit: Visit) -> str:
        if visit.sender is None:
            return "a target"
        if visit.sender == visit.node:
            return "from its own finding"
        return f"from its {'child' if visit.from_child else 'parent'} {self._title(visit.sender)}"

    def _title(self, name: str) -> str:
        return self.result.net.nodes[name].title
