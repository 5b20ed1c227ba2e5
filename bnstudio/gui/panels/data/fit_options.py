"""The choice of a prior, with EM's settings one click away."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QSpinBox, QWidget

from bnstudio.gui.widgets.basic import boxed, button, column, label, row, tooltip
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.named import form, named

PRIORS = {"none": "Plain counts", "uniform": "Uniform prior", "current": "Present tables as prior"}
_TOLERANCES = {1e-4: "Rough (1e-4)", 1e-5: "Quick (1e-5)", 1e-7: "Fine (1e-7)", 1e-10: "Finest (1e-10)"}
_PRESENT_WORTH = 10


class FitOptions(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.prior, self.tolerance = "none", 1e-7
        self.prior_choice = Choice("Prior", PRIORS, self._choose_prior)
        self.worth = QDoubleSpinBox(maximum=1e9, decimals=1)
        self.worth.setSuffix(" rows")
        self.worth.setAccessibleName("Equivalent sample size")
        self.worth.setToolTip(
            tooltip("The equivalent sample size: how many rows of data the prior is worth in each table row")
        )
        self.worth_line = boxed(row(label("Worth", wrap=False), self.worth))
        self.worth.setMinimumWidth(60)
        self.worth_line.hide()
        self.setLayout(column(self.prior_choice, self.worth_line, spacing=4))

        self.iterations = named("Most iterations", QSpinBox(minimum=1, maximum=1_000_000, value=1000))
        self.starts = named("Random starts", QSpinBox(minimum=1, maximum=1000))
        self.seed = named("Seed", QSpinBox(maximum=2**31 - 1))
        tolerance = Choice("Precision", _TOLERANCES, self._choose_tolerance)
        tolerance.show_value(self.tolerance)
        fields = form(self.iterations, tolerance, self.starts, self.seed)
        self.dialog = QDialog(self)
        self.dialog.setWindowTitle("EM settings")
        self.dialog.setMinimumWidth(380)
        buttons = QDialogButtonBox()
        buttons.addButton(close := button("Close", self.dialog.accept), QDialogButtonBox.ButtonRole.AcceptRole)
        close.setDefault(True)
        about = (
            "EM is used where blanks or hidden nodes call for it. It stops when an iteration gains less log-likelihood "
            "for each row than the precision. Random starts matter only for hidden nodes. "
            "The seed also draws the folds."
        )
        self.dialog.setLayout(column(fields, label(about, "hint"), buttons, spacing=12, margin=18))
        for spin in (self.worth, self.iterations, self.starts, self.seed):
            spin.valueChanged.connect(self.changed)

    def values(self) -> dict[str, Any]:
        """As `fit_report` takes them."""
        return {
            "prior": self.prior,
            "sample_size": None if self.prior == "none" else self.worth.value() or None,
            "max_iterations": self.iterations.value(),
            "tolerance": self.tolerance,
            "starts": self.starts.value(),
            "seed": self.seed.value(),
        }

    def _choose_prior(self, prior: str) -> None:
        if prior != self.prior:
            self.prior = prior
            self.worth.setMinimum(0.1 if prior == "current" else 0)
            self.worth.setSpecialValueText("" if prior == "current" else "1 row a state")
            self.worth.setValue(_PRESENT_WORTH if prior == "current" else 0)
            self.worth_line.setVisible(prior != "none")
            self.changed.emit()

    def _choose_tolerance(self, tolerance: float) -> None:
        self.tolerance = tolerance
        self.changed.emit()
