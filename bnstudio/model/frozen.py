"""What keeps the model's values immutable and comparable."""

import dataclasses
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """A read-only dict that, unlike a mapping proxy, pickles."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("A network never changes: an edit returns a new one.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[K, V]]]:
        return type(self), (dict(self),)


def frozen_array(values: ArrayLike, dtype: DTypeLike = np.float64) -> np.ndarray:
    """A read-only, C-ordered array. It is a copy, unless `values` already is one and no one can write to its data."""
    if isinstance(values, np.ndarray) and values.dtype == dtype and values.flags.c_contiguous:
        owner = values if values.base is None else values.base
        if isinstance(owner, np.ndarray) and not owner.flags.writeable:
            return values
    array = np.array(values, dtype, order="C")
    array.flags.writeable = False
    return array


def _same(a: object, b: object) -> bool:
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and np.array_equal(a, b, equal_nan=True)
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return a == b


class ArrayValue:
    """A dataclass (with `eq=False`) that compares its arrays by content, and pickles without its caches."""

    def _values(self: Any) -> tuple[object, ...]:
        return tuple(getattr(self, field.name) for field in dataclasses.fields(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ArrayValue) and type(other) is type(self) and _same(self._values(), other._values())

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), self._values()
