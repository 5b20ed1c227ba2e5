"""How a network is drawn. Nothing here affects a probability. The y axis points down."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from bnstudio.errors import ModelError
from bnstudio.model.frozen import FrozenDict
from bnstudio.model.node import Node

Point = tuple[float, float]

# A node's box in the bars view. It is worked out without fonts, so that layout, import and canvas agree on it.
TITLE_HEIGHT = 28
TITLE_LINE_HEIGHT = 16
STATE_HEIGHT = 18
BOTTOM_MARGIN = 8
MAX_STATE_LINES = 12
_BAR_AND_NUMBER_WIDTH = 150
_COLOR = re.compile("#[0-9a-fA-F]{6}")


@dataclass(frozen=True)
class TextNote:
    text: str
    position: Point  # of the top left corner
    width: float = 220.0


@dataclass(frozen=True)
class Group:
    """A labelled frame that follows its member nodes."""

    label: str
    members: tuple[str, ...]
    color: str = ""


@dataclass(frozen=True)
class Diagram:
    positions: Mapping[str, Point] = field(default_factory=FrozenDict)  # of centres; a node may have none yet
    colors: Mapping[str, str] = field(default_factory=FrozenDict)  # "#rrggbb"
    notes: tuple[TextNote, ...] = ()
    groups: tuple[Group, ...] = ()

    def __post_init__(self) -> None:
        for name in ("positions", "colors"):
            if not isinstance(getattr(self, name), FrozenDict):
                object.__setattr__(self, name, FrozenDict(getattr(self, name)))
        object.__setattr__(self, "notes", tuple(self.notes))
        object.__setattr__(self, "groups", tuple(self.groups))
        for color in {*self.colors.values(), *(group.color for group in self.groups if group.color)}:
            if not _COLOR.fullmatch(color):
                raise ModelError(f"A colour is written like #3b7ddd, not {color!r}.")
        points = [*self.positions.values(), *(note.position for note in self.notes)]
        if not math.isfinite(sum(map(sum, points)) + sum(note.width for note in self.notes)):
            raise ModelError("A position in the diagram is not a finite number.")


def state_label_width(node: Node) -> float:
    return min(max(7.2 * max(map(_columns, node.states)), 30), 130)


def node_size(node: Node) -> tuple[float, float]:
    """Width and height. A long title gets up to three lines, and many states share `MAX_STATE_LINES`."""
    title_width = 8.2 * _columns(node.title)
    width = max(state_label_width(node) + _BAR_AND_NUMBER_WIDTH, min(title_width + 24, 240))
    title_lines = 1 if title_width <= width - 23 else min(math.ceil(1.15 * title_width / (width - 24)), 3)
    states_height = STATE_HEIGHT * min(len(node.states), MAX_STATE_LINES)
    return round(width), TITLE_HEIGHT + TITLE_LINE_HEIGHT * (title_lines - 1) + states_height + BOTTOM_MARGIN


@lru_cache(16384)
def _columns(text: str) -> float:
    """A generous width for a text, in average lower-case letters."""
    return sum(map(_letter_width, text[:200]))


@cache
def _letter_width(letter: str) -> float:
    if letter in "mwMW%@" or unicodedata.east_asian_width(letter) in "WF":
        return 1.7
    if letter in "fijlrtI .,:;'()-":
        return 0.65
    return 1.25 if letter.isupper() else 1.07
