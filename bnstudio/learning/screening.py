"""Finds the cells of each record that can affect an answer, so that records which agree on them share one."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from bnstudio import progress
from bnstudio.learning.records import Cells
from bnstudio.learning.table import BLANK
from bnstudio.model.network import Network


def constrained_nodes(net: Network) -> list[str]:
    """The members of the families whose tables have zeros. No other finding can make a record impossible."""
    limiting = (node for node in net.nodes.values() if node.kind == "deterministic" or not node.parameters.all())
    return list(dict.fromkeys(name for node in limiting for name in (*node.parents, node.name)))


def screened(net: Network, cells: Cells, targets: Sequence[str]) -> list[np.ndarray]:
    """Columns that keep only the findings which the targets reach in the moral graph, by way of blank nodes.

    The targets are independent of the rest given those (Koller and Friedman, 2009, section 4.5.1). The walk is made
    for all records at once, with a bit for each.
    """
    row_count = len(cells[targets[0]])
    blank = {name: np.packbits(cells[name] == BLANK) for name in net.nodes}
    reached = {name: blank[name] for name in targets}
    entered: dict[str, np.ndarray] = {}  # for each node's family, the records in which the walk has crossed it
    queue, queued = deque(targets), set(targets)
    while queue:
        progress.check()
        name = queue.popleft()
        queued.remove(name)
        for family in (name, *net.dag.children[name]):
            new = reached[name] & blank[name] & ~entered.get(family, np.uint8(0))
            if new.any():
                entered[family] = new | entered.get(family, np.uint8(0))
                for member in (*net.nodes[family].parents, family):
                    reached[member] = new | reached.get(member, np.uint8(0))
                    if member not in queued and member != name:
                        queued.add(member)
                        queue.append(member)
    return [np.where(np.unpackbits(bits, count=row_count), cells[name], BLANK) for name, bits in reached.items()]
