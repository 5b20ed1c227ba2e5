"""The kernel that runs over the whole tree. Only messages that are both stale and needed are computed.

Shafer and Shenoy, "Probability propagation", 1990. Nothing is ever divided by a message, so an answer does not depend
on the questions before it, and the message down to a table is the derivative of P(e) (Darwiche, 2003).
"""

import math

import numpy as np

from bnstudio.inference.junction.contraction import contract
from bnstudio.inference.junction.leaves import enter_findings, load_leaf, read_leaf
from bnstudio.inference.junction.records import ABOVE, LEFT, LOG_SUM, RIGHT, SUM_PRODUCT, Arrays
from bnstudio.jit import inner, kernel

_WORK_BETWEEN_PAUSES = 5_000_000  # in message cells
_WORK_OF_A_VERTEX = 10
# No cell that is not zero may be so small that a product of two could underflow, nor so large that it could overflow.
_SMALLEST_CELL, _LOWEST_TOTAL, _HIGHEST_TOTAL = 1e-150, 1e-30, 1e20


@kernel
def propagate(
    arrays: Arrays,
    mode: int,
    codes: np.ndarray,
    row_weights: np.ndarray,
    first_row: int,
    places: np.ndarray,
    derivative: bool,
    log_evidence: np.ndarray,
    beliefs: np.ndarray,
    families: np.ndarray,
    cancelled: np.ndarray,
) -> int:
    """Answer the rows of observed states in `codes`. Returns the first row left undone; a later call resumes it.

    Leaves with a place of 0 or more are read out there: a variable's into its row of `beliefs`, a table's added to
    `families`. A row whose numbers are too far apart for this mode gets NaN as its `log_evidence`, and nothing else.
    """
    vertices, joints, edges, messages = arrays.vertices, arrays.joints, arrays.edges, arrays.messages
    leaf_count, root, work = len(places), len(vertices) - 1, 0
    zero, one = (0.0, 1.0) if mode == SUM_PRODUCT else (-np.inf, 0.0)
    for row in range(first_row, len(codes)):
        enter_findings(arrays, codes[row])
        log_evidence[row] = 0.0
        # Up from the leaves, up from the joints with children first, then down to each joint's two children.
        for step in range(len(vertices) + 2 * len(joints)):
            upwards = step <= root
            if upwards:
                index = step if step < leaf_count else joints[root - step]
                if not _must_go_up(arrays, index, places):
                    continue
                joint, first, second = index, vertices[index].left, vertices[index].right
                x_at, z_at = vertices[first].up, vertices[index].up
                x_edge, y_edge = LEFT, RIGHT
            else:
                if messages[vertices[root].up] == zero:
                    break
                joint, to_left = joints[(step - root - 1) >> 1], step & 1
                index = vertices[joint].left if to_left else vertices[joint].right
                if not _must_go_down(arrays, index, one):
                    continue
                first, second = joint, vertices[joint].left + vertices[joint].right - index
                x_at, z_at = vertices[joint].down, vertices[index].down
                x_edge, y_edge = ABOVE, RIGHT if to_left else LEFT

            # The message on the edge of `index` comes from x, on that of `first`, and y, on that of `second`.
            edge, y_at = edges[index], vertices[second].up
            message = messages[z_at : z_at + edge.cells]
            if step < leaf_count:
                load_leaf(arrays, index, mode, message)
            else:
                x, y = messages[x_at : x_at + edges[first].cells], messages[y_at : y_at + edges[second].cells]
                contract(arrays, joint, x, x_edge, y, y_edge, message, mode, cancelled)
            if cancelled[0]:
                return row
            divided_out = _rescale(message, mode)
            if math.isnan(divided_out):
                log_evidence[row] = np.nan
                break
            if upwards:
                inherited = 0.0 if step < leaf_count else edges[first].log_scale + edges[second].log_scale
                edge.log_scale, edge.up_stale = inherited + divided_out, False
            else:
                edge.down_stale = False
            work += edge.cells
            if work > _WORK_BETWEEN_PAUSES and row == first_row:
                return row

        total = messages[vertices[root].up]
        log_evidence[row] += edges[root].log_scale + (math.log(total) if mode == SUM_PRODUCT else total)
        for leaf in range(leaf_count if log_evidence[row] > -np.inf else 0):
            if places[leaf] >= 0:
                out, weight = (beliefs[row], 1.0) if leaf < len(arrays.variables) else (families, row_weights[row])
                read_leaf(arrays, leaf, mode, derivative, weight, out[places[leaf] :])
        work += _WORK_OF_A_VERTEX * len(vertices)
        if work > _WORK_BETWEEN_PAUSES:
            return row + 1
    return len(codes)


@inner
def _must_go_up(arrays: Arrays, index: int, places: np.ndarray) -> bool:
    """Bring an edge's size and flags up to date, and say whether its upward message is stale."""
    vertex, edge, edges, is_leaf = arrays.vertices[index], arrays.edges[index], arrays.edges, index < len(places)
    if edge.up_stale:
        edge.cells = 1
        for position in range(vertex.first_axis, vertex.end_axis):
            axis = arrays.axes[position]
            edge.cells *= arrays.variables[axis.variable].live if is_leaf or axis.edges & ABOVE else 1
        if index < len(edges) - 1:
            parent = arrays.vertices[vertex.parent]
            edges[vertex.parent].up_stale = edges[parent.left + parent.right - index].down_stale = True
    edge.wanted = edge.cells > 1 and (
        places[index] >= 0 if is_leaf else edges[vertex.left].wanted or edges[vertex.right].wanted
    )
    return edge.up_stale


@inner
def _must_go_down(arrays: Arrays, index: int, one: float) -> bool:
    """Whether a downward message is stale and wanted. What lies above an edge of one cell only scales what is below."""
    vertex, edge = arrays.vertices[index], arrays.edges[index]
    if not edge.down_stale or (edge.blocked and edge.cells == 1):
        return False
    if index > len(arrays.joints):  # a joint, as there is one more leaf than joints
        arrays.edges[vertex.left].down_stale = arrays.edges[vertex.right].down_stale = True
    edge.blocked = edge.cells == 1
    if edge.blocked:
        arrays.messages[vertex.down] = one
    return edge.wanted


@inner
def _rescale(message: np.ndarray, mode: int) -> float:
    """Keep a message near 1. Returns the logarithm of what was divided out, or NaN if its cells lie too far apart."""
    if mode == SUM_PRODUCT:
        total, tiny = 0.0, False
        for cell in range(len(message)):
            total += message[cell]
            tiny |= (message[cell] > 0) & (message[cell] < _SMALLEST_CELL)
        if total == 0 or (_LOWEST_TOTAL < total < _HIGHEST_TOTAL and not tiny):
            return 0.0
        for cell in range(len(message)):
            if 0 < message[cell] < _SMALLEST_CELL * total:
                return np.nan
            message[cell] /= total
        return math.log(total)
    peak = -np.inf
    for cell in range(len(message) if mode == LOG_SUM else 0):
        peak = message[cell] if message[cell] > peak else peak
    if peak == -np.inf:
        return 0.0
    for cell in range(len(message)):
        message[cell] -= peak
    return peak
