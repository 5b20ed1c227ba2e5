"""The layout of the native file, version 1. Once released it only grows: every later program must open it.

The docstrings here are the descriptions in resources/bnstudio.schema.json, which `python -m bnstudio.formats.schema`
rewrites.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, field

from bnstudio import files

VERSION = 1

# JSON has no such numbers, yet an unfinished table or an open interval needs them.
Number = float | Literal["NaN", "Infinity", "-Infinity"]
Rows = list[list[Number]]
Point = tuple[float, float]
RowIndices = list[Annotated[int, Meta(ge=0)]]


class Record(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Review(Record):
    """The rows, counted from 0, that await review: never filled in, made up by an edit, or without data in a fit."""

    unfilled: RowIndices = []
    invented: RowIndices = []
    no_data: RowIndices = []


class NodeRecord(Record, tag_field="kind", kw_only=True):
    name: str
    label: str = ""
    notes: str = ""
    states: list[str]
    intervals: list[tuple[Number, Number]] = []
    parents: list[str] = []
    locked: bool = False
    review: Review | None = None


class Chance(NodeRecord, tag="chance", kw_only=True):
    """A node whose table has a row for each combination of its parents' states. The last parent runs fastest."""

    table: Rows


class Deterministic(NodeRecord, tag="deterministic", kw_only=True):
    """A node with either a formula, or its state for each combination of its parents' states (the last fastest)."""

    formula: str = ""
    outcomes: list[str] = []


class NoisyMax(NodeRecord, tag="noisy-max", kw_only=True):
    """A node that takes the strongest of the states that its parents and the leak cause.

    The ranking lists its states from the strongest to the absent one. A parent's link has a row for each state of that
    parent: the distribution of what it causes alone. Rows count through the links in turn, and then the leak.
    """

    ranking: list[str]
    links: dict[str, Rows]
    leak: list[Number]


class Finding(Record):
    """A finding other than an observed state. It has exactly one of these keys."""

    one_of: list[str] | None = None
    likelihood: dict[str, float] | None = None
    do: str | None = None


Findings = dict[str, str | Finding]


class Expectation(Record):
    """A test of the model: P(node = state) stands in this relation to the bound."""

    node: str
    state: str
    relation: Literal[">", ">=", "<", "<="]
    bound: float


class Case(Record):
    """A named set of findings."""

    name: str
    notes: str = ""
    evidence: Findings = {}
    expectations: list[Expectation] = []


class TextNote(Record):
    """Text on the canvas, placed by its top left corner."""

    text: str
    position: Point
    width: float


class Group(Record):
    """A labelled frame around some nodes."""

    label: str
    members: list[str]
    color: str = ""


class Diagram(Record):
    """How the network is drawn. Positions are those of the nodes' centres, with y downwards; colours are #rrggbb."""

    positions: dict[str, Point] = {}
    colors: dict[str, str] = {}
    notes: list[TextNote] = []
    groups: list[Group] = []


class Model(Record, kw_only=True):
    """A discrete Bayesian network saved by bnstudio. Muted findings are switched off, but kept."""

    schema: str = field(default="", name="$schema")  # lets a text editor check the file
    format: Literal["bnstudio"]
    version: Literal[1]
    name: str = ""
    notes: str = ""
    nodes: list[Chance | Deterministic | NoisyMax]
    diagram: Diagram | None = None
    evidence: Findings = {}
    muted: Findings = {}
    cases: list[Case] = []


def json_schema() -> bytes:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Model)}
    return msgspec.json.format(msgspec.json.encode(schema)) + b"\n"


if __name__ == "__main__":
    files.write_bytes(files.bundled("resources/bnstudio.schema.json"), json_schema())
