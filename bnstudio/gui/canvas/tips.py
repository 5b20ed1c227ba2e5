"""The tooltip for each part of the diagram."""

from bnstudio.gui.canvas.hits import Hit
from bnstudio.gui.canvas.picture import Picture
from bnstudio.model.findings import describe

_FIXED = {
    "target": "Ask about this node: make it a target of the Bayes-Ball, Query and Insight panels (T).",
    "connect": "Drag to another node to draw an arc.",
    "more": "Click to see all states.",
    "head": "Drag to another child.",
    "tail": "Drag to another parent.",
}
_LONGEST_NOTES = 400


def tip_for(picture: Picture, hit: Hit) -> str:
    net = picture.scene.net
    if hit.part in _FIXED:
        return _FIXED[hit.part]
    if hit.part == "arc":
        return " → ".join(net.nodes[end].title for end in hit.arc)
    if not hit.node:
        return ""
    node = net.nodes[hit.node]
    if hit.part == "node":
        finding = net.evidence.get(node.name)
        heading = f"{node.title} ({node.name})" if node.title != node.name else node.name
        notes = node.notes[:_LONGEST_NOTES] + "…" * (len(node.notes) > _LONGEST_NOTES)
        return "\n".join(filter(None, [heading, node.formula, describe(node, finding) if finding else None, notes]))
    line = next(line for line in picture.state_lines(node.name) if line.state == hit.state)
    lines = [f"{node.title} = {line.state}"]
    if line.probability is not None and not picture.stale:
        before = "" if line.before is None else f"; the tick shows where it stood before, {line.before:.6g}"
        lines.append(f"Probability {'about ' * picture.approximate}{line.probability:.6g}{before}.")
    return "\n".join([*lines, "Click to retract." if line.observed else "Click to observe; Shift+click to rule out."])
