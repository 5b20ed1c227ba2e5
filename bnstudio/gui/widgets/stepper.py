"""Play, pause, step and scrub through numbered steps."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from bnstudio.gui import theme
from bnstudio.gui.widgets.basic import icon_button, label, row


class Stepper(QWidget):
    """Steps run from 0 to `last`."""

    stepped = Signal(int)

    def __init__(self, pause_ms: int = 1500) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Step")
        self.counter = label(role="hint", wrap=False)
        self.play_button = icon_button("play", "Play or pause", self.toggle)
        buttons = (
            icon_button("skip-backward", "First step", lambda: self.go_to(0)),
            icon_button("step-backward", "Previous step", lambda: self.go_to(self.step - 1)),
            self.play_button,
            icon_button("step-forward", "Next step", lambda: self.go_to(self.step + 1)),
            icon_button("skip-forward", "Last step", lambda: self.go_to(self.last)),
        )
        self.setLayout(row(row(*buttons, spacing=0), self.slider, self.counter))
        self._clock = QTimer(self, interval=pause_ms)
        self._clock.timeout.connect(self._tick)
        self.slider.valueChanged.connect(self._announce)
        self.slider.actionTriggered.connect(self.pause)

    @property
    def step(self) -> int:
        return self.slider.value()

    @property
    def last(self) -> int:
        return self.slider.maximum()

    def reset(self, last: int, step: int = 0) -> None:
        """Take another sequence, without a signal."""
        self.pause()
        self.slider.blockSignals(True)
        self.slider.setMaximum(last)
        self.slider.setValue(step)
        self.slider.blockSignals(False)
        self.counter.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{last:,} / {last:,}") + 4)
        self._count()

    def go_to(self, step: int) -> None:
        self.pause()
        if min(max(step, 0), self.last) == self.step:
            self._announce()  # so that a panel can bring its marks forward
        self.slider.setValue(step)

    def toggle(self) -> None:
        if self._clock.isActive():
            self.pause()
        elif self.last:
            self.slider.setValue(0 if self.step == self.last else self.step + 1)
            self._clock.start()
            self.play_button.setIcon(theme.icon("pause"))

    def pause(self) -> None:
        self._clock.stop()
        self.play_button.setIcon(theme.icon("play"))

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _tick(self) -> None:
        self.slider.setValue(self.step + 1)
        if self.step == self.last:
            self.pause()

    def _count(self) -> None:
        self.counter.setText(f"{self.step:,} / {self.last:,}")

    def _announce(self) -> None:
        self._count()
        self.stepped.emit(self.step)
