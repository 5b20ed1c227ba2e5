"""Writes Netica's DNET-1 files."""

from collections.abc import Iterable

from bnstudio.formats.export import Export, edges_of, nested, row_texts, values_of
from bnstudio.formats.identifiers import Naming
from bnstudio.formats.io import Written
from bnstudio.formats.tokens import quote
from bnstudio.model.distributions import Function
from bnstudio.model.network import Network
from bnstudio.model.node import Node

_NAMES = Naming(longest=30)


def write(net: Network) -> Written:
    holds = {"labels", "notes", "positions", "colours", "text on the canvas", "findings", "deterministic"}
    if all(edges_of(node) or values_of(node) for node in net.nodes.values() if node.intervals):
        holds.add("intervals")
    export = Export(net, "Netica DNE", holds, _NAMES, _NAMES)
    colored: dict[str, list[str]] = {}
    for name, color in net.diagram.colors.items():
        colored.setdefault(color[1:].upper(), []).append(export.names[name])

    name = _NAMES.legalise([net.name or "unknown"], "net")[0]
    lines = ["// ~->[DNET-1]->~", "", f"bnet {name} {{", "autoupdate = TRUE;"]
    lines += _texts(title="" if name == net.name else net.name, comment=net.notes)
    lines += ("", "visual V1 {", "\tdefdispform = BELIEFBARS;", "\tnodelabeling = TITLE;")
    lines += (*(f"\tNodeSet Color_{color} {{Color = 0x00{color};}};" for color in colored), "\t};")
    for node in export.nodes(parents_first=True):
        lines += _block(export.names[node.name], _fields(export, node), export.positions.get(node.name))
    notes = net.diagram.notes
    # A name with a space is not legal, so the notes get names that no node has.
    names = _NAMES.legalise([*export.names.values(), *(f"NOTE {index + 1}" for index in range(len(notes)))], "note")
    for name, note in zip(names[len(net.nodes) :], notes, strict=True):
        fields = ["kind = CONSTANT;", "discrete = FALSE;", "parents = ();", *_texts(title=note.text)]
        lines += _block(name, fields, export.placed((note.position[0] + note.width / 2, note.position[1] + 20)))
    lines += (f"NodeSet Color_{color} {{Nodes = {_list(members)};}};" for color, members in colored.items())
    return export.written([*lines, "};"])


def _block(name: str, fields: list[str], center: tuple[int, int] | None) -> list[str]:
    visual = ["visual V1 {", f"\tcenter = {center};", "\t};"] if center else []
    return ["", f"node {name} {{", *(f"\t{field}" for field in [*fields, *visual, "};"])]


def _fields(export: Export, node: Node) -> list[str]:
    states, given = export.states[node.name], node.distribution
    levels = values_of(node) or edges_of(node)
    fields = [
        "kind = NATURE;",
        f"discrete = {'FALSE' if levels and not values_of(node) else 'TRUE'};",
        f"chance = {'DETERMIN' if isinstance(given, Function) else 'CHANCE'};",
        f"states = {_list(states)};",
    ]
    if tuple(states) != node.states:
        fields.append(f"statetitles = {_list(map(quote, node.states))};")
    if levels:
        fields.append(f"levels = {_list(map(repr, levels)).replace('inf', 'INFINITY')};")
    fields.append(f"parents = {_list(export.parents(node))};")
    if isinstance(given, Function):
        words = [f"#{index}" for index in range(len(states))] if levels else states
        results = [words[index] for index in given.outcomes.tolist()]
        fields.append("functable =\n\t\t" + nested(results, node.parent_sizes or [1], ",\n\t\t") + ";")
    else:
        rows = [f"({row})" for row in row_texts(node.rows, ", ")]
        fields.append("probs =\n\t\t" + nested(rows, node.parent_sizes, ",\n\t\t") + ";")
    fields += _texts(title=export.label(node), comment=node.notes)
    if observed := export.observed(node.name):
        fields.append(f"evidence = {observed};")
    return fields


def _list(items: Iterable[str]) -> str:
    return f"({', '.join(items)})"


def _texts(**values: str) -> list[str]:
    return [f"{key} = {quote(value)};" for key, value in values.items() if value]
