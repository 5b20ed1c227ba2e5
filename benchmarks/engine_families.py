"""Generated networks, each hard in its own way. A name such as grid-16 gives the family and its size."""

from collections.abc import Sequence

import numpy as np

import bnstudio as bn

NAMES = ("grid-12", "grid-18", "diagnosis-18", "diagnosis-40", "chain-1000", "dense-35", "dense-50")
Structure = tuple[Sequence[int], Sequence[Sequence[int]]]  # each node's state count, and its parents


def grid(side: int, rng: np.random.Generator) -> Structure:
    cells = range(side * side)
    return [2] * len(cells), [[n - side] * (n >= side) + [n - 1] * (n % side > 0) for n in cells]


def diagnosis(diseases: int, rng: np.random.Generator) -> Structure:
    """Two layers, with four symptoms for each disease."""
    causes = [rng.choice(diseases, rng.integers(2, 5), replace=False).tolist() for _ in range(4 * diseases)]
    return [2] * (5 * diseases), [[]] * diseases + causes


def chain(length: int, rng: np.random.Generator) -> Structure:
    return [5] * length, [[n - 1] * (n > 0) for n in range(length)]


def dense(count: int, rng: np.random.Generator) -> Structure:
    return rng.choice([2, 2, 3], count).tolist(), [rng.permutation(n)[:4].tolist() for n in range(count)]


FAMILIES = {family.__name__: family for family in (grid, diagnosis, chain, dense)}


def generate(name: str, seed: int) -> bn.Network:
    family, size = name.split("-")
    rng = np.random.default_rng(seed)
    sizes, parents = FAMILIES[family](int(size), rng)
    return bn.Network(
        bn.Node.chance(
            f"n{index}",
            [f"s{state}" for state in range(sizes[index])],
            [f"n{parent}" for parent in own],
            rng.dirichlet(np.ones(sizes[index]), [sizes[parent] for parent in own]),
        )
        for index, own in enumerate(parents)
    )
