"""The network as a TikZ picture, in a LaTeX document of its own from which the picture can be copied."""

from bnstudio.display import latex_text
from bnstudio.formats.dot import PICTURE_ONLY, caption, fill_color, is_dark, laid_out, wrapped
from bnstudio.formats.io import Written
from bnstudio.model.diagram import Point
from bnstudio.model.network import Network

_CM_PER_UNIT = 0.02
_LARGEST_CM = 450  # TeX's dimensions end at 575 cm
_OPENING = r"""\documentclass[tikz, border=4pt]{standalone}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\usetikzlibrary{arrows.meta, backgrounds, fit, shapes.geometric}
\begin{document}
\begin{tikzpicture}[
  chance/.style={draw, ellipse, align=center, fill=white, minimum height=9mm, minimum width=14mm, font=\small},
  deterministic/.style={chance, double, double distance=1.5pt},
  frame/.style={draw=gray, rounded corners, inner sep=3mm},
  note/.style={anchor=north west, align=left, font=\footnotesize},
  arc/.style={-{Stealth[length=2.2mm]}}]"""


def write(net: Network) -> Written:
    text = to_tikz(net)
    notices = [PICTURE_ONLY]
    if any(ord(character) > 0x17F for character in text):
        notices.append("Some names are beyond the Latin alphabet: use LuaLaTeX or XeLaTeX, with a font that has them.")
    return Written(text.encode(), tuple(notices))


def to_tikz(net: Network) -> str:
    diagram = laid_out(net).diagram
    xs, ys = (
        zip(*diagram.positions.values(), *(note.position for note in diagram.notes), strict=True)
        if net.nodes or diagram.notes
        else ((0,), (0,))
    )
    left, top = min(xs), min(ys)
    scale = min(_CM_PER_UNIT, _LARGEST_CM / max(max(xs) - left, max(ys) - top, 1))

    def at(point: Point) -> str:
        return f"at ({(point[0] - left) * scale:.2f}, {(top - point[1]) * scale:.2f})"

    keys = {name: f"n{index + 1}" for index, name in enumerate(net.nodes)}
    lines = [_OPENING]
    for name, node in net.nodes.items():
        style = "deterministic" if node.kind == "deterministic" else "chance"
        if color := fill_color(net, name):
            style += f", fill={_color(color)}" + ", text=white" * is_dark(color)
        lines.append(rf"  \node[{style}] ({keys[name]}) {at(diagram.positions[name])} {_text(caption(net, node))};")
    lines += (rf"  \draw[arc] ({keys[parent]}) -- ({keys[child]});" for parent, child in net.arcs)
    lines += (rf"  \node[note] {at(n.position)} {_text(wrapped(n.text, n.width / 8))};" for n in diagram.notes)
    for group in diagram.groups:
        if members := "".join(f"({keys[member]})" for member in group.members):
            label = _text([" ".join(wrapped(group.label, 80))])
            lines.append(rf"  \scoped[on background layer] \node[frame, fit={members}, label={{above:{label}}}] {{}};")
    return "\n".join([*lines, r"\end{tikzpicture}", r"\end{document}", ""])


def _color(color: str) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _text(lines: list[str]) -> str:
    return "{" + r" \\ ".join(latex_text(line) or "~" for line in lines) + "}"
