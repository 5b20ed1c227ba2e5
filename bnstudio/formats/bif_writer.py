"""Writes BIF in the plain form that every tool reads: bare names and labelled rows."""

import itertools

from bnstudio.formats.export import Export, row_texts
from bnstudio.formats.identifiers import Naming
from bnstudio.formats.io import Written
from bnstudio.formats.properties import HELD, network_properties, node_properties
from bnstudio.model.network import Network

_KEYWORDS = frozenset({"network", "variable", "probability", "property", "type", "discrete", "default", "table"})
_NODE_NAMES = Naming(reserved=_KEYWORDS)
_STATE_NAMES = Naming(r"[A-Za-z][A-Za-z0-9_]*|0|[1-9][0-9]{0,8}", _KEYWORDS)


def write(net: Network) -> Written:
    export = Export(net, "BIF", HELD, _NODE_NAMES, _STATE_NAMES)
    name = _NODE_NAMES.legalise([net.name or "unknown"], "net")[0]
    lines = [f"network {name} {{", *map(_property, network_properties(net, name, '"')), "}"]
    for node in export.nodes():
        states = export.states[node.name]
        lines.append(f"variable {export.names[node.name]} {{")
        lines.append(f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};")
        lines += (*map(_property, node_properties(export, node, '"')), "}")
    for node in export.nodes():
        rows = row_texts(node.rows, ", ")
        if node.parents:
            labels = map(", ".join, itertools.product(*(export.states[parent] for parent in node.parents)))
            lines.append(f"probability ( {export.names[node.name]} | {', '.join(export.parents(node))} ) {{")
            lines += (f"  ({label}) {row};" for label, row in zip(labels, rows, strict=True))
        else:
            lines += (f"probability ( {export.names[node.name]} ) {{", f"  table {rows[0]};")
        lines.append("}")
    return export.written(lines)


def _property(text: str) -> str:
    return f"  property {text};"
