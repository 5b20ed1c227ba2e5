"""The native JSON file, which holds a whole `Network` exactly. `schema` gives its layout."""

import itertools
import json
import math
import re
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from bnstudio import progress
from bnstudio.display import counted
from bnstudio.errors import EvidenceError, FileError, ModelError, did_you_mean
from bnstudio.formats import schema
from bnstudio.formats.native_writer import FLAGS, dumps
from bnstudio.model.binding import ParentStates
from bnstudio.model.cases import Case, Expectation
from bnstudio.model.diagram import Diagram, Group, TextNote
from bnstudio.model.distributions import Distribution, Function, NoisyMax, Table
from bnstudio.model.findings import Do
from bnstudio.model.network import Network
from bnstudio.model.node import Node, check_table_size, unknown_state

__all__ = ["dumps", "loads"]


class _Header(msgspec.Struct):
    format: Any = None
    version: Any = None


class _Nodes(msgspec.Struct):
    nodes: list[Any]


def loads(data: bytes) -> Network:
    """Raises `FileError`, saying where and why, if the file is damaged or from a newer version."""
    model = _decode(data)
    states = {record.name: tuple(record.states) for record in model.nodes}
    drawing = model.diagram or schema.Diagram()
    try:
        return Network(
            [_node(record, states) for record in model.nodes],
            name=model.name,
            notes=model.notes,
            diagram=Diagram(
                drawing.positions,
                drawing.colors,
                tuple(TextNote(note.text, note.position, note.width) for note in drawing.notes),
                tuple(Group(group.label, tuple(group.members), group.color) for group in drawing.groups),
            ),
            evidence=_findings(model.evidence),
            muted=_findings(model.muted),
            cases=map(_case, model.cases),
        )
    except (ModelError, EvidenceError) as error:
        raise FileError(str(error)) from None


def _decode(data: bytes) -> schema.Model:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"Line {line}: the text is not UTF-8. Save the file as UTF-8.") from None
    try:
        try:
            return msgspec.json.decode(text, type=schema.Model)
        except msgspec.ValidationError as error:
            # Another program's file, or a later version's, explains any key that does not fit.
            _check_header(msgspec.json.decode(text, type=_Header))
            raise FileError(_explain_misfit(str(error), text)) from None
    except msgspec.DecodeError as error:
        raise FileError(_explain_syntax(str(error), text)) from None
    except RecursionError:
        raise FileError("The file's brackets are nested too deeply.") from None


def _check_header(header: _Header) -> None:
    if header.format != "bnstudio":
        raise FileError('The file is JSON, but not a bnstudio model: it lacks "format": "bnstudio".')
    if isinstance(header.version, int | float) and header.version > schema.VERSION:
        raise FileError(
            f"A newer bnstudio saved this file: its format is version {header.version}, and this program reads up to "
            f"version {schema.VERSION}. Update bnstudio to open it."
        )


def _explain_syntax(message: str, text: str) -> str:
    if match := re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message):
        line = len((text.encode()[: int(match[2])] + b".").splitlines())
        return f"Line {line}: the JSON is damaged ({match[1]})."
    if "truncated" in message:
        return f"Line {len(text.splitlines()) or 1}: the file ends too early. It may have been cut short."
    return f"The JSON is damaged: {message}."


def _explain_misfit(message: str, text: str) -> str:
    cause, _, path = message.partition(" - at `$.")
    place = f"At {path.rstrip('`')}" if path else "At the top level"
    if match := re.match(r"nodes\[(\d+)\]", path):
        nodes = msgspec.json.decode(text, type=_Nodes).nodes
        if isinstance(node := next(iter(nodes[int(match[1]) :]), None), dict) and "name" in node:
            place += f" (the node {node['name']!r})"
    if match := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
        records = (kind for kind in vars(schema).values() if isinstance(kind, type) and issubclass(kind, schema.Record))
        keys = {key for record in records for key in record.__struct_encode_fields__} - {match[1]}
        return f"{place}: the key '{match[1]}' is unknown here.{did_you_mean(match[1], sorted(keys))}"
    return f"{place}: {cause[:1].lower()}{cause[1:]}.".replace("`", "'")


def _node(
    record: schema.Chance | schema.Deterministic | schema.NoisyMax, states: Mapping[str, tuple[str, ...]]
) -> Node:
    progress.check()
    name = record.name
    for parent in record.parents:
        if parent not in states:
            raise ModelError(f"The parent '{parent}' of '{name}' is not a node.{did_you_mean(parent, states)}")
    parent_states = tuple(states[parent] for parent in record.parents)
    return Node(
        name,
        tuple(record.states),
        tuple(record.parents),
        _distribution(record, parent_states),
        record.label,
        record.notes,
        record.locked,
        tuple((float(low), float(high)) for low, high in record.intervals),
        parent_states,
    )


def _distribution(
    record: schema.Chance | schema.Deterministic | schema.NoisyMax, parents: ParentStates
) -> Distribution:
    if isinstance(record, schema.NoisyMax):
        if record.links.keys() != set(record.parents):
            raise ModelError(f"'{record.name}' needs one link for each of its parents, and no other.")
        links = tuple(
            _rows(record, f"link from '{parent}' to", record.links[parent], len(states))
            for parent, states in zip(record.parents, parents, strict=True)
        )
        flags = _flags(record, sum(map(len, parents)) + 1)
        return NoisyMax(links, np.array(record.leak, float), tuple(_indices(record, record.ranking)), flags)
    row_count = math.prod(map(len, parents))
    check_table_size(record.name, row_count, max(len(record.states), 1))
    if isinstance(record, schema.Chance):
        return Table(_rows(record, "table of", record.table, row_count), _flags(record, row_count))
    if bool(record.formula) == bool(record.outcomes):
        raise ModelError(f"'{record.name}' needs either a formula or outcomes, and not both.")
    return Function(np.array(_indices(record, record.outcomes)), _flags(record, row_count), record.formula)


def _rows(record: schema.NodeRecord, what: str, rows: schema.Rows, count: int) -> np.ndarray:
    width = len(record.states)
    if len(rows) != count:
        raise ModelError(f"The {what} '{record.name}' has {counted(len(rows), 'row')}, but needs {count:,}.")
    if set(map(len, rows)) - {width}:
        index = next(index for index, row in enumerate(rows) if len(row) != width)
        found = counted(len(rows[index]), "number")
        raise ModelError(f"Row {index + 1} of the {what} '{record.name}' has {found}, but needs {width}.")
    return np.fromiter(itertools.chain.from_iterable(rows), float, count * width).reshape(count, width)


def _indices(record: schema.NodeRecord, wanted: list[str]) -> list[int]:
    index = {state: position for position, state in enumerate(record.states)}
    try:
        return [index[state] for state in wanted]
    except KeyError as error:
        raise ModelError(unknown_state(record.name, record.states, error.args[0])) from None


def _flags(record: schema.NodeRecord, row_count: int) -> np.ndarray | None:
    if record.review is None:
        return None
    flags = np.zeros(row_count, np.uint8)
    for key, flag in FLAGS.items():
        if rows := getattr(record.review, key):
            if max(rows) >= row_count:
                raise ModelError(f"'{record.name}' has no row {max(rows)} to review; rows count from 0.")
            flags[rows] = flag
    return flags


def _findings(records: schema.Findings) -> dict[str, Any]:
    findings: dict[str, Any] = {}
    for name, record in records.items():
        if isinstance(record, str):
            findings[name] = record
            continue
        forms = [record.one_of, record.likelihood, None if record.do is None else Do(record.do)]
        if forms.count(None) != 2:
            raise EvidenceError(f"The finding on '{name}' needs exactly one of the keys one_of, likelihood and do.")
        findings[name] = next(form for form in forms if form is not None)
    return findings


def _case(record: schema.Case) -> Case:
    expectations = tuple(Expectation(e.node, e.state, e.relation, e.bound) for e in record.expectations)
    return Case(record.name, _findings(record.evidence), expectations, record.notes)
