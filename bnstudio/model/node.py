"""A variable of a network: its states, its parents, and how it depends on them."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from bnstudio import limits
from bnstudio.display import listed, quantity
from bnstudio.errors import ModelError, TooLarge, did_you_mean
from bnstudio.model.distributions import Distribution, Flag, Function, NoisyMax, Table
from bnstudio.model.frozen import ArrayValue, frozen_array
from bnstudio.model.states import off_state

Kind = Literal["chance", "deterministic", "noisy-max"]
ROW_SUM_TOLERANCE = 1.001e-6  # lets 0.333333 three times pass
_NUMPY_MAX_AXES = 64
_NO_ROWS = frozen_array([], int)


@dataclass(frozen=True, eq=False, repr=False)
class Node(ArrayValue):
    """Immutable. Make one with `chance`, `deterministic` or `noisy_max`.

    A network fills in `parent_states` and gives the distribution its shape, so `table` and the row methods work on
    the nodes that a network holds.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    distribution: Distribution
    label: str = ""
    notes: str = ""
    locked: bool = False  # fitting leaves it alone
    intervals: tuple[tuple[float, float], ...] = ()  # [low, high) for each state, if it stands for numbers
    parent_states: tuple[tuple[str, ...], ...] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise ModelError(f"A node's name must be text that is not blank, not {self.name!r}.")
        object.__setattr__(self, "states", _names(self.name, "state", self.states))
        object.__setattr__(self, "parents", _names(self.name, "parent", self.parents))
        object.__setattr__(self, "intervals", tuple((float(low), float(high)) for low, high in self.intervals))
        if not self.states:
            raise ModelError(f"'{self.name}' needs at least one state.")
        if len(self.states) > limits.MAX_STATES:
            message = f"'{self.name}' has {len(self.states):,} states, and the limit is {limits.MAX_STATES:,}."
            raise TooLarge(message, len(self.states), limits.MAX_STATES, [self.name])
        if self.intervals and (
            len(self.intervals) != len(self.states) or not all(low <= high for low, high in self.intervals)
        ):
            raise ModelError(f"'{self.name}' needs one interval (low, high) for each of its states.")

    @classmethod
    def chance(
        cls,
        name: str,
        states: Iterable[str],
        parents: Iterable[str] = (),
        table: ArrayLike | None = None,
        **details: Any,
    ) -> "Node":
        """`table` has axes (*parents, node), or (rows, node), or is flat. Without one it is uniform and flagged."""
        rows = Table(np.empty(0), np.array([Flag.UNFILLED])) if table is None else Table(_numbers(name, table))
        return cls(name, _names(name, "state", states), _names(name, "parent", parents), rows, **details)

    @classmethod
    def deterministic(
        cls,
        name: str,
        states: Iterable[str],
        parents: Iterable[str] = (),
        outcomes: Iterable[Any] | None = None,
        formula: str = "",
        **details: Any,
    ) -> "Node":
        """Give the state for each row as `outcomes`, or a `formula` over the parents."""
        states = _names(name, "state", states)
        if outcomes is not None and formula:
            raise ModelError(f"Give '{name}' either outcomes or a formula, not both.")
        if outcomes is None:
            function = Function(np.empty(0), None if formula else np.array([Flag.UNFILLED]), formula)
        else:
            given = np.array([outcomes] if isinstance(outcomes, str) else list(outcomes), dtype=object)
            function = Function(np.reshape(_indices(name, states, given.flat), given.shape))
        return cls(name, states, _names(name, "parent", parents), function, **details)

    @classmethod
    def noisy_max(
        cls,
        name: str,
        states: Iterable[str],
        parents: Iterable[str],
        links: Sequence[ArrayLike] | Mapping[str, ArrayLike],
        leak: ArrayLike = 0.0,
        ranking: Iterable[str] | None = None,
        **details: Any,
    ) -> "Node":
        """A noisy-MAX node; with two states, noisy-OR.

        Each link has a row for each state of its parent: the distribution of what that state alone causes. A single
        number stands for the chance that the parent, unless it is off, causes the strongest state; likewise for the
        leak. `ranking` lists the states from the strongest to the absent one. By default the last state is the absent
        one, unless another has a name such as "no" or "none".
        """
        states, parents = _names(name, "state", states), _names(name, "parent", parents)
        if isinstance(links, Mapping):
            if set(links) != set(parents):
                raise ModelError(f"'{name}' needs one link for each parent: {listed(parents)}.")
            links = [links[parent] for parent in parents]
        order: Sequence[int]
        if ranking is None:
            absent = off_state(states) if states else 0
            order = (
                sorted(range(len(states)), key=lambda state: state == absent) if absent else range(len(states))[::-1]
            )
        else:
            order = _indices(name, states, ranking)
        noisy = NoisyMax(tuple(_numbers(name, link) for link in links), _numbers(name, leak), tuple(order))
        return cls(name, states, parents, noisy, **details)

    @property
    def kind(self) -> Kind:
        if isinstance(self.distribution, Table):
            return "chance"
        return "deterministic" if isinstance(self.distribution, Function) else "noisy-max"

    @property
    def title(self) -> str:
        """What to show: the label, or the name if there is none."""
        return self.label or self.name

    @property
    def formula(self) -> str:
        return self.distribution.formula if isinstance(self.distribution, Function) else ""

    @cached_property
    def parent_sizes(self) -> tuple[int, ...]:
        if self.parent_states is None and self.parents:
            raise ModelError(f"'{self.name}' is in no network yet, so the states of its parents are unknown.")
        return tuple(map(len, self.parent_states or ()))

    @property
    def row_count(self) -> int:
        return math.prod(self.parent_sizes)

    @cached_property
    def rows(self) -> np.ndarray:
        """The probabilities, read-only, of shape (rows, states), whatever the node's kind."""
        if self.parent_states is None and not self.parents:
            from bnstudio.model.binding import bind

            return bind(self, ()).rows
        check_table_size(self.name, self.row_count, len(self.states))
        return self.distribution.expand(len(self.states))

    @property
    def table(self) -> np.ndarray:
        """`rows` with axes (*parents, node). Past numpy's 64 axes, those of single-state parents are left out."""
        sizes = self.parent_sizes
        if len(sizes) >= _NUMPY_MAX_AXES:
            sizes = tuple(size for size in sizes if size > 1)
        return self.rows.reshape(*sizes, len(self.states))

    @property
    def parameters(self) -> np.ndarray:
        """The rows that can be edited: a noisy-MAX node's links and leak, and any other's `rows`."""
        return self.distribution.parameters if isinstance(self.distribution, NoisyMax) else self.rows

    @cached_property
    def row_error(self) -> float:
        """How far the worst row is from summing to 1; infinite if any number is negative or not finite."""
        return 0.0 if isinstance(self.distribution, Function) else float(np.maximum.reduce(self._row_errors()))

    @property
    def bad_rows(self) -> np.ndarray:
        """The indices of the rows that are not probability distributions."""
        return _NO_ROWS if self.row_error <= ROW_SUM_TOLERANCE else self._bad_rows

    @cached_property
    def _bad_rows(self) -> np.ndarray:
        return np.flatnonzero(self._row_errors() > ROW_SUM_TOLERANCE)

    def _row_errors(self) -> np.ndarray:
        rows = self.distribution.rows if isinstance(self.distribution, Table) else self.parameters
        # On short rows einsum is several times as fast as sum, and it never warns of infinities.
        errors = np.abs(np.einsum("ij->i", rows) - 1)
        if not np.minimum.reduce(rows, None) >= 0:
            errors[~(rows >= 0).all(axis=1)] = math.inf
        return errors

    def row_states(self, row: int) -> tuple[str, ...]:
        """The parents' states in a row of the table."""
        states = []
        for options in reversed(self.parent_states or ()):
            row, index = divmod(row, len(options))
            states.append(options[index])
        return tuple(reversed(states))

    def row_condition(self, row: int) -> str:
        """A row of the distribution in words, such as "Rain = yes, Wind = no"; empty for a root's only row."""
        if isinstance(self.distribution, NoisyMax):
            parents = zip(self.parents, self.parent_states or (), strict=True)
            return [*(f"{parent} = {state}" for parent, states in parents for state in states), "the leak"][row]
        return ", ".join(map(" = ".join, zip(self.parents, self.row_states(row), strict=True)))

    def index(self, state: str) -> int:
        return _indices(self.name, self.states, [state])[0]

    def state_of_number(self, value: float) -> str | None:
        """The state whose interval holds a number. A top edge counts only where no other interval begins."""
        for state, (low, high) in zip(self.states, self.intervals, strict=False):
            if low <= value < high:
                return state
        return next((s for s, (_, high) in zip(self.states, self.intervals, strict=False) if value == high), None)

    def __repr__(self) -> str:
        given = f" | {listed(self.parents)}" if self.parents else ""
        return f"<{self.kind} node {self.name}{given}: {listed(self.states)}>"


def check_table_size(name: str, row_count: int, state_count: int) -> None:
    cells = row_count * state_count
    if cells > limits.MAX_TABLE_CELLS:
        raise TooLarge(
            f"The table of '{name}' would have {quantity(cells)} cells, and the limit is "
            f"{limits.MAX_TABLE_CELLS:,}. A noisy-MAX node needs only a few numbers for each parent.",
            cells,
            limits.MAX_TABLE_CELLS,
            [name],
        )


def unknown_state(node: str, states: Sequence[str], state: object) -> str:
    """The message for a state that a node does not have."""
    known = listed((f"'{option}'" for option in states), 20)
    return f"'{node}' has no state {state!r}. Its states are {known}.{did_you_mean(state, states)}"


def _names(node: str, role: str, given: Iterable[str]) -> tuple[str, ...]:
    if isinstance(given, str):
        raise ModelError(f"Give the {role}s of '{node}' as a list of names, not as the one text {given!r}.")
    names = tuple(given)
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise ModelError(f"Each {role} of '{node}' must be text that is not blank, not {name!r}.")
    if len(set(names)) < len(names):
        raise ModelError(f"'{node}' has the {role} '{Counter(names).most_common(1)[0][0]}' twice.")
    return names


def _indices(node: str, states: Sequence[str], wanted: Iterable[str]) -> list[int]:
    index = {state: position for position, state in enumerate(states)}
    try:
        return [index[state] for state in wanted]
    except KeyError as error:
        raise ModelError(unknown_state(node, states, error.args[0])) from None
    except TypeError:
        raise ModelError(f"'{node}' needs a regular array of state names.") from None


def _numbers(node: str, values: ArrayLike) -> np.ndarray:
    try:
        return np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise ModelError(f"The numbers of '{node}' do not form a regular array.") from None
