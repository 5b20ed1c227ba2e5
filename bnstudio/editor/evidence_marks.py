"""Where to point when findings are impossible: marks on the canvas, and the zero in each table that is to blame."""

from bnstudio.analysis.conflict import Conflict
from bnstudio.analysis.relevance import free_root
from bnstudio.editor.marks import Badge, LegendEntry, Marks, NodeMark, merged
from bnstudio.model.evidence import resolve
from bnstudio.model.network import Network

_CLASH, _ZERO = Badge("✕ conflict", "red"), Badge("0 in table", "amber", "bottom-right")


def conflict_marks(conflict: Conflict) -> Marks:
    tables = Marks(dict.fromkeys(conflict.tables, NodeMark((_ZERO,), outline="amber")))
    findings = Marks(dict.fromkeys(conflict.findings, NodeMark((_CLASH,), outline="red")))
    legend = LegendEntry(_CLASH, "impossible together"), LegendEntry(_ZERO, "a zero that rules them out")
    return merged([tables, findings, Marks(legend=legend)])


def blamed_cell(conflict: Conflict, name: str) -> tuple[int, int] | None:
    """The row and column of a zero in one of the conflict's tables that would end it if it were above 0.

    Without that table the findings are possible, and whatever then explains them falls on one of its zeros.
    A noisy-MAX node has no one cell to blame.
    """
    from bnstudio.inference.maximization import map_query

    net, node = conflict.net, conflict.net.nodes[name]
    if node.kind == "noisy-max":
        return None
    kept = {table: net.nodes[table] for table in conflict.tables if table != name}
    involved = (member for table in conflict.tables for member in (*net.nodes[table].parents, table))
    free = (net.nodes[other] for other in dict.fromkeys([*involved, *conflict.findings]) if other not in kept)
    part = Network([*kept.values(), *map(free_root, free)])
    explanation = map_query(part, None, conflict.findings).assignment
    states = {other: net.nodes[other].index(state) for other, state in explanation.items()}
    states |= resolve(part, conflict.findings).observed
    row = 0
    for parent, size in zip(node.parents, node.parent_sizes, strict=True):
        row = row * size + states[parent]
    return row, states[name]
