"""Writes the native JSON file, laid out for people to read and compare."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import numpy as np

from bnstudio import progress
from bnstudio.errors import FileError
from bnstudio.formats import schema
from bnstudio.model.cases import Case
from bnstudio.model.distributions import Flag, NoisyMax, Table
from bnstudio.model.findings import Do, Findings
from bnstudio.model.network import Network
from bnstudio.model.node import Node

FLAGS = {"unfilled": Flag.UNFILLED, "invented": Flag.INVENTED, "no_data": Flag.NO_DATA}
# numpy's strings are text too, but msgspec takes only the plain kind.
_encode = msgspec.json.Encoder(enc_hook=str).encode


def dumps(net: Network) -> bytes:
    """UTF-8 with one table row, position or finding on each line, so that two versions compare well."""
    diagram, names = net.diagram, list(net.nodes)
    try:
        notes = (schema.TextNote(n.text, _point(n.position), float(n.width)) for n in diagram.notes)
        groups = (schema.Group(group.label, list(group.members), group.color) for group in diagram.groups)
        positions = {name: _line(_point(diagram.positions[name])) for name in names if name in diagram.positions}
        drawing = {
            "positions": _object(positions, 2),
            "colors": _object({name: _encode(diagram.colors[name]) for name in names if name in diagram.colors}, 2),
            "notes": _array(map(_line, notes), 2),
            "groups": _array(map(_line, groups), 2),
        }
        model = {
            **_lines(format="bnstudio", version=schema.VERSION, name=net.name, notes=net.notes),
            "nodes": _array(map(_dump_node, net.nodes.values()), 1) or b"[]",
            "diagram": _object(drawing, 1),
            "evidence": _dump_findings(net, net.evidence, 1),
            "muted": _dump_findings(net, net.muted, 1),
            "cases": _array((_dump_case(net, case) for case in net.cases), 1),
        }
    except UnicodeEncodeError as error:
        raise FileError(f"The text {error.object!r} holds half a character, which no file can store.") from None
    return _object(model, 0) + b"\n"


def _dump_node(node: Node) -> bytes:
    progress.check()
    given = node.distribution
    fields = _lines(
        name=node.name,
        kind=node.kind,
        label=node.label,
        notes=node.notes,
        states=node.states,
        intervals=node.intervals and _numbers(np.array(node.intervals)),
        parents=node.parents,
        locked=bool(node.locked),
        formula=node.formula,
    )
    if isinstance(given, Table):
        fields["table"] = _dump_rows(given.rows, 3)
    elif isinstance(given, NoisyMax):
        links = {parent: _dump_rows(link, 4) for parent, link in zip(node.parents, given.links, strict=True)}
        fields["ranking"] = _line([node.states[index] for index in given.ranking])
        fields["links"] = _object(links, 3) or b"{}"
        fields["leak"] = _line(_numbers(given.leak))
    elif not given.formula:
        fields["outcomes"] = _array(map([*map(_encode, node.states)].__getitem__, given.outcomes.tolist()), 3)
    if given.flags is not None:
        rows = {key: np.flatnonzero(given.flags == flag).tolist() for key, flag in FLAGS.items()}
        fields["review"] = _line(schema.Review(**rows))
    return _object(fields, 2)


def _dump_rows(rows: np.ndarray, depth: int) -> bytes:
    separator = b"],\n" + b"  " * (depth + 1) + b"["
    return _array([_encode(_numbers(rows))[1:-1].replace(b",", b", ").replace(b"], [", separator)], depth)


def _numbers(array: np.ndarray) -> list[Any]:
    if np.isfinite(array).all():
        return array.tolist()
    cells = array.astype(object)
    cells[np.isnan(array)], cells[array == np.inf], cells[array == -np.inf] = "NaN", "Infinity", "-Infinity"
    return cells.tolist()


def _point(point: tuple[float, float]) -> tuple[float, float]:
    return float(point[0]), float(point[1])


def _dump_findings(net: Network, findings: Findings, depth: int) -> bytes:
    lines = {}
    for name, finding in findings.items():  # the order of entry is part of what the user made
        if isinstance(finding, str):
            lines[name] = _line(finding)
        elif isinstance(finding, Do):
            lines[name] = _line(schema.Finding(do=finding.state))
        elif isinstance(finding, frozenset):
            lines[name] = _line(schema.Finding(one_of=[s for s in net.nodes[name].states if s in finding]))
        else:
            lines[name] = _line(schema.Finding(likelihood=dict(finding)))
    return _object(lines, depth)


def _dump_case(net: Network, case: Case) -> bytes:
    expectations = (schema.Expectation(e.node, e.state, e.relation, float(e.bound)) for e in case.expectations)  # type: ignore[arg-type]
    fields = {
        **_lines(name=case.name, notes=case.notes),
        "evidence": _dump_findings(net, case.evidence, 3),
        "expectations": _array(map(_line, expectations), 3),
    }
    return _object(fields, 2)


def _line(value: object) -> bytes:
    return msgspec.json.format(_encode(value), indent=0)


def _lines(**values: object) -> dict[str, bytes]:
    return {key: _line(value) for key, value in values.items() if value}


def _array(items: Iterable[bytes], depth: int, brackets: bytes = b"[]") -> bytes:
    """One item on each line; nothing at all if there are none."""
    margin = b"\n" + b"  " * depth
    body = (b"," + margin + b"  ").join(items)
    return body and b"".join((brackets[:1], margin, b"  ", body, margin, brackets[1:]))


def _object(fields: Mapping[str, bytes], depth: int) -> bytes:
    return _array((_encode(key) + b": " + value for key, value in fields.items() if value), depth, b"{}")
