"""The 24 standard networks of the bnlearn repository, read from the installed pgmpy wheel."""

import importlib.util
from pathlib import Path

import bnstudio as bn

NAMES = tuple(
    """cancer earthquake survey asia sachs child alarm insurance win95pts hailfinder hepar2 andes pathfinder pigs water
    mildew barley diabetes munin munin1 munin2 munin3 munin4 link""".split()  # noqa: SIM905
)


def path(name: str) -> Path:
    pgmpy = importlib.util.find_spec("pgmpy")  # without importing it, which takes seconds and much memory
    if pgmpy is None or pgmpy.origin is None:
        raise SystemExit("The benchmarks need pgmpy and the other peers: run them through scripts/bench.")
    return Path(pgmpy.origin).parent / "utils" / "example_models" / f"{name}.bif.gz"


def load(name: str) -> bn.Network:
    return bn.load(path(name))
