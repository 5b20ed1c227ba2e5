"""The numbers of one junction tree: its tables, and the messages that are kept from one question to the next."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bnstudio import progress
from bnstudio.inference.factors import node_arrays
from bnstudio.inference.junction.contraction import OFFSET_CELLS, PACKED_CELLS
from bnstudio.inference.junction.propagation import propagate
from bnstudio.inference.junction.records import EDGE, SUM_PRODUCT, VARIABLE, Arrays
from bnstudio.inference.junction.tree import Tree
from bnstudio.model.evidence import Resolved
from bnstudio.model.node import Node


class Readout(NamedTuple):
    """What a propagation is to return, and where each node's numbers will lie."""

    places: np.ndarray  # of each leaf, or -1
    spans: dict[str, slice]
    family_spans: dict[str, slice]
    belief_cells: int
    family_cells: int
    derivative: bool


class Workspace:
    """Not thread-safe. A cancelled propagation leaves it valid: what was not finished is still marked stale."""

    def __init__(self, tree: Tree, mode: int) -> None:
        self.tree, self.mode = tree, mode
        sizes, starts = tree.factors.sizes or [1], tree.table_starts
        variables = np.zeros(len(sizes), VARIABLE)
        variables["size"] = sizes
        edges = np.zeros(len(tree.vertices), EDGE)
        edges["up_stale"] = edges["down_stale"] = True
        self._stale = edges["up_stale"]
        self.arrays = Arrays(
            tree.vertices,
            tree.axes,
            tree.joints,
            variables,
            np.empty(starts[len(sizes)], np.int32),
            edges,
            np.ones(starts[-1]),
            np.empty(tree.message_cells),
            np.zeros(OFFSET_CELLS, np.uint32),
            np.empty(PACKED_CELLS),
            np.empty(starts[-1], np.uint32),
        )
        self.arrays.messages[tree.message_cells // 2 + tree.vertices["up"][-1]] = mode == SUM_PRODUCT  # above the root
        self._nodes: Mapping[str, Node] = {}
        self._likelihoods: Mapping[str, np.ndarray] = {}
        self._interventions: Mapping[str, int] = {}

    def load(self, nodes: Mapping[str, Node], findings: Resolved) -> None:
        """Write the tables and likelihoods that differ from those of the last question."""
        if nodes is not self._nodes or findings.interventions != self._interventions:
            self._load_tables(nodes, findings.interventions)
        if findings.likelihoods or self._likelihoods:
            self._load_likelihoods(findings.likelihoods)

    def _load_tables(self, nodes: Mapping[str, Node], interventions: Mapping[str, int]) -> None:
        tree, old_nodes, old_interventions = self.tree, self._nodes, self._interventions
        changed = [name for name in tree.first_leaves if nodes[name] is not old_nodes.get(name)]
        changed += (name for name, _ in interventions.items() ^ old_interventions.items())
        self._nodes = {}  # in case this is cancelled half way
        for count, name in enumerate(changed, 1):
            if not count % 1024:
                progress.check()
            node = nodes[name]
            for leaf, table in enumerate(node_arrays(node), tree.first_leaves[name]):
                if name in interventions and len(node.states) > 1:
                    table = np.zeros(table.shape)
                    table[..., interventions[name]] = 1  # whatever the parents do
                self._write(leaf, table.ravel())
        self._nodes, self._interventions = nodes, interventions

    def _load_likelihoods(self, likelihoods: Mapping[str, np.ndarray]) -> None:
        index, old = self.tree.factors.index, self._likelihoods
        for name in old.keys() - likelihoods.keys():
            self._write(index[name], 1.0)
        for name, weights in likelihoods.items():
            if name not in old or weights.tobytes() != old[name].tobytes():
                self._write(index[name], weights)
        self._likelihoods = likelihoods

    def _write(self, leaf: int, numbers: np.ndarray | float) -> None:
        starts = self.tree.table_starts
        self.arrays.tables[starts[leaf] : starts[leaf + 1]] = numbers
        self._stale[leaf] = True

    def propagate(
        self,
        codes: np.ndarray,
        row_weights: np.ndarray,
        readout: Readout,
        beliefs: np.ndarray,
        families: np.ndarray,
    ) -> np.ndarray:
        """Run the kernel of that name to the end. Returns each row's ln P(e)."""
        log_evidence, cancelled, row = np.empty(len(codes)), progress.current().flag, 0
        while True:
            row = propagate(
                self.arrays,
                self.mode,
                codes,
                row_weights,
                row,
                readout.places,
                readout.derivative,
                log_evidence,
                beliefs,
                families,
                cancelled,
            )
            if row == len(codes):
                return log_evidence
            progress.report("Propagating the findings", (row + self._share_done()) / len(codes))

    def _share_done(self) -> float:
        edges = self.arrays.edges
        cells = np.diff(self.tree.vertices["up"], append=self.tree.message_cells // 2)
        up_left = cells[edges["up_stale"]].sum()
        down_left = cells.sum() if up_left else cells[edges["down_stale"] & edges["wanted"]].sum()
        return 1 - float(up_left + down_left) / self.tree.message_cells
