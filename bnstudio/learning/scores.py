"""How good a set of predictions is: accuracy, confusion, log loss, Brier score, ROC and calibration."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bnstudio.display import Grid, Tabular, percent
from bnstudio.errors import DataError
from bnstudio.model.node import Node


@dataclass(frozen=True, eq=False)
class Roc:
    """From (0, 0) to (1, 1). At each point, rows count as positive from that threshold of probability up."""

    false_positive_rates: np.ndarray
    true_positive_rates: np.ndarray
    thresholds: np.ndarray
    area: float  # NaN unless there are rows both with and without the state


@dataclass(frozen=True, eq=False)
class Calibration:
    """One entry for each bin of predicted probability that has rows."""

    predicted: np.ndarray  # the mean probability
    observed: np.ndarray  # the share of rows that had the state
    counts: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Tabular):
    """Holds the rows whose target is known. One that the model finds impossible counts as wrong in the accuracy,
    and has no probabilities for the other scores."""

    target: Node
    row_numbers: np.ndarray
    actual: np.ndarray  # state indices
    predicted: np.ndarray  # -1 for no answer
    probabilities: np.ndarray  # (rows, states)
    folds: np.ndarray | None = None  # in which each row was held out
    notices: tuple[str, ...] = ()

    @property
    def row_count(self) -> int:
        return len(self.actual)

    @property
    def correct(self) -> int:
        return int(np.count_nonzero(self.actual == self.predicted))

    @property
    def unanswered(self) -> int:
        return int(np.count_nonzero(self.predicted < 0))

    @property
    def accuracy(self) -> float:
        return self.correct / self.row_count

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest state."""
        return int(np.bincount(self.actual).max()) / self.row_count

    @property
    def fold_accuracies(self) -> tuple[float, ...]:
        if self.folds is None:
            return ()
        return tuple((np.bincount(self.folds, self.actual == self.predicted) / np.bincount(self.folds)).tolist())

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts of the answered rows, by actual state and then by predicted state."""
        size, answered = len(self.target.states), self.predicted >= 0
        cells = self.actual[answered].astype(int) * size + self.predicted[answered]
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @property
    def log_loss(self) -> float:
        """The mean of -ln P(actual state); infinite if the model ruled out a state that occurred."""
        probabilities, truth = self._answered
        with np.errstate(divide="ignore"):
            return float(-np.log(probabilities[truth]).mean()) + 0.0 if len(truth) else math.nan

    @property
    def brier(self) -> float:
        """The mean over rows of the squared errors summed over states: from 0 to 2."""
        probabilities, truth = self._answered
        return float(((probabilities - truth) ** 2).sum(axis=1).mean()) if len(truth) else math.nan

    def roc(self, state: str) -> Roc:
        """For one state against the rest."""
        scores, truth = self._one_state(state)
        levels, which = np.unique(-scores, return_inverse=True)
        hits, alarms = (np.append(0, np.cumsum(np.bincount(which, side))) for side in (truth, ~truth))
        x, y = alarms / max(alarms[-1], 1), hits / max(hits[-1], 1)
        area = float(np.trapezoid(y, x)) if hits[-1] and alarms[-1] else math.nan
        return Roc(x, y, np.append(np.inf, -levels), area)

    def calibration(self, state: str, bins: int = 10) -> Calibration:
        if bins < 1:
            raise DataError("A calibration curve needs at least one bin.")
        scores, truth = self._one_state(state)
        _, which, counts = np.unique(np.minimum(scores * bins // 1, bins - 1), return_inverse=True, return_counts=True)
        return Calibration(np.bincount(which, scores) / counts, np.bincount(which, truth) / counts, counts)

    @property
    def summary(self) -> str:
        return (
            f"{self.target.name}: {self.correct:,} of {self.row_count:,} right "
            f"({percent(self.accuracy)}; the commonest state gives {percent(self.baseline)}). "
            f"Log loss {self.log_loss:.4g}, Brier score {self.brier:.4g}."
        )

    def grid(self) -> Grid:
        states = self.target.states
        totals = np.bincount(self.actual, minlength=len(states)).tolist()
        rows = []
        for state, counts, total in zip(states, self.confusion.tolist(), totals, strict=True):
            area = self.roc(state).area
            rows.append((state, *counts, total - sum(counts), None if math.isnan(area) else area))
        return Grid(("actual \\ predicted", *states, "no answer", "ROC area"), rows, self.summary)

    @cached_property
    def _answered(self) -> tuple[np.ndarray, np.ndarray]:
        answered = self.predicted >= 0
        return self.probabilities[answered], self.actual[answered, None] == np.arange(len(self.target.states))

    def _one_state(self, state: str) -> tuple[np.ndarray, np.ndarray]:
        probabilities, truth = self._answered
        index = self.target.index(state)
        # Probabilities that differ only by rounding are one threshold.
        return probabilities[:, index].round(12), truth[:, index]
