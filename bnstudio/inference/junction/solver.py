"""Questions put to one junction tree, in terms of node names. Any thread may ask; they take turns."""

import math
import threading
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from bnstudio import limits
from bnstudio.inference.junction.records import LOG_SUM, MAX_SUM, SUM_PRODUCT
from bnstudio.inference.junction.tracing import best_states
from bnstudio.inference.junction.tree import Tree
from bnstudio.inference.junction.workspace import Readout, Workspace
from bnstudio.model.evidence import Resolved
from bnstudio.model.node import Node

Nodes = Mapping[str, Node]
_ONE_ROW = np.ones(1)


class Answers(NamedTuple):
    log_evidence: np.ndarray  # for each row
    beliefs: np.ndarray  # a row for each row; zeros where the findings are impossible
    families: np.ndarray  # summed over the rows


class Solver:
    """Serves every network with the tree's scopes, so each question brings its own `nodes`."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._lock = threading.Lock()
        self._workspaces: dict[int, Workspace] = {}
        self._blank = np.full((1, len(tree.factors.index)), -1, np.int32)
        self._last_readout: tuple[object, Readout] | None = None
        self.nothing = self.readout(())
        self.everything = self.readout(tree.factors.index)

    def readout(self, targets: Iterable[str], families: Iterable[str] = (), derivative: bool = False) -> Readout:
        """Ask for the beliefs of `targets`, and for the posteriors or derivatives of the factors of `families`."""
        wanted, last = (tuple(targets), tuple(families), derivative), self._last_readout
        if last is None or last[0] != wanted:
            last = self._last_readout = wanted, self._new_readout(*wanted)
        return last[1]

    def _new_readout(self, targets: Iterable[str], families: Iterable[str], derivative: bool) -> Readout:
        factors, starts = self.tree.factors, self.tree.table_starts
        places, spans, family_spans = [-1] * self.tree.leaf_count, {}, {}
        belief_cells = family_cells = 0
        for name in targets:
            variable = factors.index[name]
            places[variable] = belief_cells
            spans[name] = slice(belief_cells, belief_cells := belief_cells + factors.sizes[variable])
        for name in families:
            first, start = self.tree.first_leaves[name], family_cells
            for leaf in range(first, first + len(factors.scopes[name])):
                places[leaf] = family_cells
                family_cells += starts[leaf + 1] - starts[leaf]
            family_spans[name] = slice(start, family_cells)
        return Readout(np.array(places, np.int64), spans, family_spans, belief_cells, family_cells, derivative)

    def answer(self, nodes: Nodes, findings: Resolved, readout: Readout) -> Answers:
        """For one set of findings."""
        return self.answer_rows(nodes, findings, readout, self._codes(findings), _ONE_ROW)

    def answer_rows(
        self, nodes: Nodes, findings: Resolved, readout: Readout, codes: np.ndarray, weights: np.ndarray
    ) -> Answers:
        """For rows of observed states, which share the likelihoods and interventions of `findings`."""
        beliefs, families = np.zeros((len(codes), readout.belief_cells)), np.zeros(readout.family_cells)
        with self._lock:
            log_evidence = self._loaded(SUM_PRODUCT, nodes, findings).propagate(
                codes, weights, readout, beliefs, families
            )
            if math.isnan(log_evidence[0] if len(codes) == 1 else log_evidence.sum()):
                # Logarithms are many times slower, so they are kept for the rows that need them.
                rows = np.flatnonzero(np.isnan(log_evidence))
                redone, logs = beliefs[rows], self._loaded(LOG_SUM, nodes, findings)
                log_evidence[rows] = logs.propagate(codes[rows], weights[rows], readout, redone, families)
                beliefs[rows] = redone
        return Answers(log_evidence, beliefs, families)

    def most_probable(self, nodes: Nodes, findings: Resolved) -> tuple[list[int], float]:
        """Each variable's state in a most probable assignment, and ln P(assignment, e)."""
        with self._lock:
            workspace = self._loaded(MAX_SUM, nodes, findings)
            (log_joint,) = workspace.propagate(
                self._codes(findings), _ONE_ROW, self.nothing, np.empty((1, 0)), np.empty(0)
            )
            return best_states(workspace.arrays), float(log_joint)

    def _codes(self, findings: Resolved) -> np.ndarray:
        codes, index = self._blank.copy(), self.tree.factors.index
        row = codes[0]
        for name, state in findings.observed.items():
            row[index[name]] = state
        return codes

    def _loaded(self, mode: int, nodes: Nodes, findings: Resolved) -> Workspace:
        """Each mode keeps its own messages, for as long as they all fit in memory."""
        if mode not in self._workspaces:
            if (len(self._workspaces) + 1) * self.tree.workspace_bytes > limits.memory_limit():
                self._workspaces.clear()
            self._workspaces[mode] = Workspace(self.tree, mode)
        workspace = self._workspaces[mode]
        workspace.load(nodes, findings)
        return workspace
