"""Kernels that shape the tree: join the leaves in an elimination order, improve the result, and list its axes.

While it is being shaped, `scopes[vertex, : widths[vertex]]` holds the variables on the vertex's edge.
"""

import math

import numpy as np

from bnstudio.inference.junction.records import ABOVE, LEFT, RIGHT
from bnstudio.jit import inner, int64, kernel

_MESSAGE_COST = 2.0  # of a message's cell, against a cell of a product


@kernel
def join_in_order(
    vertices: np.ndarray,
    scopes: np.ndarray,
    widths: np.ndarray,
    cells: np.ndarray,
    leaf_variables: np.ndarray,
    leaf_ends: np.ndarray,
    smallest_first: np.ndarray,
    sizes: np.ndarray,
    rank: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Bucket elimination (Dechter, 1999), one pair at a time. Fills the first four arrays; returns the tree's cost."""
    leaf_count, variable_count = len(leaf_ends), len(sizes)
    uses, seen_in, buckets = scratch[0], scratch[1], scratch[2]  # a bucket holds its vertex plus 1
    position = 0
    for leaf in range(leaf_count):
        cells[leaf] = 1.0
        while position < leaf_ends[leaf]:
            variable = leaf_variables[position]
            position += 1
            if sizes[variable] > 1:
                scopes[leaf, widths[leaf]] = variable
                widths[leaf] += 1
                cells[leaf] *= sizes[variable]
                uses[variable] += 1
    joint, cost = leaf_count, 0.0
    for step in range(leaf_count + variable_count):
        new = smallest_first[step] if step < leaf_count else buckets[step - leaf_count] - 1
        if new < 0:
            continue
        bucket = variable_count
        for column in range(widths[new]):
            seen_in[scopes[new, column]] = joint
            if rank[scopes[new, column]] < bucket:
                bucket = rank[scopes[new, column]]
        old = buckets[bucket] - 1
        if old < 0:
            buckets[bucket] = new + 1
            for column in range(widths[new]):
                seen_in[scopes[new, column]] = 0
            continue
        product, cells[joint] = cells[new], 1.0
        for column in range(widths[old] + widths[new]):
            from_old = column < widths[old]
            variable = scopes[old, column] if from_old else scopes[new, column - widths[old]]
            if from_old and seen_in[variable] == joint:
                uses[variable] -= 1
            elif uses[variable] > 1:
                scopes[joint, widths[joint]] = variable
                widths[joint] += 1
                cells[joint] *= sizes[variable]
                if from_old:
                    product *= sizes[variable]
        vertices[joint].left, vertices[joint].right = old, new
        vertices[old].parent = vertices[new].parent = joint
        cost += product + _MESSAGE_COST * cells[joint]
        buckets[bucket] = joint + 1
        joint += 1
    return cost


@inner
def _mark(scopes: np.ndarray, widths: np.ndarray, vertex: int, marks: np.ndarray, bit: int, met: np.ndarray) -> None:
    """Set `bit` for the variables of an edge, and add the new ones to `met`, which begins with its length."""
    for column in range(widths[vertex]):
        variable = scopes[vertex, column]
        if marks[variable] == 0:
            met[0] += 1
            met[met[0]] = variable
        marks[variable] |= bit


@kernel
def anneal(
    vertices: np.ndarray,
    scopes: np.ndarray,
    widths: np.ndarray,
    cells: np.ndarray,
    sizes: np.ndarray,
    movable: np.ndarray,
    temperatures: np.ndarray,
    dice: np.ndarray,
    floor: float,
    scratch: np.ndarray,
) -> float:
    """Try at each temperature to swap a child of each movable joint with its sibling. Returns the change in cost.

    Kalachev, Panteleev and Yung, "Multi-tensor contraction for XEB verification of quantum circuits", 2021.
    Costs far below `floor` count for nothing, so cheap parts move freely. `dice` are exponential random numbers.
    """
    marks, met = scratch[0], scratch[1]
    stays_bit, leaves_bit, comes_bit, above_bit = int64(1), int64(2), int64(4), int64(8)
    change, throw = 0.0, 0
    for temperature in temperatures:
        for joint in movable:
            throw = throw + 1 if throw + 1 < len(dice) else 0
            lower = vertices[joint]
            upper = vertices[lower.parent]
            comes = upper.left + upper.right - joint
            leaves = lower.left if dice[throw - 1] < math.log(2.0) else lower.right
            stays = lower.left + lower.right - leaves
            met[0] = 0
            _mark(scopes, widths, stays, marks, stays_bit, met)
            _mark(scopes, widths, leaves, marks, leaves_bit, met)
            _mark(scopes, widths, comes, marks, comes_bit, met)
            _mark(scopes, widths, lower.parent, marks, above_bit, met)
            old_lower = old_upper = new_lower = new_upper = new_cells = 1.0
            width = 0
            for position in range(1, met[0] + 1):
                variable = met[position]
                mark, size = marks[variable], sizes[variable]
                marks[variable] = 0
                old_lower *= size if mark & (stays_bit | leaves_bit) else 1
                old_upper *= size if mark & (comes_bit | above_bit) else 1
                new_lower *= size if mark & (stays_bit | comes_bit) else 1
                new_upper *= size if mark & (leaves_bit | above_bit) else 1
                if mark & (stays_bit | comes_bit) and mark & (leaves_bit | above_bit):
                    new_cells *= size
                    width += 1
                    met[width] = variable
            old = old_lower + old_upper + _MESSAGE_COST * cells[joint]
            new = new_lower + new_upper + _MESSAGE_COST * new_cells
            if width <= scopes.shape[1] and new - old <= (old + floor) * temperature * dice[throw]:
                change += new - old
                cells[joint], widths[joint] = new_cells, width
                for column in range(width):
                    scopes[joint, column] = met[column + 1]
                lower.left, lower.right, upper.left, upper.right = stays, comes, joint, leaves
                vertices[comes].parent, vertices[leaves].parent = joint, lower.parent
    return change


@kernel
def list_axes(
    vertices: np.ndarray,
    scopes: np.ndarray,
    widths: np.ndarray,
    cells: np.ndarray,
    leaf_variables: np.ndarray,
    leaf_ends: np.ndarray,
    sizes: np.ndarray,
    pace: np.ndarray,
    axes: np.ndarray,
    joints: np.ndarray,
    scratch: np.ndarray,
) -> tuple[int, int]:
    """Fill `axes`, highest `pace` first, `joints`, and the vertices' positions. Returns table and message cells."""
    marks, met, stack = scratch[0], scratch[1], scratch[2]
    leaf_count = len(leaf_ends)
    end = table_cells = message_cells = 0
    for index in range(len(vertices)):
        vertex = vertices[index]
        met[0] = 0
        if index < leaf_count:
            stride = 1
            for position in range(leaf_ends[index] - 1, (leaf_ends[index - 1] if index else 0) - 1, -1):
                met[0] += 1
                met[met[0]] = variable = leaf_variables[position]
                marks[variable] = stride
                stride *= sizes[variable]
            vertex.table = table_cells
            table_cells += stride
        else:
            _mark(scopes, widths, vertex.left, marks, int64(LEFT), met)
            _mark(scopes, widths, vertex.right, marks, int64(RIGHT), met)
            _mark(scopes, widths, index, marks, int64(ABOVE), met)
        vertex.first_axis = end
        for position in range(1, met[0] + 1):
            variable, place = met[position], end
            while place > vertex.first_axis and pace[axes[place - 1].variable] < pace[variable]:
                axes[place].variable = axes[place - 1].variable
                place -= 1
            axes[place].variable = variable
            end += 1
        vertex.end_axis = end
        for place in range(vertex.first_axis, end):
            axes[place].stride = axes[place].edges = marks[axes[place].variable]
            marks[axes[place].variable] = 0
        vertex.up = message_cells
        message_cells += int64(cells[index])
    for index in range(len(vertices)):
        vertices[index].down = vertices[index].up + message_cells
    stack[0], height, count = len(vertices) - 1, 1, 0
    while height:
        height -= 1
        index = stack[height]
        if index >= leaf_count:
            joints[count] = index
            stack[height], stack[height + 1] = vertices[index].left, vertices[index].right
            height, count = height + 2, count + 1
    return table_cells, 2 * message_cells
