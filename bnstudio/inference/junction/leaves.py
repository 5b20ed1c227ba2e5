"""Kernels for the tree's two ends: findings and tables go in at the leaves, and posteriors come out there."""

import math

import numpy as np

from bnstudio.inference.junction.records import SUM_PRODUCT, Arrays
from bnstudio.jit import inner


@inner
def enter_findings(arrays: Arrays, codes: np.ndarray) -> None:
    """Work out each variable's live states, and mark as stale the leaves that mention one whose states changed."""
    vertices, variables, edges, live_states = arrays.vertices, arrays.variables, arrays.edges, arrays.live_states
    for index in range(len(variables)):
        variable, start = variables[index], vertices[index].table
        code = codes[index] if index < len(codes) else -1
        variable.changed = code != variable.code or edges[index].up_stale
        if variable.changed:
            variable.code, live = code, 0
            for state in range(variable.size):
                if state == code or (code < 0 and arrays.tables[start + state] > 0):
                    live_states[start + live] = state
                    live += 1
            variable.live = live
    for leaf in range(len(vertices) - len(arrays.joints)):
        for axis in range(vertices[leaf].first_axis, vertices[leaf].end_axis):
            edges[leaf].up_stale |= variables[arrays.axes[axis].variable].changed


@inner
def locate_cells(arrays: Arrays, leaf: int) -> int:
    """List in `arrays.table_cells` where each live cell of a leaf lies in its table. Returns how many there are."""
    cells, vertex = arrays.table_cells, arrays.vertices[leaf]
    cells[0], count = 0, 1
    for axis in range(vertex.first_axis, vertex.end_axis):
        variable, stride = arrays.axes[axis].variable, arrays.axes[axis].stride
        start, live = arrays.vertices[variable].table, arrays.variables[variable].live
        for state in range(live - 1, -1, -1):
            shift, copy = arrays.live_states[start + state] * stride, np.uint64(state * count)
            for cell in range(np.uint64(count)):
                cells[copy + cell] = cells[cell] + shift
        count *= live
    return count


@inner
def load_leaf(arrays: Arrays, leaf: int, mode: int, message: np.ndarray) -> None:
    """Make the live cells of a leaf's table its upward message."""
    table = np.uint64(arrays.vertices[leaf].table)
    for cell in range(locate_cells(arrays, leaf)):
        value = arrays.tables[table + arrays.table_cells[cell]]
        message[cell] = value if mode == SUM_PRODUCT else math.log(value) if value else -np.inf


@inner
def read_leaf(arrays: Arrays, leaf: int, mode: int, derivative: bool, weight: float, out: np.ndarray) -> None:
    """Add to `out`, laid out as the leaf's table, the weighted posterior of its cells or d ln P(e) / d cell."""
    count, messages, linear = np.uint64(locate_cells(arrays, leaf)), arrays.messages, mode == SUM_PRODUCT
    up, down = np.uint64(arrays.vertices[leaf].up), np.uint64(arrays.vertices[leaf].down)
    peak, total = -np.inf, 0.0
    if not linear:
        for cell in range(count):
            joint = messages[up + cell] + messages[down + cell]
            peak = joint if joint > peak else peak
    for cell in range(count):
        own, rest = messages[up + cell], messages[down + cell]
        total += own * rest if linear else math.exp(own + rest - peak)
    log_scale = arrays.edges[leaf].log_scale
    unit = math.exp(-log_scale) if derivative and linear else -log_scale  # a table entry of 1, as a message holds it
    for cell in range(count):
        own, rest = unit if derivative else messages[up + cell], messages[down + cell]
        out[arrays.table_cells[cell]] += weight * ((own * rest if linear else math.exp(own + rest - peak)) / total)
