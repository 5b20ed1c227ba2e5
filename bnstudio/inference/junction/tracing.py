"""The traceback after max-sum: from the root down, each joint settles the variables that it maximised away."""

import numpy as np

from bnstudio.inference.junction.records import ABOVE, LEFT, RIGHT, Arrays
from bnstudio.inference.traceback import TIE
from bnstudio.jit import kernel

# One wheel of an odometer that runs through the states of those variables.
_WHEEL = np.dtype([(field, np.int64) for field in ("variable", "size", "state", "left_stride", "right_stride")])


def best_states(arrays: Arrays) -> list[int]:
    """Each variable's state in a most probable assignment. Of equal cells, the first one met wins."""
    states = np.zeros(len(arrays.variables), np.int64)
    _trace_back(arrays, states, np.empty(len(arrays.variables), _WHEEL))
    return states.tolist()


@kernel
def _trace_back(arrays: Arrays, states: np.ndarray, wheels: np.ndarray) -> None:
    vertices, messages = arrays.vertices, arrays.messages
    for joint in arrays.joints:
        vertex = vertices[joint]
        left_at, right_at = vertices[vertex.left].up, vertices[vertex.right].up
        left_cells, right_cells, combinations, wheel_count = 1, 1, 1, 0
        for position in range(vertex.first_axis, vertex.end_axis):
            variable, edges = arrays.axes[position].variable, arrays.axes[position].edges
            size = arrays.variables[variable].live
            left_stride, left_cells = (left_cells, left_cells * size) if edges & LEFT else (0, left_cells)
            right_stride, right_cells = (right_cells, right_cells * size) if edges & RIGHT else (0, right_cells)
            if edges & ABOVE:  # settled already
                left_at += left_stride * states[variable]
                right_at += right_stride * states[variable]
            else:
                wheel = wheels[wheel_count]
                wheel.variable, wheel.size, wheel.state = variable, size, 0
                wheel.left_stride, wheel.right_stride = left_stride, right_stride
                wheel_count, combinations = wheel_count + 1, combinations * size
        best = -np.inf
        for _ in range(combinations):
            if messages[left_at] + messages[right_at] > best + TIE:
                best = messages[left_at] + messages[right_at]
                for position in range(wheel_count):
                    states[wheels[position].variable] = wheels[position].state
            for position in range(wheel_count):
                wheel = wheels[position]
                turn = 1 if wheel.state + 1 < wheel.size else -wheel.state
                wheel.state += turn
                left_at, right_at = left_at + turn * wheel.left_stride, right_at + turn * wheel.right_stride
                if turn > 0:
                    break
    for variable in range(len(states)):  # so far they were counted among the live states alone
        states[variable] = arrays.live_states[vertices[variable].table + states[variable]]
