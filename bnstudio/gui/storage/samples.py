"""The models that ship with the program."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bnstudio.files import bundled
from bnstudio.formats.io import load
from bnstudio.model.network import Network

_FIRST = ("asia", "sprinkler", "monty-hall", "car-diagnosis")  # those that show a newcomer the most


@dataclass(frozen=True)
class Sample:
    path: Path
    net: Network

    @property
    def summary(self) -> str:
        return self.net.notes.partition("\n")[0]


@cache
def samples() -> tuple[Sample, ...]:
    paths = sorted(bundled("samples").glob("*.json"))
    paths.sort(key=lambda path: _FIRST.index(path.stem) if path.stem in _FIRST else len(_FIRST))
    return tuple(Sample(path, load(path)) for path in paths)


def is_sample(path: Path) -> bool:
    return path.resolve().parent == bundled("samples").resolve()
