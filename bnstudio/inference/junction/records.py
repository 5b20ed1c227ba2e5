"""The flat arrays that the kernels work on.

The tree is binary (Shenoy, "Binary join trees for computing marginals in the Shenoy-Shafer architecture", 1997). Its
leaves are the factors, and each joint multiplies two vertices and sums out what the rest of the tree does not mention.
Every vertex has an edge towards the root, which carries one message up and one down. Vertex v, for each variable v, is
the leaf of that variable's likelihood weights. The leaves of the tables come next, then the joints; the root is last.
"""

from typing import NamedTuple

import numpy as np

VERTEX = np.dtype(
    [
        ("left", np.int64),
        ("right", np.int64),
        ("parent", np.int64),
        ("first_axis", np.int32),
        ("end_axis", np.int32),
        ("table", np.int64),  # where a leaf's numbers start in `tables`
        ("up", np.int64),  # where the two messages start in `messages`
        ("down", np.int64),
    ],
    align=True,
)
# A vertex's variables, from the fastest-running to the slowest. The order is the same throughout the tree.
AXIS = np.dtype(
    [
        ("variable", np.int32),
        ("stride", np.int32),  # at a leaf: in its table
        ("edges", np.int32),  # at a joint: which of the three edges carry it
    ],
    align=True,
)
LEFT, RIGHT, ABOVE = 1, 2, 4

VARIABLE = np.dtype(
    [
        ("size", np.int32),
        ("code", np.int32),  # the observed state, or -1
        ("live", np.int32),  # how many states the findings leave; messages have cells for those alone
        ("changed", np.bool_),  # the live states differ from those that the leaves were loaded with
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("cells", np.int64),  # of each message, at present
        ("log_scale", np.float64),  # what has been divided out of the upward message
        ("up_stale", np.bool_),
        ("down_stale", np.bool_),
        ("blocked", np.bool_),  # the downward message is the single number 1
        ("wanted", np.bool_),
    ],
    align=True,
)

# What the messages hold, and how they combine.
SUM_PRODUCT, LOG_SUM, MAX_SUM = 0, 1, 2


class Arrays(NamedTuple):
    vertices: np.ndarray
    axes: np.ndarray
    joints: np.ndarray  # depth first from the root
    variables: np.ndarray
    live_states: np.ndarray  # each variable's, from the position that its weights have in `tables`
    edges: np.ndarray
    tables: np.ndarray
    messages: np.ndarray
    offsets: np.ndarray  # scratch for the contraction
    packed: np.ndarray
    table_cells: np.ndarray  # scratch for the leaves
