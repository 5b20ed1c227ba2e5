"""The kernels that run over the whole tree. Only messages that are both stale and needed are computed.

Shafer and Shenoy, "Probability propagation", 1990. Nothing is ever divided by a message, so an answer does not depend
on the questions before it, and the message down to a table is the derivative of P(e) (Darwiche, 2003).
"""

import math

import numpy as np

from bnstudio.inference.junction.contraction import contract, rescale
from bnstudio.inference.junction.leaves import enter_findings, load_leaf, read_leaf
from bnstudio.inference.junction.records import ABOVE, DONE, LEFT, RIGHT, SUM_PRODUCT, UNDERFLOW, Arrays
from bnstudio.jit import kernel

_WORK_BETWEEN_PAUSES = 20_000_000  # in message cells
_WORK_OF_A_VERTEX = 30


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
    vertices, axes, joints, variables = arrays.vertices, arrays.axes, arrays.joints, arrays.variables
    edges, messages = arrays.edges, arrays.messages
    leaf_count, root, work = len(places), len(vertices) - 1, 0
    one = 1.0 if mode == SUM_PRODUCT else 0.0
    for row in range(first_row, len(codes)):
        enter_findings(arrays, codes[row])
        work += _WORK_OF_A_VERTEX * len(vertices)
        status = DONE

        for step in range(len(vertices)):  # upwards: the leaves, then the joints with children first
            index = step if step < leaf_count else joints[root - step]
            vertex, edge = vertices[index], edges[index]
            left, right = edges[vertex.left], edges[vertex.right]
            if edge.up_stale:
                if index < leaf_count:
                    load_leaf(arrays, index, mode)
                    log_scale = 0.0
                else:
                    own_axes, edge.cells = axes[vertex.first_axis : vertex.end_axis], 1
                    for axis in range(len(own_axes)):
                        edge.cells *= variables[own_axes[axis].variable].live if own_axes[axis].edges & ABOVE else 1
                    x_at, y_at = vertices[vertex.left].up, vertices[vertex.right].up
                    x, y = messages[x_at : x_at + left.cells], messages[y_at : y_at + right.cells]
                    z = messages[vertex.up : vertex.up + edge.cells]
                    if len(x) == 1 and len(y) == 1:
                        z[0] = x[0] * y[0] if mode == SUM_PRODUCT else x[0] + y[0]
                    else:
                        contract(
                            own_axes,
                            variables,
                            arrays.offsets,
                            x,
                            np.int64(LEFT),
                            y,
                            np.int64(RIGHT),
                            z,
                            np.int64(ABOVE),
                            mode,
                            cancelled,
                        )
                    log_scale = left.log_scale + right.log_scale
                if cancelled[0]:
                    return row
                status, divided_out = rescale(messages[vertex.up : vertex.up + edge.cells], mode)
                if status == UNDERFLOW:
                    break
                edge.log_scale, edge.up_stale = log_scale + divided_out, False
                if index != root:
                    parent = vertices[vertex.parent]
                    edges[vertex.parent].up_stale = edges[parent.left + parent.right - index].down_stale = True
                work += edge.cells
                if work > _WORK_BETWEEN_PAUSES and row == first_row:
                    return row
            # What lies above an edge of one cell can only scale what lies below it.
            edge.wanted = edge.cells > 1 and (places[index] >= 0 if index < leaf_count else left.wanted or right.wanted)

        total = messages[vertices[root].up]
        if status == DONE and total == (0.0 if mode == SUM_PRODUCT else -np.inf):
            log_evidence[row] = -np.inf
            continue
        for step in range(2 * len(joints) if status == DONE else 0):  # downwards, to each joint's two children
            vertex, to_left = vertices[joints[step >> 1]], step & 1
            index, other = (vertex.left, vertex.right) if to_left else (vertex.right, vertex.left)
            child, edge = vertices[index], edges[index]
            if not edge.down_stale or (edge.blocked and edge.cells == 1):
                continue
            if index >= leaf_count:
                edges[child.left].down_stale = edges[child.right].down_stale = True
            edge.blocked = edge.cells == 1
            if edge.blocked:
                messages[child.down] = one
            elif edge.wanted:
                x = messages[vertex.down : vertex.down + edges[child.parent].cells]
                y = messages[vertices[other].up : vertices[other].up + edges[other].cells]
                z = messages[child.down : child.down + edge.cells]
                z_edge = LEFT if to_left else RIGHT
                own_axes = axes[vertex.first_axis : vertex.end_axis]
                contract(
                    own_axes,
                    variables,
                    arrays.offsets,
                    x,
                    np.int64(ABOVE),
                    y,
                    LEFT + RIGHT - z_edge,
                    z,
                    z_edge,
                    mode,
                    cancelled,
                )
                if cancelled[0]:
                    return row
                status, _ = rescale(z, mode)
                if status == UNDERFLOW:
                    break
                edge.down_stale = False
                work += edge.cells
                if work > _WORK_BETWEEN_PAUSES and row == first_row:
                    return row

        if status == UNDERFLOW:
            log_evidence[row] = np.nan
            continue
        log_evidence[row] = edges[root].log_scale + (math.log(total) if mode == SUM_PRODUCT else total)
        for leaf in range(leaf_count):
            if places[leaf] >= 0:
                if leaf < len(variables):
                    out, weight = beliefs[row][places[leaf] :], 1.0
                else:
                    out, weight = families[places[leaf] :], row_weights[row]
                read_leaf(arrays, leaf, mode, derivative, weight, out)
        if work > _WORK_BETWEEN_PAUSES:
            return row + 1
    return len(codes)


@kernel
def trace_back(arrays: Arrays, states: np.ndarray, free: np.ndarray) -> None:
    """After max-sum, fill `states`, given as 0, with a best assignment. Of equal cells, the first one met wins."""
    vertices, variables, messages = arrays.vertices, arrays.variables, arrays.messages
    for joint in arrays.joints:
        vertex = vertices[joint]
        left_at, right_at = vertices[vertex.left].up, vertices[vertex.right].up
        left_cells = right_cells = combinations = 1
        free_count = 0
        for position in range(vertex.first_axis, vertex.end_axis):
            variable, edges = arrays.axes[position].variable, arrays.axes[position].edges
            live = variables[variable].live
            left_stride, right_stride = left_cells if edges & LEFT else 0, right_cells if edges & RIGHT else 0
            left_cells, right_cells = left_cells + left_stride * (live - 1), right_cells + right_stride * (live - 1)
            if edges & ABOVE:
                left_at += left_stride * states[variable]
                right_at += right_stride * states[variable]
            else:
                free[free_count, 0], free[free_count, 1] = variable, live
                free[free_count, 2], free[free_count, 3], free[free_count, 4] = left_stride, right_stride, 0
                free_count += 1
                combinations *= live
        best, winner = -np.inf, 0
        for combination in range(combinations):
            if messages[left_at] + messages[right_at] > best:
                best, winner = messages[left_at] + messages[right_at], combination
            for axis in range(free_count):
                free[axis, 4] += 1
                left_at, right_at = left_at + free[axis, 2], right_at + free[axis, 3]
                if free[axis, 4] < free[axis, 1]:
                    break
                free[axis, 4] = 0
                left_at, right_at = left_at - free[axis, 1] * free[axis, 2], right_at - free[axis, 1] * free[axis, 3]
        for axis in range(free_count):
            states[free[axis, 0]], winner = winner % free[axis, 1], winner // free[axis, 1]
    for variable in range(len(variables)):
        states[variable] = arrays.live_states[vertices[variable].table + states[variable]]
