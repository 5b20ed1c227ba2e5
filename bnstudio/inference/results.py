"""The answers that the engines give."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bnstudio.display import Grid, Tabular, from_log
from bnstudio.errors import ModelError
from bnstudio.model.network import Network


def end_to_end(sizes: Mapping[str, int]) -> dict[str, slice]:
    """Where each node's numbers lie in one flat array."""
    starts = list(itertools.accumulate(sizes.values(), initial=0))
    return dict(zip(sizes, map(slice, starts, starts[1:]), strict=True))


def spans_of(net: Network, names: Iterable[str]) -> dict[str, slice]:
    """`end_to_end` for the states of some nodes."""
    return end_to_end({name: len(net.nodes[name].states) for name in names})


class Beliefs(Tabular, Mapping[str, dict[str, float]]):
    """The posterior of each node: `beliefs["Rain"]["yes"]`, or `beliefs.array("Rain")` in state order.

    All numbers lie in `flat`, and `spans` gives each node's slice of it.
    """

    def __init__(self, net: Network, flat: np.ndarray, spans: Mapping[str, slice], log_evidence: float) -> None:
        self.net, self.flat, self.spans, self.log_evidence = net, flat, spans, log_evidence

    def array(self, name: str) -> np.ndarray:
        if name not in self.spans:
            raise ModelError(f"The belief of '{self.net.node(name).name}' was not computed.")
        return self.flat[self.spans[name]]

    def __getitem__(self, name: str) -> dict[str, float]:
        numbers = self.array(name).tolist()
        return dict(zip(self.net.nodes[name].states, numbers, strict=True))

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self.spans else default

    def __contains__(self, name: object) -> bool:
        return name in self.spans

    def __iter__(self) -> Iterator[str]:
        return iter(self.spans)

    def __len__(self) -> int:
        return len(self.spans)

    def grid(self) -> Grid:
        rows = [(name, state, p) for name in self for state, p in self[name].items()]
        return Grid(("node", "state", "probability"), rows, f"P(e) = {from_log(self.log_evidence, 6)}")


@dataclass(frozen=True, repr=False, eq=False)
class Posterior(Tabular):
    """A joint distribution. `table` has one axis for each target; `posterior["yes", "no"]` reads one cell.

    `dict(posterior)` has the same keys: a state if there is one target, and otherwise a tuple of states.
    """

    targets: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    table: np.ndarray

    def __getitem__(self, states: str | Sequence[str]) -> float:
        wanted = tuple(states) if isinstance(states, tuple | list) else (states,)
        if len(wanted) != len(self.states) or any(s not in axis for s, axis in zip(wanted, self.states, strict=True)):
            raise ModelError(f"{wanted} is not a combination of the states of {', '.join(self.targets)}.")
        return float(self.table[tuple(map(tuple.index, self.states, wanted))])

    def __iter__(self) -> Iterator[str | tuple[str, ...]]:
        return iter(self.states[0]) if len(self.states) == 1 else itertools.product(*self.states)

    def keys(self) -> list[str | tuple[str, ...]]:
        return list(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.table, dtype, copy=copy)

    def grid(self) -> Grid:
        cells = zip(itertools.product(*self.states), self.table.ravel().tolist(), strict=True)
        return Grid((*self.targets, "probability"), [(*states, p) for states, p in cells])


@dataclass(frozen=True, repr=False)
class Explanation(Tabular):
    """A most probable assignment: the MPE, a marginal MAP, or one of their runners-up."""

    assignment: dict[str, str]
    log_joint: float  # ln P(assignment, e)
    log_evidence: float  # ln P(e)

    @property
    def probability(self) -> float:
        """Given the findings. It can underflow to 0 on a large network, where `log_probability` does not."""
        return math.exp(self.log_probability)

    @property
    def log_probability(self) -> float:
        return min(self.log_joint - self.log_evidence, 0.0)

    def grid(self) -> Grid:
        caption = f"Probability given the findings: {from_log(self.log_probability, 6)}"
        return Grid(("node", "state"), list(self.assignment.items()), caption)
