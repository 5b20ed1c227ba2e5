"""The network as a textbook picture in Graphviz: DOT text, and SVG for notebooks and reports.

A deterministic node is a double oval, and an observed one is grey.
"""

import dataclasses
import textwrap
from typing import Any

from bnstudio.formats.io import Written
from bnstudio.formats.placement import in_rows
from bnstudio.formats.xmltree import legal
from bnstudio.model.findings import Do, describe
from bnstudio.model.network import Network
from bnstudio.model.node import Node

OBSERVED_COLOR = "#d5d9e0"
PICTURE_ONLY = "A picture holds no tables, so the model cannot be opened from it."
_POINTS_PER_UNIT = 0.6  # ovals are smaller than the boxes for which the positions leave room
_MOST_LAID_OUT = 300  # beyond it, Graphviz takes many seconds


def write(net: Network) -> Written:
    return Written(to_dot(net).encode(), (PICTURE_ONLY,))


def to_dot(net: Network) -> str:
    """If every node has a position, the text asks for the layout engine that keeps them."""
    diagram = net.diagram
    placed = bool(net.nodes) and len(diagram.positions) == len(net.nodes)
    lines = [
        f"digraph {_quote(net.name or 'network')} {{",
        f'  graph [{"layout=nop, splines=line, " if placed else ""}pad=0.2, fontname="Helvetica", fontsize=11];',
        '  node [shape=ellipse, style=filled, fillcolor=white, color="#39424e", fontname="Helvetica", fontsize=11];',
        '  edge [color="#5b6573", arrowsize=0.8];',
    ]
    for name, node in net.nodes.items():
        looks = [f"label={_label(caption(net, node))}"]
        if node.kind == "deterministic":
            looks.append("peripheries=2")
        if color := fill_color(net, name):
            looks.append(f'fillcolor="{color}"' + ", fontcolor=white" * is_dark(color))
        if placed:
            looks.append(f"pos={_position(*diagram.positions[name])}")
        lines.append(f"  {_quote(name)} [{', '.join(looks)}];")
    for index, group in enumerate(diagram.groups):
        members = " ".join(f"{_quote(member)};" for member in group.members)
        frame = f'label={_label([group.label])}; style=rounded; color="{group.color or "#9aa3af"}";'
        if placed and group.members:
            xs, ys = zip(*(diagram.positions[member] for member in group.members), strict=True)
            corners = _position(min(xs) - 130, max(ys) + 60)[:-1], _position(max(xs) + 130, min(ys) - 90)[1:]
            frame += f" bb={','.join(corners)}; lp={_position((min(xs) + max(xs)) / 2, min(ys) - 72)};"
        lines.append(f"  subgraph cluster_{index} {{ {frame} {members} }}")
    for index, note in enumerate(diagram.notes):
        text = wrapped(note.text, note.width / 8)
        where = f", pos={_position(note.position[0] + note.width / 2, note.position[1] + 9 * len(text))}" * placed
        looks = [f"label={_label(text)}", "shape=note", "fontsize=9", 'fillcolor="#fff8d6"']
        lines.append(f'  "\\note {index}" [{", ".join(looks)}{where}];')  # no name is quoted with a lone backslash
    lines += (f"  {_quote(parent)} -> {_quote(child)};" for parent, child in net.arcs)
    return "\n".join([*lines, "}", ""])


def to_svg(net: Network) -> str:
    """A picture at the diagram's positions, or laid out by Graphviz if some are missing."""
    large = len(net.nodes) > _MOST_LAID_OUT
    graph = _graph(in_rows(net) if large else net)
    graph.has_layout = large  # or pygraphviz prints a warning about a layout that it will not have to make
    svg = graph.draw(format="svg", prog=None if large else "dot").decode()
    return str(svg[svg.index("<svg") :])


def laid_out(net: Network) -> Network:
    """The network with a position for every node."""
    if len(net.diagram.positions) == len(net.nodes) or len(net.nodes) > _MOST_LAID_OUT:
        return in_rows(net)
    graph = _graph(net)
    graph.layout("dot")
    points = (map(float, node.attr["pos"].split(",")) for node in graph.nodes())
    positions = {
        name: (x / _POINTS_PER_UNIT, -y / _POINTS_PER_UNIT) for name, (x, y) in zip(net.nodes, points, strict=False)
    }
    return net.replace(diagram=dataclasses.replace(net.diagram, positions=positions))


def caption(net: Network, node: Node) -> list[str]:
    """The lines in a node's oval: its title, and its finding if it has one."""
    lines = wrapped(node.title, 18)
    if (finding := net.evidence.get(node.name)) is not None:
        lines += wrapped(f"do({finding.state})" if isinstance(finding, Do) else describe(node, finding, ""), 22)
    return lines


def fill_color(net: Network, name: str) -> str:
    return OBSERVED_COLOR if name in net.evidence else net.diagram.colors.get(name, "")


def is_dark(color: str) -> bool:
    red, green, blue = bytes.fromhex(color[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 128


def wrapped(text: str, columns: float) -> list[str]:
    lines = legal(text).strip().splitlines()
    width = max(int(columns), 8)
    return [part for line in lines for part in textwrap.wrap(line, width, break_long_words=len(line) > 200) or [""]]


def _graph(net: Network) -> Any:
    import pygraphviz

    return pygraphviz.AGraph(string=to_dot(net))


def _position(x: float, y: float) -> str:
    return f'"{x * _POINTS_PER_UNIT:.1f},{0 - y * _POINTS_PER_UNIT:.1f}"'


def _escape(text: str) -> str:
    # Graphviz reads &lt; and the like as entities, even in a plain string.
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _quote(name: str) -> str:
    return '"' + "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in _escape(name)) + '"'


def _label(lines: list[str]) -> str:
    return '"' + "\\n".join(map(_escape, lines)) + '"'
