"""The engine on hard cases: underflow, odd shapes, too little memory, cancellation."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.jit import COMPILING
from tests.networks import random_evidence, random_network

BINARY = ["s0", "s1"]
NOISY = [[0.8, 0.2], [0.3, 0.7]]


def binary(name, parents=(), table=(0.5, 0.5)):
    return Node.chance(name, BINARY, parents, table)


def copying(p):
    return [[p, 1 - p], [1 - p, p]]


def chain(length):
    return Network([binary("n0"), *(binary(f"n{i}", [f"n{i - 1}"], copying(0.999)) for i in range(1, length))])


def random_binary(parents_by_node, seed=0):
    rng = np.random.default_rng(seed)
    return Network(binary(name, own, rng.dirichlet([1, 1], 2 ** len(own))) for name, own in parents_by_node.items())


def grid(side):
    cells = [(row, column) for row in range(side) for column in range(side)]
    return random_binary({f"{r},{c}": [f"{r - 1},{c}"] * (r > 0) + [f"{r},{c - 1}"] * (c > 0) for r, c in cells})


def every_pair_has_a_symptom(diseases):
    roots = [f"d{i}" for i in range(diseases)]
    return random_binary(dict.fromkeys(roots, ()) | {a + b: [a, b] for a in roots for b in roots if a < b})


@pytest.mark.parametrize(("p", "belief", "log_evidence"), [(0.6, 9 / 13, -1427.036313), (0.9, 81 / 82, -2406.429261)])
def test_two_thousand_observed_children(p, belief, log_evidence):
    engine = bn.Engine(Network([binary("class"), *(binary(f"c{i}", ["class"], copying(p)) for i in range(2000))]))
    evidence = {f"c{i}": BINARY[i <= 1000] for i in range(2000)}
    beliefs = engine.beliefs(evidence)
    assert beliefs["class"]["s1"] == pytest.approx(belief, abs=1e-9)
    assert beliefs.log_evidence == pytest.approx(log_evidence, abs=1e-6)
    assert engine.mpe(evidence).assignment == {"class": "s1"}
    batch = engine.batch([[-1] * 2001, [-1] + [1] * 1001 + [0] * 999], targets=["class"], families=["class"])
    assert batch.beliefs["class"][:, 1] == pytest.approx([0.5, belief])
    assert batch.counts["class"][0, 1] == pytest.approx(0.5 + belief)


def test_long_chains():
    assert bn.Engine(chain(3000)).beliefs({"n2999": "s1"})["n0"]["s1"] == pytest.approx(0.501234421, abs=1e-9)
    best = bn.Engine(chain(40)).mpe({"n39": "s1"})
    assert set(best.assignment.values()) == {"s1"}
    assert best.probability == pytest.approx(0.961732, abs=1e-6)


@pytest.mark.parametrize("weights", [(1, 4), (0.2, 0.8), (4e307, 1.6e308), (1e-310, 4e-310)])
def test_only_the_ratio_of_likelihoods_counts(weights):
    engine = bn.Engine(Network([binary("A", [], [0.3, 0.7]), binary("B", ["A"], NOISY)]))
    beliefs = engine.beliefs({"B": dict(zip(BINARY, weights, strict=True))})
    assert beliefs["A"]["s1"] == pytest.approx(0.818868, abs=1e-6)
    assert beliefs.log_evidence == pytest.approx(math.log(weights[0]) + math.log(2.65))


def test_odd_shapes():
    lone = [Node.chance(f"p{i}", ["only"]) for i in range(70)]
    net = Network([*lone, binary("X", [node.name for node in lone], [0.3, 0.7])])
    assert bn.Engine(net).beliefs({"p3": "only"}).array("X") == pytest.approx([0.3, 0.7])
    empty = bn.Engine(Network())
    assert (len(empty.beliefs()), empty.log_evidence(), empty.mpe().probability, empty.gradient()) == (0, 0, 1, {})
    many = [f"s{i}" for i in range(10_000)]
    wide = Network([binary("A"), Node.chance("B", many, ["A"]), binary("C", ["B"], [[0.25, 0.75]] * 10_000)])
    assert bn.Engine(wide).beliefs({"C": "s1"}).array("B") == pytest.approx(np.full(10_000, 1e-4))


def test_noisy_or_with_forty_parents():
    causes = [Node.chance(f"c{i}", ["yes", "no"], table=[0.1, 0.9]) for i in range(40)]
    effect = Node.noisy_max("E", ["yes", "no"], [cause.name for cause in causes], [0.5] * 39 + [0.8], leak=0.01)
    engine, quiet = bn.Engine(Network([*causes, effect])), 0.99 * 0.95**39
    beliefs = engine.beliefs({"E": "yes"})
    assert math.exp(beliefs.log_evidence) == pytest.approx(1 - quiet * 0.92)
    assert beliefs["c39"]["yes"] == pytest.approx(0.1 * (1 - quiet * 0.2) / (1 - quiet * 0.92))
    best = engine.mpe({"E": "yes"})
    assert [name for name, state in best.assignment.items() if state == "yes"] == ["c39"]
    assert best.log_joint == pytest.approx(math.log(0.9**39 * 0.1 * (1 - 0.99 * 0.2)))


@pytest.mark.parametrize("diseases", [28, 45], ids=["too slow", "too large"])
def test_pruning_makes_a_diagnostic_network_affordable(diseases):
    net = every_pair_has_a_symptom(diseases)
    engine = bn.Engine(net)
    evidence = {"d1d2": "s1", "d2d3": {"s0": 1, "s1": 3}, "d3d4": bn.do("s0"), "d5": "s1"}
    beliefs = engine.beliefs(evidence)
    assert engine._prunes
    assert list(beliefs) == list(net.nodes)
    for name in ["d1", "d5", "d7", "d1d3", "d3d4", "d5d9"]:
        assert beliefs.array(name) == pytest.approx(bn.query(net, [name], evidence).table)
    assert engine.log_evidence(evidence) == pytest.approx(beliefs.log_evidence)
    row = [1 if name == "d1d2" else -1 for name in net.nodes]
    assert engine.batch([row], targets=["d1"]).beliefs["d1"][0] == pytest.approx(
        bn.query(net, "d1", {"d1d2": "s1"}).table
    )


def test_past_the_memory_limit_the_rest_is_still_exact(monkeypatch):
    net, evidence = grid(9), {"1,2": "s0"}
    expected = bn.Engine(net).beliefs(evidence)
    monkeypatch.setenv("BNSTUDIO_MEMORY_GB", "0.00003")
    engine = bn.Engine(net)
    with pytest.raises(bn.TooLarge, match="these nodes together") as refusal:
        engine.beliefs(evidence)
    assert refusal.value.needed > refusal.value.limit
    assert {*refusal.value.nodes} < net.nodes.keys()
    beliefs, too_large = engine.affordable_beliefs(evidence)
    assert too_large.nodes
    assert {"0,8", "8,0", "3,3"} <= set(beliefs)
    assert "8,8" not in beliefs
    assert beliefs.log_evidence == pytest.approx(expected.log_evidence)
    for name in beliefs:
        assert beliefs.array(name) == pytest.approx(expected.array(name))
    assert engine.beliefs(evidence, ["3,3"]).array("3,3") == pytest.approx(expected.array("3,3"))


def test_pruning_does_not_hide_impossible_findings():
    net = every_pair_has_a_symptom(40).with_nodes(binary("A"), binary("B", ["A"], copying(1)))
    with pytest.raises(bn.ImpossibleEvidence):
        bn.Engine(net).beliefs({"A": "s0", "B": "s1"}, ["d0"])


def test_long_work_reports_and_can_be_cancelled_and_resumed():
    net, evidence, fractions = grid(17), {"16,16": "s1"}, []
    engine, expected = bn.Engine(net), bn.Engine(net).beliefs(evidence)

    def cancel(what, fraction):
        fractions.append(fraction)
        monitor.cancel()

    with bn.Monitor(cancel) as monitor, pytest.raises(bn.Cancelled):
        engine.beliefs(evidence)
    assert 0 < fractions[0] < 1
    assert np.array_equal(engine.beliefs(evidence).flat, expected.flat)


@pytest.mark.parametrize("seed", range(3))
def test_large_messages_agree_with_elimination(seed):
    net = random_network(seed, size=45, zeros=0.1, deterministic=0.05, noisy=0, max_parents=5)
    engine, evidence = bn.Engine(net), random_evidence(net, seed, 4, ["likelihood"])
    name, weights = next((name, weights) for name, weights in evidence.items() if len(weights) > 1)
    for given in (evidence, evidence | {name: weights | {"s0": 1e-200}}):  # the second needs logarithms
        beliefs = engine.beliefs(given)
        for target in list(net.nodes)[::9]:
            assert beliefs.array(target) == pytest.approx(bn.query(net, [target], given).table)
    assert engine.mpe(evidence).log_joint == pytest.approx(bn.map_query(net, None, evidence).log_joint)


def test_compiling_is_announced_once_and_needs_no_writable_install(tmp_path):
    (tmp_path / "loops.py").write_text("from bnstudio.jit import kernel\n@kernel\ndef twice(x):\n    return 2 * x\n")
    script = """
import gc, os, bnstudio as bn
os.access = lambda *_: False
import loops
with bn.Monitor(lambda what, _: print(what)):
    print(loops.twice(21), gc.isenabled())
"""
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home"), "NUMBA_CACHE_DIR": ""}
    runs = [
        subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | home, capture_output=True, text=True
        )
        for _ in range(2)
    ]
    assert [run.stdout for run in runs] == [f"{COMPILING}\n42 True\n", "42 True\n"]
    assert not list(tmp_path.glob("__pycache__/**/*.nbi"))


def test_a_node_apart_from_unaffordable_findings_still_gets_its_belief(monkeypatch):
    monkeypatch.setenv("BNSTUDIO_MEMORY_GB", "0.000004")
    engine = bn.Engine(grid(10).with_nodes(binary("apart", [], [0.3, 0.7])))
    beliefs, too_large = engine.affordable_beliefs({"9,9": "s0"})
    assert too_large
    assert "5,5" not in beliefs
    assert beliefs["apart"]["s1"] == engine.beliefs({"9,9": "s0"}, ["apart"])["apart"]["s1"] == pytest.approx(0.7)


def test_families_and_derivatives_need_no_whole_tree():
    net, evidence = every_pair_has_a_symptom(45), {"d1d2": "s1", "d2d3": {"s0": 1, "s1": 3}}
    engine = bn.Engine(net)
    family = engine.family_beliefs(evidence)["d1d3"]
    assert family.ravel() == pytest.approx(bn.query(net, ["d1", "d3", "d1d3"], evidence).table.ravel())
    assert engine.gradient(evidence, ["d1d3"])["d1d3"] * net.nodes["d1d3"].rows == pytest.approx(family)
    part = Network(net.nodes[name] for name in ["d1", "d2", "d3", *evidence])
    whole, small = (bn.sensitivity(model, "d1", "s0", evidence) for model in (engine, part))
    assert whole.derivatives("d2d3") == pytest.approx(small.derivatives("d2d3"))


def test_dear_parts_are_rationed_once_a_node_is_out_of_reach(monkeypatch):
    net = grid(9)
    expected = bn.Engine(net).beliefs()
    monkeypatch.setenv("BNSTUDIO_MEMORY_GB", "0.00005")
    unrationed, _ = bn.Engine(net).affordable_beliefs()
    monkeypatch.setattr("bnstudio.inference.junction.pruning._ALLOWANCE", 0)
    monkeypatch.setattr("bnstudio.inference.junction.tree._PLANNING_COST", 160)
    engine = bn.Engine(net)
    beliefs, too_large = engine.affordable_beliefs()
    assert too_large
    assert {"0,8", "8,0"} <= set(beliefs) < set(unrationed)
    left_out = min(set(unrationed) - set(beliefs))
    assert engine.beliefs(None, [left_out]).array(left_out) == pytest.approx(expected.array(left_out))
