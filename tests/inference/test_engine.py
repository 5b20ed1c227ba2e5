"""The engine against brute force, closed forms and the reference answers."""

import dataclasses
import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.inference.factors import is_chained
from bnstudio.model.distributions import NoisyMax, Table
from tests import brute_force
from tests.networks import random_evidence, random_network, restaurant


def check_against_enumeration(engine, evidence):
    net = engine.net
    joint = brute_force.joint(net, evidence)
    if not joint.any():
        assert engine.log_evidence(evidence) == -math.inf
        for ask in (engine.beliefs, engine.mpe, engine.family_beliefs, engine.gradient):
            with pytest.raises(bn.ImpossibleEvidence):
                ask(evidence)
        return
    beliefs = engine.beliefs(evidence)
    assert beliefs.log_evidence == pytest.approx(math.log(joint.sum()), abs=1e-12)
    for axis, name in enumerate(net.nodes):
        expected = np.einsum(joint, range(joint.ndim), [axis]) / joint.sum()
        np.testing.assert_allclose(beliefs.array(name), expected, rtol=1e-10)  # so a zero must be exact
        if np.count_nonzero(expected) == 1:
            assert beliefs.array(name).max() == 1
    best = engine.mpe(evidence)
    assert best.log_joint == pytest.approx(math.log(joint.max()), abs=1e-10)
    cell = [
        n.index(best.assignment[m]) if m in best.assignment else beliefs.array(m).argmax() for m, n in net.nodes.items()
    ]
    assert joint[tuple(cell)] == pytest.approx(joint.max())


def with_numbers(net, name, numbers):
    node = net.nodes[name]
    noisy = isinstance(node.distribution, NoisyMax)
    return net.with_nodes(
        dataclasses.replace(node, distribution=node.distribution.with_parameters(numbers) if noisy else Table(numbers))
    )


@pytest.mark.parametrize("seed", range(40))
def test_one_engine_follows_changing_findings_and_tables(seed):
    rng = np.random.default_rng(seed)
    engine, evidence = bn.Engine(random_network(seed, size=9)), {}
    for step in range(10):
        evidence = {name: finding for name, finding in evidence.items() if rng.random() < 0.7}
        evidence |= random_evidence(engine.net, 100 * seed + step, 1)
        engine.beliefs(None, rng.choice(list(engine.net.nodes), 2)) if step % 4 == 1 else engine.log_evidence(evidence)
        if step % 3 == 2:
            node = engine.net.nodes[f"n{rng.integers(9)}"]
            rows = Table(rng.dirichlet(np.ones(len(node.states)), node.row_count))
            before, engine = engine, engine.updated(engine.net.with_nodes(dataclasses.replace(node, distribution=rows)))
            check_against_enumeration(before, evidence)
        check_against_enumeration(engine, evidence)


@pytest.mark.parametrize("seed", range(4))
def test_wide_tables_agree_with_enumeration(seed):
    net = random_network(seed, size=14, zeros=0.05, deterministic=0.05, noisy=0, max_parents=8)
    engine = bn.Engine(net)
    for count in (0, 2):
        check_against_enumeration(engine, random_evidence(net, seed, count))


def test_restaurant():
    engine = bn.Engine(restaurant())
    assert engine.beliefs().log_evidence == 0
    assert engine.beliefs()["N"] == pytest.approx({"low": 0.4452, "high": 0.5548})
    assert dict(engine.beliefs({"L": "good"}, ["N"])) == {"N": pytest.approx({"low": 0.312, "high": 0.688})}
    assert engine.mpe().probability == pytest.approx(0.108)


def test_an_edit_of_numbers_keeps_the_tree_and_others_do_not():
    net = restaurant()
    engine = bn.Engine(with_numbers(net, "L", np.array([[1.0, 0.0]])))
    assert engine.beliefs()["L"]["good"] == 0
    edited = engine.updated(net)
    assert edited._whole is engine._whole
    assert edited.beliefs({"L": "good"})["N"]["low"] == pytest.approx(0.312)
    wider = net.with_nodes(bn.Node.chance("N", ["low", "mid", "high"], ["L", "C"]))
    assert edited.updated(wider).beliefs()["N"]["mid"] == pytest.approx(1 / 3)
    with pytest.raises(bn.UnfinishedModel, match=r"'L'.*row 1"):
        engine.updated(with_numbers(net, "L", np.array([[0.3, 0.4]])))


@pytest.mark.parametrize("tiny", [False, True], ids=["plain", "logarithms"])
@pytest.mark.parametrize("seed", range(20))
def test_families_and_gradient(seed, tiny):
    net = random_network(seed, noisy=0.3, max_parents=5)
    evidence = random_evidence(net, seed)
    if tiny:
        node = max(net.nodes.values(), key=lambda node: len(node.states))
        evidence[node.name] = dict.fromkeys(node.states, 1.0) | {node.states[0]: 1e-200}
    total = brute_force.joint(net, evidence).sum()
    if total < 1e-100:
        return
    engine = bn.Engine(net)
    families, gradient = engine.family_beliefs(evidence), engine.gradient(evidence)
    for name, node in net.nodes.items():
        if not is_chained(node):
            expected = brute_force.posterior(net, [*node.parents, name], evidence)
            np.testing.assert_allclose(families[name], expected.reshape(node.rows.shape), atol=1e-12)
        numbers = node.distribution.parameters if node.kind == "noisy-max" else node.rows
        cell = tuple(np.random.default_rng(seed).integers(numbers.shape))
        raised = numbers.copy()
        raised[cell] += 1  # P(e) is linear in each entry
        slope = brute_force.joint(with_numbers(net, name, raised), evidence).sum() / total - 1
        assert gradient[name][cell] == pytest.approx(slope, abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_a_batch_is_its_rows_one_by_one(seed):
    net, rng = random_network(seed, noisy=0), np.random.default_rng(seed)
    codes = np.column_stack([rng.integers(len(node.states), size=25) for node in net.nodes.values()])
    codes[rng.random(codes.shape) < 0.6] = -1
    weights, node = rng.random(25), net.nodes["n6"]
    batch = bn.Engine(net).batch(codes, weights, targets=["n2"], families=net.nodes)
    counts = np.zeros(node.table.shape)
    for row, states in enumerate(codes):
        evidence = {n.name: n.states[s] for n, s in zip(net.nodes.values(), states, strict=True) if s >= 0}
        total = brute_force.joint(net, evidence).sum()
        assert math.exp(batch.log_evidence[row]) == pytest.approx(total)
        assert batch.beliefs["n2"][row] == pytest.approx(brute_force.marginal(net, ["n2"], evidence) / (total or 1))
        counts += weights[row] * brute_force.marginal(net, [*node.parents, "n6"], evidence) / (total or 1)
    np.testing.assert_allclose(batch.counts["n6"], counts.reshape(node.rows.shape), atol=1e-12)


@pytest.mark.parametrize(
    ("codes", "message"),
    [([[0, 3, 0, 0]], "'Q' has no state number 3"), ([[0, 0]], "4 columns"), ([[0.5] * 4], "whole")],
)
def test_a_batch_refuses_bad_rows(codes, message):
    with pytest.raises(bn.DataError, match=message):
        bn.Engine(restaurant()).batch(codes)


def test_two_threads_share_an_engine():
    net = random_network(3, size=60, zeros=0, deterministic=0)
    engine, cases = bn.Engine(net), [random_evidence(net, seed, 4) for seed in range(200)]
    alone = [engine.beliefs(case).flat for case in cases]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda case: engine.beliefs(case).flat, reversed(cases)))
    assert np.array_equal(alone, together[::-1])  # to the last bit, whatever was asked before


def test_the_standard_networks(corpus):
    for name, expected in json.loads((corpus / "networks/expected.json").read_text()).items():
        engine = bn.Engine(bn.load(corpus / f"networks/{name}.bif.gz"))
        beliefs = engine.beliefs(expected["evidence"])
        assert beliefs.log_evidence == pytest.approx(expected["log_evidence"], abs=1e-6), name
        for node, posterior in expected["posteriors"].items():
            assert beliefs[node] == pytest.approx(posterior, abs=1e-9), name
        best = engine.mpe(expected["evidence"])
        # The reference's assignment for diabetes is not the best: the last line shows that a likelier one exists.
        reference = -101.383286174 if name == "diabetes" else expected["mpe_log_joint"]
        assert best.log_joint == pytest.approx(reference, abs=1e-6), name
        assert engine.log_evidence(expected["evidence"] | best.assignment) == pytest.approx(best.log_joint), name
