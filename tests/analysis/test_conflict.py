import dataclasses
import math

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.model.distributions import Table
from bnstudio.model.findings import Do
from tests import brute_force
from tests.analysis.situations import situations
from tests.networks import random_evidence, random_network


def possible(net, evidence, tables):
    """With every zero filled in, except in the given tables."""
    filled = [
        dataclasses.replace(node, distribution=Table(np.ones(node.rows.shape)))
        for name, node in net.nodes.items()
        if name not in tables
    ]
    return brute_force.joint(net.with_nodes(*filled), evidence).any()


def test_conflicts_are_minimal_in_findings_and_in_tables():
    explained = 0
    for seed in range(130):
        net = random_network(seed, zeros=0.4, deterministic=0.3)
        evidence = random_evidence(net, seed, 5)
        conflict = bn.explain_conflict(net, evidence)
        assert (conflict is None) == brute_force.joint(net, evidence).any()
        if conflict is None:
            continue
        findings, tables = conflict.findings, set(conflict.tables)
        uncut = {name for name in net.nodes if not isinstance(evidence.get(name), Do)}
        assert tables <= uncut
        assert not possible(net, findings, tables)
        for name in findings:
            fewer = {n: f for n, f in findings.items() if n != name}
            assert possible(net, fewer, uncut if name in uncut else tables)
        for name in tables:
            assert possible(net, findings, tables - {name})
        explained += 1
    assert explained > 40


def test_a_conflict_in_words():
    net = bn.Network(
        [
            bn.Node.chance("A", ["on", "off"], table=[0.5, 0.5]),
            bn.Node.deterministic("B", ["on", "off"], ["A"], ["on", "off"]),
            bn.Node.chance("Q", ["on", "off"], ["A"], [[1, 0], [0.5, 0.5]]),
        ]
    )
    conflict = bn.explain_conflict(net, {"Q": "on", "A": bn.do("on"), "B": "off"})
    assert conflict.sentence == "do(A = on) and B = off are impossible together, because of zeros in the table of B."


def test_the_conflict_measure_by_its_definition():
    for net, _, evidence in situations(60):
        acts = {name: finding for name, finding in evidence.items() if isinstance(finding, Do)}
        alone = [brute_force.joint(net, acts | {n: f}).sum() for n, f in evidence.items() if n not in acts]
        expected = math.log(math.prod(alone) / brute_force.joint(net, evidence).sum())
        measure = bn.conflict_measure(net, evidence)
        assert measure.value == pytest.approx(expected, abs=1e-9)
        assert measure.at_odds == (expected > 1e-9)
