"""How well the findings fit the model: P(e) and the conflict measure, or why they are impossible."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel, QWidget

from bnstudio.analysis.conflict import Conflict, ConflictMeasure, conflict_measure, explain_conflict
from bnstudio.display import counted, from_log, quantity
from bnstudio.editor.entry_words import entry_words
from bnstudio.editor.evidence_marks import blamed_cell
from bnstudio.errors import ImpossibleEvidence
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import button, clear, column, label, row
from bnstudio.model import edits
from bnstudio.model.findings import Findings, describe

if TYPE_CHECKING:
    from bnstudio.inference.engine import Engine

_MOST_LISTED = 12
_CLEARLY_AT_ODDS = math.log(2)


@dataclass(frozen=True)
class Impossible:
    conflict: Conflict
    cells: dict[str, tuple[int, int] | None]  # for the tables that are listed


def judge(engine: "Engine", findings: Findings) -> ConflictMeasure | Impossible:
    """Runs on a worker."""
    try:
        return conflict_measure(engine, findings)
    except ImpossibleEvidence:
        if (conflict := explain_conflict(engine, findings)) is None:
            raise
        return Impossible(conflict, {name: blamed_cell(conflict, name) for name in conflict.tables[:_MOST_LISTED]})


def _heading(text: str, tone: str = "") -> QLabel:
    heading = label(text, "heading")
    heading.setProperty("tone", tone)
    return heading


class VerdictView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._layout = column(spacing=5)
        self.setLayout(self._layout)

    def show_verdict(self, verdict: ConflictMeasure | Impossible | None) -> None:
        clear(self._layout)
        if isinstance(verdict, Impossible):
            self._explain(verdict)
        elif verdict is not None:
            self._show_probability(verdict)
            if len(verdict.findings) > 1:
                self._show_measure(verdict)
        self.setVisible(verdict is not None)

    def _add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._layout.addWidget(widget)

    def _show_probability(self, measure: ConflictMeasure) -> None:
        log_evidence = measure.log_evidence
        if not measure.findings:
            meaning = "An intervention is made, not seen, so it is no surprise."
        elif not all(isinstance(finding, str | frozenset) for finding in measure.findings.values()):
            meaning = "With a likelihood among the findings, this depends on its scale."
        elif log_evidence > -math.log(10):
            meaning = f"The model expects these findings in {math.exp(log_evidence):.0%} of cases."
        else:
            cases = quantity(math.exp(-log_evidence)) if log_evidence > -700 else from_log(-log_evidence, 2)
            meaning = f"The model expects these findings in 1 case of {cases}."
        self._add(label(f"P(e) = {from_log(log_evidence)}", "title"), label(meaning, "hint"))

    def _show_measure(self, measure: ConflictMeasure) -> None:
        value = measure.value
        times = f"{math.exp(abs(value)):,.0f}" if 5 < abs(value) < 20 else from_log(abs(value))
        words = f"Together they are {times} times {'rarer' if value > 0 else 'commoner'} than if they were unrelated."
        if value > _CLEARLY_AT_ODDS:
            heading = _heading("The findings are at odds", "amber")
            words += " One may be wrong, or this is a rare case, or one that the model does not cover."
        elif times == "1":
            heading, words = _heading("The findings are unrelated"), "Together they are as common as chance makes them."
        elif value > 0:
            heading = _heading("The findings are slightly at odds")
        else:
            heading = _heading("The findings fit together", "green")
        self._layout.addSpacing(6)
        self._add(heading, label(words), label(f"Jensen's conflict measure: {value:.3g}".replace("-", "−"), "hint"))

    def _explain(self, verdict: Impossible) -> None:
        conflict, session = verdict.conflict, self.session
        net, several = conflict.net, len(conflict.findings) > 1
        title = f"These {len(conflict.findings):,} findings are impossible together" if several else ""
        self._add(_heading(title or "This finding is impossible", "red"))
        if several:
            self._add(label("Retracting any one of them ends this conflict.", "hint"))
        for name, finding in list(conflict.findings.items())[:_MOST_LISTED]:
            retract = partial(session.document.edit, "Retract finding", edits.set_finding, name, None)
            self._add_line(describe(net.nodes[name], finding), "Retract", net.nodes[name].title, retract)
        self._add_rest(len(conflict.findings), "more finding")
        self._layout.addSpacing(6)
        self._add(_heading(f"Because of zeros in {counted(len(conflict.tables), 'table')}"))
        for name, cell in verdict.cells.items():
            words, condition = f"The noisy-MAX numbers of {net.nodes[name].title}", ""
            if cell is not None:
                event, condition = entry_words(net, name, *cell)
                words = f"P({event}) is 0"
            self._add_line(words, "Go to cell", net.nodes[name].title, partial(self._visit, name, cell or (0, 0)))
            if condition:
                self._add(label(condition, "hint"))
        self._add_rest(len(conflict.tables), "more table")

    def _add_line(self, words: str, command: str, subject: str, run: Callable[[], object]) -> None:
        pressed = button(command, run)
        pressed.setAccessibleName(f"{command}: {subject}")
        pressed.setStyleSheet("QPushButton { padding: 3px 10px }")
        line = row(label(words), pressed, spacing=10)
        line.setStretch(0, 1)
        self._layout.addLayout(line)

    def _add_rest(self, count: int, noun: str) -> None:
        if count > _MOST_LISTED:
            self._add(label(f"And {counted(count - _MOST_LISTED, noun)}, marked on the canvas.", "hint"))

    def _visit(self, name: str, cell: tuple[int, int]) -> None:
        if name in self.session.net.nodes:
            self.session.go_to_cell(name, *cell)
