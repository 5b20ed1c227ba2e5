"""All that is needed to paint a diagram, on the screen or into a file."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from bnstudio.display import percent
from bnstudio.editor.marks import NO_MARKS, Marks
from bnstudio.editor.selection import Selection
from bnstudio.gui import theme
from bnstudio.gui.canvas.scene import Scene
from bnstudio.inference.results import Beliefs
from bnstudio.model.diagram import BOTTOM_MARGIN, MAX_STATE_LINES, STATE_HEIGHT
from bnstudio.model.findings import Do


class StateLine(NamedTuple):
    """One line of a node in the bars view."""

    state: str | None  # None on the line that stands for the states left out
    label: str
    number: str = ""
    probability: float | None = None
    before: float | None = None
    observed: bool = False
    ruled_out: bool = False


@dataclass(frozen=True)
class Picture:
    scene: Scene
    beliefs: Beliefs | None = None
    baseline: Beliefs | None = None
    marks: Marks = NO_MARKS
    stale: bool = False
    approximate: bool = False
    selection: Selection = field(default_factory=Selection)
    hovered: tuple[str, str | None] | None = None  # a node and one of its state lines
    ball_progress: float = 1.0
    colors: theme.Colors = field(default_factory=theme.colors)

    def observed_state(self, name: str) -> str | None:
        finding = self.scene.net.evidence.get(name)
        return finding.state if isinstance(finding, Do) else finding if isinstance(finding, str) else None

    def probabilities(self, name: str) -> list[float] | None:
        """An observation is true at once, whatever the engine is doing."""
        if (observed := self.observed_state(name)) is None:
            return self._numbers(self.beliefs, name)
        return [float(state == observed) for state in self.scene.net.nodes[name].states]

    def state_lines(self, name: str, most: int = MAX_STATE_LINES) -> list[StateLine]:
        """A node with too many states shows the likeliest, in their own order."""
        states, finding = self.scene.net.nodes[name].states, self.scene.net.evidence.get(name)
        observed, now = self.observed_state(name), self.probabilities(name)
        before = self._numbers(self.baseline, name) if observed is None else None
        shown: range | list[int] = range(len(states))
        if len(states) > most:
            weights = np.array(now or [0.0] * len(states))
            if (mark := self.marks.nodes.get(name)) and mark.chosen_state in states:
                weights[states.index(mark.chosen_state)] = 2
            shown = sorted(np.argsort(-weights, kind="stable")[: most - 1].tolist())
        lines = [
            StateLine(
                states[index],
                states[index],
                "–" if now is None else self._number(now[index], exact=observed is not None),
                now[index] if now else None,
                before[index] if before else None,
                states[index] == observed,
                isinstance(finding, frozenset) and states[index] not in finding,
            )
            for index in shown
        ]
        if len(states) > most:
            rest = float(np.delete(now, shown).sum()) if now else None
            number = "" if rest is None else self._number(rest, exact=observed is not None)
            lines.append(StateLine(None, f"{len(states) - len(shown):,} more…", number))
        return lines

    def state_box(self, name: str, line: int) -> QRectF:
        box = self.scene.box(name)
        lines = min(len(self.scene.net.nodes[name].states), MAX_STATE_LINES)
        top = box.bottom() - BOTTOM_MARGIN - STATE_HEIGHT * (lines - line)
        return QRectF(box.left(), top, box.width(), STATE_HEIGHT)

    def _number(self, probability: float, exact: bool) -> str:
        if exact or not self.approximate:
            return percent(probability)
        # Sampling cannot show that a state is impossible or certain.
        return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"≈{probability:.0%}"

    def _numbers(self, beliefs: Beliefs | None, name: str) -> list[float] | None:
        """Stale beliefs are of use only while the node still has the same states."""
        if beliefs is None or name not in beliefs:
            return None
        fits = beliefs.net.nodes[name].states == self.scene.net.nodes[name].states
        return beliefs.array(name).tolist() if fits else None
