"""Cuts numbers into intervals, which become a node's states."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio.display import listed
from bnstudio.errors import DataError
from bnstudio.learning.numbers import number_text

METHODS = ("frequency", "width", "whole", "points")
MAX_INTERVALS = 1000

Intervals = dict[str, tuple[float, float]]  # each state with its [low, high)


@dataclass(frozen=True)
class Cut:
    """Into `count` intervals of equal frequency or width, down to whole numbers, or at the given `points`."""

    method: str = "frequency"
    count: int = 5
    points: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise DataError(f"Numbers are cut by one of {listed(METHODS)}, not {self.method!r}.")
        if not 2 <= self.count <= MAX_INTERVALS or len(self.points) >= MAX_INTERVALS:
            raise DataError(f"Numbers are cut into 2 to {MAX_INTERVALS:,} intervals.")
        if (self.method == "points") != bool(self.points):
            raise DataError("Give cut points with the method 'points', and only with that.")
        if not all(low < high for low, high in itertools.pairwise((-math.inf, *self.points, math.inf))):
            raise DataError(f"Cut points must be finite and rising, unlike {listed(map(number_text, self.points))}.")

    @classmethod
    def of(cls, given: "Cut | str | int | Sequence[float]") -> "Cut":
        """From "whole", "width:4", "frequency:4" (or just 4), "18,65" or [18, 65]."""
        if isinstance(given, Cut):
            return given
        if isinstance(given, int):
            return cls(count=given)
        try:
            if not isinstance(given, str):
                return cls("points", points=tuple(map(float, given)))
            method, _, rest = given.strip().partition(":")
            if method in ("frequency", "width", "whole"):
                return cls(method, int(rest or cls.count))
            return cls("points", points=tuple(map(float, given.removeprefix("points:").split(","))))
        except (TypeError, ValueError):
            raise DataError(
                f"Write a cut as whole, width:4, frequency:4 or points like 18,65, not {given!r}."
            ) from None

    def intervals(self, numbers: np.ndarray, counts: np.ndarray) -> Intervals:
        """For numbers that occur so many times each. Apart from whole numbers, the end intervals are open."""
        low, high = float(numbers.min()), float(numbers.max())
        if self.method == "whole":
            if high - low >= MAX_INTERVALS:
                raise DataError(f"From {low:g} to {high:g} there are more than {MAX_INTERVALS:,} whole numbers.")
            return {str(whole): (whole, whole + 1) for whole in range(math.floor(low), math.floor(high) + 1)}
        if self.method == "points":
            points = list(self.points)
        elif self.method == "frequency":
            points = _frequency_points(numbers, counts, self.count)
        else:
            slack = (high - low) / self.count / 200
            edges = np.linspace(low, high, self.count + 1)[1:-1].tolist() if high > low else []
            points = [_roundest(edge - slack, edge + slack, edge) for edge in edges]
        return {_name(*span): span for span in itertools.pairwise((-math.inf, *sorted(set(points)), math.inf))}


def _frequency_points(numbers: np.ndarray, counts: np.ndarray, count: int) -> list[float]:
    """Equal numbers stay together, so each cut aims at an equal share of what is left."""
    values, which = np.unique(numbers, return_inverse=True)
    up_to = np.cumsum(np.bincount(which, counts))
    points, start = [], 0
    for remaining in range(count, 1, -1):
        if start >= len(values) - 1:
            break
        done = up_to[start - 1] if start else 0
        start += 1 + int(np.abs(up_to[start:-1] - done - (up_to[-1] - done) / remaining).argmin())
        points.append(_roundest(float(values[start - 1]), float(values[start]), float(values[start])))
    return points


def _roundest(above: float, at_most: float, near: float) -> float:
    """A number with few digits in (above, at_most]."""
    candidates = (float(f"{number:.{digits}g}") for digits in range(1, 17) for number in (near, (above + at_most) / 2))
    return next((number for number in candidates if above < number <= at_most), near)


def _name(low: float, high: float) -> str:
    """In words, which no spreadsheet takes for a date as it does 1-5."""
    if low == -math.inf:
        return "any" if high == math.inf else f"below {number_text(high)}"
    return f"{number_text(low)} or more" if high == math.inf else f"{number_text(low)} to {number_text(high)}"
