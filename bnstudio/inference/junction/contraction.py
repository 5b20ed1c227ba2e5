"""The kernel that does nearly all the arithmetic: the message that leaves a joint, from the two that enter it.

Every variable of a joint lies on at least two of its three edges. The loops run over the cells of the smallest of the
three messages, the pivot, and within each over the variables that the other two share. Those inner loops are long,
and a zero in the pivot skips them.
"""

import math

import numpy as np

from bnstudio.inference.junction.records import DONE, LOG_SUM, SUM_PRODUCT, UNDERFLOW, repeat_offsets
from bnstudio.jit import inner
from bnstudio.limits import MAX_STATES

_PIVOT_TILE, _SHARED_TILE, _LONGEST_RUN, _SHORTEST_RUN = 512, 256, 2048, 8
# The scratch holds lists of cell offsets: of a tile of the pivot's cells in each message, and of a tile of the shared
# variables in the other two. Then come the size and strides of each axis that fitted in no tile.
_PIVOT_IN_X, _PIVOT_IN_Y, _PIVOT_IN_Z, _SHARED_IN_Y, _SHARED_IN_Z, _OUTER = (n * (MAX_STATES + 8) for n in range(6))
SCRATCH_CELLS = _OUTER + 4 * 64

# Messages are kept near 1, and no cell that is not zero may be so small that a product of two could underflow.
_SMALLEST_CELL, _LOWEST_PEAK, _HIGHEST_PEAK = 1e-150, 1e-10, 1e10


@inner
def contract(
    axes: np.ndarray,
    variables: np.ndarray,
    offsets: np.ndarray,
    x: np.ndarray,
    x_edge: int,
    y: np.ndarray,
    y_edge: int,
    z: np.ndarray,
    z_edge: int,
    mode: int,
    cancelled: np.ndarray,
) -> None:
    """Set z to the product of x and y, summed over the variables that z lacks. It is incomplete if cancelled."""
    nothing = 0.0 if mode == SUM_PRODUCT else -np.inf
    for cell in range(len(z)):
        z[cell] = nothing
    if len(y) < len(x):
        x, x_edge, y, y_edge = y, y_edge, x, x_edge
    into_pivot = mode == SUM_PRODUCT and 2 * len(z) < len(x)
    if into_pivot:
        x, x_edge, z, z_edge = z, z_edge, x, x_edge

    # From here on x is the pivot. Each axis joins the contiguous run, one of the two tiles, or the outer loop.
    run = pivots = shared = blocks = x_cells = y_cells = z_cells = np.int64(1)
    outer_end, first = _OUTER, 0
    while first < len(axes) and run < _LONGEST_RUN:
        size = variables[axes[first].variable].live
        if size > 1 and axes[first].edges & x_edge:
            break
        run *= size
        first += 1
    if run < _SHORTEST_RUN:
        run, first = 1, 0
    y_cells = z_cells = run
    for position in range(first, len(axes)):
        size, edges = np.int64(variables[axes[position].variable].live), axes[position].edges
        if size == 1:
            continue
        x_stride = x_cells if edges & x_edge else 0
        y_stride = y_cells if edges & y_edge else 0
        z_stride = z_cells if edges & z_edge else 0
        x_cells, y_cells, z_cells = (
            x_cells + x_stride * (size - 1),
            y_cells + y_stride * (size - 1),
            z_cells + z_stride * (size - 1),
        )
        if x_stride and (pivots == 1 or pivots * size <= _PIVOT_TILE):
            repeat_offsets(offsets, np.int64(_PIVOT_IN_X), pivots, size, x_stride)
            repeat_offsets(offsets, np.int64(_PIVOT_IN_Y), pivots, size, y_stride)
            repeat_offsets(offsets, np.int64(_PIVOT_IN_Z), pivots, size, z_stride)
            pivots *= size
        elif not x_stride and (run * shared == 1 or run * shared * size <= _SHARED_TILE):
            repeat_offsets(offsets, np.int64(_SHARED_IN_Y), shared, size, y_stride)
            repeat_offsets(offsets, np.int64(_SHARED_IN_Z), shared, size, z_stride)
            shared *= size
        else:
            offsets[outer_end], offsets[outer_end + 1] = size, x_stride
            offsets[outer_end + 2], offsets[outer_end + 3] = y_stride, z_stride
            outer_end += 4
            blocks *= size

    for block in range(blocks):
        if cancelled[0]:
            return
        x_block = y_block = z_block = np.uint64(0)
        rest = np.uint32(block)
        for axis in range(_OUTER, outer_end, 4):
            state, rest = np.uint32(rest % offsets[axis]), np.uint32(rest // offsets[axis])
            x_block += state * offsets[axis + 1]
            y_block += state * offsets[axis + 2]
            z_block += state * offsets[axis + 3]
        for pivot in range(pivots):
            x_at = x_block + offsets[_PIVOT_IN_X + pivot]
            y_at = y_block + offsets[_PIVOT_IN_Y + pivot]
            z_at = z_block + offsets[_PIVOT_IN_Z + pivot]
            value = x[x_at]
            if into_pivot:
                if run == 1:
                    for cell in range(shared):
                        value += y[y_at + offsets[_SHARED_IN_Y + cell]] * z[z_at + offsets[_SHARED_IN_Z + cell]]
                else:
                    for cell in range(shared):
                        y_run, z_run = y_at + offsets[_SHARED_IN_Y + cell], z_at + offsets[_SHARED_IN_Z + cell]
                        for step in range(np.uint64(run)):
                            value += y[y_run + step] * z[z_run + step]
                x[x_at] = value
            elif value == nothing:
                continue
            elif mode != SUM_PRODUCT:
                for cell in range(shared):
                    y_run, z_run = y_at + offsets[_SHARED_IN_Y + cell], z_at + offsets[_SHARED_IN_Z + cell]
                    for step in range(np.uint64(run)):
                        term, held = value + y[y_run + step], z[z_run + step]
                        larger = term if term > held else held
                        if mode == LOG_SUM and larger > nothing:
                            larger += math.log1p(math.exp(-abs(term - held)))
                        z[z_run + step] = larger
            elif run == 1:
                for cell in range(shared):
                    z[z_at + offsets[_SHARED_IN_Z + cell]] += value * y[y_at + offsets[_SHARED_IN_Y + cell]]
            else:
                for cell in range(shared):
                    y_run, z_run = y_at + offsets[_SHARED_IN_Y + cell], z_at + offsets[_SHARED_IN_Z + cell]
                    for step in range(np.uint64(run)):
                        z[z_run + step] += value * y[y_run + step]


@inner
def rescale(message: np.ndarray, mode: int) -> tuple[int, float]:
    """Bring a message near 1. Returns DONE or UNDERFLOW, and the logarithm of what was divided out."""
    if mode != SUM_PRODUCT:
        peak = -np.inf
        if mode == LOG_SUM:
            for cell in range(len(message)):
                peak = message[cell] if message[cell] > peak else peak
        if peak == -np.inf:
            return DONE, 0.0
        for cell in range(len(message)):
            message[cell] -= peak
        return DONE, peak
    # Floats that are not negative sort as their bits do, which vectorises. Less 1, a zero wraps round to the top.
    bits, one = message.view(np.uint64), np.uint64(1)
    highest, lowest = np.uint64(0), ~np.uint64(0)
    for cell in range(len(bits)):
        highest = bits[cell] if bits[cell] > highest else highest
        lowest = bits[cell] - one if bits[cell] - one < lowest else lowest
    peak, least = np.uint64(highest).view(np.float64), np.uint64(lowest + one).view(np.float64)
    if peak == 0 or (_LOWEST_PEAK < peak < _HIGHEST_PEAK and least > _SMALLEST_CELL):
        return DONE, 0.0
    if least / peak <= _SMALLEST_CELL or peak < _SMALLEST_CELL**2:
        return UNDERFLOW, 0.0
    for cell in range(len(message)):
        message[cell] /= peak
    return DONE, math.log(peak)
