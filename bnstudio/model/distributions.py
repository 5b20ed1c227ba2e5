"""The three ways in which a node can depend on its parents.

Rows are in row order: one for each combination of the parents' states, with the last parent running fastest.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from bnstudio.model.frozen import ArrayValue, frozen_array


class Flag(IntEnum):
    """Why a row awaits review. Flags are kept as one uint8 per row, or as None when no row has one."""

    NONE = 0
    UNFILLED = 1  # nobody has given it numbers
    INVENTED = 2  # an edit had to make its numbers up
    NO_DATA = 3  # a fit found no data for it


def _frozen_flags(flags: np.ndarray | None) -> np.ndarray | None:
    return frozen_array(flags, np.uint8) if flags is not None and np.any(flags) else None


@dataclass(frozen=True, eq=False)
class Table(ArrayValue):
    """A chance node's probabilities, of shape (rows, states)."""

    rows: np.ndarray
    flags: np.ndarray | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", frozen_array(self.rows))
        object.__setattr__(self, "flags", _frozen_flags(self.flags))

    def expand(self, state_count: int) -> np.ndarray:
        return self.rows


@dataclass(frozen=True, eq=False)
class Function(ArrayValue):
    """A deterministic node's state index for each row. With a formula, they are what it evaluates to."""

    outcomes: np.ndarray
    flags: np.ndarray | None = None
    formula: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "outcomes", frozen_array(self.outcomes, np.int32))
        object.__setattr__(self, "flags", _frozen_flags(self.flags))

    def expand(self, state_count: int) -> np.ndarray:
        return frozen_array(self.outcomes[:, None] == np.arange(state_count))


@dataclass(frozen=True, eq=False)
class NoisyMax(ArrayValue):
    """The node takes the strongest of the states that its parents and the leak cause, each on its own (Díez, 1993).

    `links[p][s]` is the distribution of the state that parent p causes when it is in state s, net of the leak.
    `ranking` lists the node's state indices from the strongest to the absent one. Its rows, for flags and problems,
    are those of `parameters`.
    """

    links: tuple[np.ndarray, ...]
    leak: np.ndarray
    ranking: tuple[int, ...]
    flags: np.ndarray | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "links", tuple(frozen_array(link) for link in self.links))
        object.__setattr__(self, "leak", frozen_array(self.leak))
        object.__setattr__(self, "ranking", tuple(int(state) for state in self.ranking))
        object.__setattr__(self, "flags", _frozen_flags(self.flags))

    @property
    def parameters(self) -> np.ndarray:
        """Each parent's rows in turn, then the leak."""
        return np.vstack([*self.links, self.leak])

    def with_parameters(self, parameters: np.ndarray, flags: np.ndarray | None = None) -> "NoisyMax":
        *links, leak = np.split(parameters, np.cumsum([len(link) for link in self.links], dtype=int))
        return NoisyMax(tuple(links), leak[0], self.ranking, flags)

    def expand(self, state_count: int) -> np.ndarray:
        rows = self.leak[None]
        for link in self.links:
            rows = self.combined(rows, link).reshape(-1, state_count)
        return frozen_array(rows)

    def combined(self, rows: np.ndarray, link: np.ndarray) -> np.ndarray:
        """The distribution of the stronger of two states, with axes (row, row of the link, state)."""
        weakest_first = np.array(self.ranking[::-1])
        before, caused = rows[:, None, weakest_first], link[:, weakest_first]
        # Sums of products only: differences of cumulative products would lose tiny probabilities.
        stronger = before * caused.cumsum(-1)
        stronger[..., 1:] += before.cumsum(-1)[..., :-1] * caused[:, 1:]
        return stronger.take(weakest_first.argsort(), -1)


Distribution = Table | Function | NoisyMax
