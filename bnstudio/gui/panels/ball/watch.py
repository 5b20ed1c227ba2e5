"""The ball's walk, one move at a time."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from bnstudio.analysis.relevance import Relevance
from bnstudio.analysis.replay import Replay
from bnstudio.editor.ball_marks import frame_marks
from bnstudio.editor.marks import Marks
from bnstudio.gui.widgets.basic import column, label, rule
from bnstudio.gui.widgets.stepper import Stepper

_VISITS_LISTED = 10
_FINISHED = (
    "The schedule is empty, so the walk is over. A top mark makes a node requisite, no bottom mark makes it "
    "irrelevant, and an observed node that was visited is a requisite observation."
)
_REPEATS = "From here the simple version goes round for ever. The marks are what make the walk end."


class WatchView(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.stepper = Stepper(pause_ms=1700)
        self.simple = QCheckBox("Simple version, without marks")
        self.sentence = label(role="lead")
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setMinimumHeight(5 * self.fontMetrics().height())  # so that the schedule does not jump
        self.ending = label(role="hint")
        self.heading, self.schedule = label("Schedule, next visit first", "heading"), label()
        self.schedule.setAccessibleName("Schedule")
        self.setLayout(
            column(self.stepper, self.sentence, self.ending, self.heading, self.schedule, rule(), self.simple)
        )
        self.stepper.stepped.connect(self.changed)
        self.simple.toggled.connect(self.changed)
        self._replay: Replay | None = None

    def show_result(self, result: Relevance) -> Marks:
        replay, with_marks = self._replay, not self.simple.isChecked()
        if replay is None or replay.result is not result or replay.marks != with_marks:
            self._replay = replay = Replay(result, with_marks)
            self.stepper.reset(len(replay))
        frame = replay.frame(self.stepper.step)
        self.sentence.setText(frame.sentence)
        self.ending.setText(_REPEATS if replay.repeats else _FINISHED if with_marks else "The schedule is empty.")
        self.ending.setVisible(frame.step == len(replay))
        lines = [f"•  {replay.describe(visit)}" for visit in frame.schedule[:_VISITS_LISTED]]
        if len(frame.schedule) > _VISITS_LISTED:
            lines.append(f"and {len(frame.schedule) - _VISITS_LISTED:,} more")
        self.schedule.setText("\n".join(lines))
        for widget in (self.heading, self.schedule):
            widget.setVisible(bool(lines))
        return frame_marks(result, frame, with_marks)
