"""The kernel that does nearly all the arithmetic: the message that leaves a joint, from the two that enter it.

Every variable of a joint lies on at least two of its three edges. The loops run over the cells of the smallest of the
three messages, the pivot, and within each over the variables that the other two share. Those inner loops are long,
and a zero in the pivot skips them. Where their cells lie scattered and are used many times, they are first packed side
by side (Springer and Bientinesi, "Design of a high-performance GEMM-like tensor-tensor multiplication", 2018).
"""

import numpy as np

from bnstudio.inference.junction.records import ABOVE, LEFT, MAX_SUM, RIGHT, SUM_PRODUCT, Arrays
from bnstudio.jit import inner, int64, subroutine
from bnstudio.limits import MAX_STATES

_PIVOT_TILE, _SHARED_TILE = 4096, 256  # the most cells, unless one variable alone has more states
_SHORTEST_RUN, _LONGEST_RUN = 16, 2048  # of adjacent cells, to be worth vector instructions and to stay in the cache
_ADJACENT = 4  # cells closer than this mostly share a cache line
PACKED_CELLS = 2**17
# Where each list starts in the scratch array `offsets`. Lists of cell offsets begin with 0, which is never overwritten.
(
    _PIVOT_IN_X,  # a tile of the pivot's cells, in each of the three messages
    _PIVOT_IN_Y,
    _PIVOT_IN_Z,
    _SHARED_IN_Y,  # a tile of the variables that the pivot lacks
    _SHARED_IN_Z,
    _ROWS_OF_Y,  # the distinct ones among _PIVOT_IN_Y, for packing
    _ROWS_OF_Z,
    _PIVOT_AXES,  # the size and three strides of each axis of the pivot's tile
    _OUTER_AXES,  # and of each axis that fitted in no tile
    OFFSET_CELLS,
) = (start * (MAX_STATES + 8) for start in range(10))


@inner
def contract(
    arrays: Arrays,
    joint: int,
    x: np.ndarray,
    x_edge: int,
    y: np.ndarray,
    y_edge: int,
    z: np.ndarray,
    mode: int,
    cancelled: np.ndarray,
) -> None:
    """Set z to the product of x and y, summed over the variables that z lacks. It is incomplete if cancelled."""
    if len(y) < len(x):
        x, x_edge, y, y_edge = y, y_edge, x, x_edge
    if len(x) == 1:  # then y and z have the same variables
        for cell in range(len(z)):
            z[cell] = x[0] * y[cell] if mode == SUM_PRODUCT else x[0] + y[cell]
    else:
        axes = arrays.axes[arrays.vertices[joint].first_axis : arrays.vertices[joint].end_axis]
        _by_tiles(axes, arrays.variables, arrays.offsets, arrays.packed, x, x_edge, y, y_edge, z, mode, cancelled)


@inner
def _repeat(offsets: np.ndarray, start: int, count: int, times: int, stride: int) -> None:
    """Give a list of `count` cell offsets one more axis, which runs slowest."""
    for cell in range(start, start + count * (times - 1)):
        offsets[np.uint64(cell + count)] = offsets[np.uint64(cell)] + stride


@subroutine
def _by_tiles(
    axes: np.ndarray,
    variables: np.ndarray,
    offsets: np.ndarray,
    packed: np.ndarray,
    x: np.ndarray,
    x_edge: int,
    y: np.ndarray,
    y_edge: int,
    z: np.ndarray,
    mode: int,
    cancelled: np.ndarray,
) -> None:
    """One function, since a call for each stage would cost more than the whole of a small contraction."""
    nothing, z_edge = 0.0 if mode == SUM_PRODUCT else -np.inf, LEFT + RIGHT + ABOVE - x_edge - y_edge
    for start in range(0, len(z), PACKED_CELLS):  # in pieces, since touching fresh memory is slow
        if cancelled[0]:
            return
        for cell in range(
            np.uint64(start), np.uint64(start + PACKED_CELLS if start + PACKED_CELLS < len(z) else len(z))
        ):
            z[cell] = nothing
    into_pivot = mode == SUM_PRODUCT and 2 * len(z) < len(x)
    if into_pivot:
        x, x_edge, z, z_edge = z, z_edge, x, x_edge

    # From here on x is the pivot. Each axis joins the contiguous run, one of the two tiles, or the outer loop.
    run = pivots = shared = blocks = x_cells = y_rows = z_rows = int64(1)
    pivot_end, outer_end, first = int64(_PIVOT_AXES), int64(_OUTER_AXES), int64(0)
    while first < len(axes) and run < _LONGEST_RUN:
        size = variables[axes[first].variable].live
        if size > 1 and axes[first].edges & x_edge:
            break
        run, first = run * size, first + 1
    if run < _SHORTEST_RUN:
        run, first = int64(1), int64(0)
    y_cells = z_cells = run
    reuse = len(x) if len(x) > _SHARED_TILE else 0  # the pivot's cells for each state of the variables on all edges
    for position in range(len(axes) if reuse else 0):
        reuse //= variables[axes[position].variable].live if axes[position].edges == LEFT + RIGHT + ABOVE else 1
    for position in range(first, len(axes)):
        size, edges = int64(variables[axes[position].variable].live), axes[position].edges
        if size == 1:
            continue
        x_stride, x_cells = (x_cells, x_cells * size) if edges & x_edge else (0, x_cells)
        y_stride, y_cells = (y_cells, y_cells * size) if edges & y_edge else (0, y_cells)
        z_stride, z_cells = (z_cells, z_cells * size) if edges & z_edge else (0, z_cells)
        if not x_stride and (run * shared == 1 or run * shared * size <= _SHARED_TILE):
            _repeat(offsets, int64(_SHARED_IN_Y), shared, size, y_stride)
            _repeat(offsets, int64(_SHARED_IN_Z), shared, size, z_stride)
            shared *= size
            continue
        # A variable on all three edges would crowd out those that let a tile use its cells more than once.
        crowds = reuse >= _SHORTEST_RUN and y_stride >= _ADJACENT and z_stride >= _ADJACENT
        if x_stride and not crowds and (pivots == 1 or pivots * size <= _PIVOT_TILE):
            entry, pivot_end, pivots = pivot_end, pivot_end + 4, pivots * size
            y_rows, z_rows = y_rows * (size if y_stride else 1), z_rows * (size if z_stride else 1)
        else:
            entry, outer_end, blocks = outer_end, outer_end + 4, blocks * size
        offsets[entry], offsets[entry + 1], offsets[entry + 2], offsets[entry + 3] = size, x_stride, y_stride, z_stride

    # Packing pays if the pivot's cells, zeros apart, outnumber the rows that have to be copied.
    packing = run == 1 and shared >= _SHORTEST_RUN and (y_rows + z_rows) * shared <= PACKED_CELLS
    if packing:
        used = len(x) if into_pivot else 0
        for cell in range(len(x) - used):
            used += x[cell] != nothing
        packing = pivots * used >= len(x) * (y_rows + z_rows if into_pivot else y_rows + 2 * z_rows)
    pivots = y_rows = z_rows = int64(1)  # counted again while the tile's offsets are listed
    for entry in range(_PIVOT_AXES, pivot_end, 4):
        size, y_stride, z_stride = int64(offsets[entry]), int64(offsets[entry + 2]), int64(offsets[entry + 3])
        if packing and y_stride:
            _repeat(offsets, int64(_ROWS_OF_Y), y_rows, size, y_stride)
            y_stride, y_rows = y_rows * shared, y_rows * size
        if packing and z_stride:
            _repeat(offsets, int64(_ROWS_OF_Z), z_rows, size, z_stride)
            z_stride, z_rows = z_rows * shared, z_rows * size
        _repeat(offsets, int64(_PIVOT_IN_X), pivots, size, int64(offsets[entry + 1]))
        _repeat(offsets, int64(_PIVOT_IN_Y), pivots, size, y_stride)
        _repeat(offsets, int64(_PIVOT_IN_Z), pivots, size, z_stride)
        pivots *= size

    # Positions are unsigned, which spares each of them numba's test for a negative index.
    y_tile, z_tile = (packed, packed[y_rows * shared :]) if packing else (y, z)
    y_lists = offsets[_ROWS_OF_Y:], offsets[_SHARED_IN_Y:]
    z_lists = offsets[_ROWS_OF_Z:], offsets[_SHARED_IN_Z:]
    runs, run_length = 1 if packing else shared, np.uint64(shared if packing else run)
    for block in range(blocks):
        x_block = y_block = z_block = np.uint64(0)
        rest = np.uint32(block)
        for entry in range(_OUTER_AXES, outer_end, 4):
            state, rest = np.uint32(rest % offsets[entry]), np.uint32(rest // offsets[entry])
            x_block += state * offsets[entry + 1]
            y_block += state * offsets[entry + 2]
            z_block += state * offsets[entry + 3]
        if packing:
            _copy_tile(y, y_block, y_tile, y_lists, y_rows, shared, packing)
            _copy_tile(z, z_block, z_tile, z_lists, z_rows, shared, packing)
        y_start, z_start = (np.uint64(0), np.uint64(0)) if packing else (y_block, z_block)
        for pivot in range(pivots):
            if cancelled[0]:
                return
            x_at = x_block + offsets[_PIVOT_IN_X + pivot]
            y_at, z_at = y_start + offsets[_PIVOT_IN_Y + pivot], z_start + offsets[_PIVOT_IN_Z + pivot]
            value = x[x_at]
            if value == nothing and not into_pivot:
                continue
            if run_length == 1 and into_pivot:
                for cell in range(runs):
                    value += y[y_at + offsets[_SHARED_IN_Y + cell]] * z[z_at + offsets[_SHARED_IN_Z + cell]]
            elif run_length == 1 and mode == SUM_PRODUCT:
                for cell in range(runs):
                    z[z_at + offsets[_SHARED_IN_Z + cell]] += value * y[y_at + offsets[_SHARED_IN_Y + cell]]
            elif run_length == 1 and mode == MAX_SUM:
                for cell in range(runs):
                    term, at = value + y[y_at + offsets[_SHARED_IN_Y + cell]], z_at + offsets[_SHARED_IN_Z + cell]
                    z[at] = term if term > z[at] else z[at]
            else:
                for cell in range(runs):
                    y_run, z_run = y_at + offsets[_SHARED_IN_Y + cell], z_at + offsets[_SHARED_IN_Z + cell]
                    if into_pivot:
                        for step in range(run_length):
                            value += y_tile[y_run + step] * z_tile[z_run + step]
                    elif mode == SUM_PRODUCT:
                        for step in range(run_length):
                            z_tile[z_run + step] += value * y_tile[y_run + step]
                    elif mode == MAX_SUM:
                        for step in range(run_length):
                            term, held = value + y_tile[y_run + step], z_tile[z_run + step]
                            z_tile[z_run + step] = term if term > held else held
                    else:
                        for step in range(run_length):
                            z_tile[z_run + step] = np.logaddexp(z_tile[z_run + step], value + y_tile[y_run + step])
            if into_pivot:
                x[x_at] = value
        if packing and not into_pivot:
            _copy_tile(z, z_block, z_tile, z_lists, z_rows, shared, into_pivot)


@subroutine
def _copy_tile(
    message: np.ndarray,
    block: np.uint64,
    tile: np.ndarray,
    lists: tuple[np.ndarray, np.ndarray],
    rows: int,
    columns: int,
    inwards: bool,
) -> None:
    """Pack some cells of a message into a tile, or put them back."""
    row_offsets, column_offsets = lists
    for row in range(rows):
        in_message, in_tile = block + row_offsets[row], np.uint64(row * columns)
        for column in range(np.uint64(columns)):
            at = in_message + column_offsets[column]
            if inwards:
                tile[in_tile + column] = message[at]
            else:
                message[at] = tile[in_tile + column]
