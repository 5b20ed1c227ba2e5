import dataclasses

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.model.distributions import Flag, NoisyMax, Table
from tests import brute_force
from tests.analysis.situations import situations
from tests.networks import restaurant


def numbers(node):
    return node.distribution.parameters if node.kind == "noisy-max" else node.rows


def varied(net, name, row, column, value):
    """The network with one entry changed, and the rest of its row in proportion."""
    node = net.nodes[name]
    rows = numbers(node).copy()
    rest = np.arange(rows.shape[1]) != column
    shares = rows[row] * rest if rows[row, rest].any() else rest
    rows[row] = (1 - value) * shares / shares.sum() + value * ~rest
    old = node.distribution
    new = old.with_parameters(rows) if isinstance(old, NoisyMax) else Table(rows)
    return net.with_nodes(dataclasses.replace(node, distribution=new))


def assert_matches_finite_differences(net, target, evidence, result, rng):
    def belief(*change):
        return brute_force.posterior(varied(net, *change), [target], evidence)[0]

    for name, node in net.nodes.items():
        if len(node.states) > 1:
            for row, column in rng.integers(numbers(node).shape, size=(3, 2)):
                value = numbers(node)[row, column]
                # Enumeration is a polynomial, so it is happy to step a little past 0 or 1.
                slope = (belief(name, row, column, value + 1e-6) - belief(name, row, column, value - 1e-6)) / 2e-6
                assert result.derivatives(name)[row, column] == pytest.approx(slope, rel=1e-4, abs=1e-7)
    for entry in result.entries:
        assert entry.value == numbers(net.nodes[entry.node])[entry.row, entry.column]
        assert entry.belief_at_low == pytest.approx(belief(*entry[:3], entry.low_value), abs=1e-9)
        assert entry.belief_at_high == pytest.approx(belief(*entry[:3], entry.high_value), abs=1e-9)


def test_derivatives_and_ranges_on_random_networks():
    rng, certain = np.random.default_rng(0), 0
    for net, target, evidence in situations(70, size=6, noisy=0.25):
        result = bn.sensitivity(net, target, "s0", evidence, top=4, spread=0.3)
        assert_matches_finite_differences(net, target, evidence, result, rng)
        certain += result.probability in (0, 1) and result.flat.any()
    assert certain > 3


@pytest.mark.parametrize("seed", range(6))
def test_the_parameters_of_a_wide_noisy_max(seed):
    rng = np.random.default_rng(seed)
    states = ["s0", "s1", "s2"]
    causes = [bn.Node.chance(f"c{i}", states[:2], table=rng.dirichlet([1, 1])) for i in range(7)]
    links = [[rng.dirichlet([1, 1, 1]), [0, 0, 1]] for _ in causes]
    effect = bn.Node.noisy_max("E", states, [cause.name for cause in causes], links, [0, 0.1, 0.9])
    net = bn.Network([*causes, effect])
    target, evidence = ("c0", {"E": states[seed // 2], "c1": "s1"}) if seed % 2 else ("E", {"c2": bn.do("s0")})
    result = bn.sensitivity(net, target, "s0", evidence, top=30)
    assert result.derivatives("E").any()
    assert_matches_finite_differences(net, target, evidence, result, rng)


def test_entries_are_the_largest_swings():
    result = bn.sensitivity(restaurant(), "N", "low", {"L": "good"}, top=3)
    # P(N = low) = .44 × P(low | good, low) + .56 × P(low | good, high).
    assert [result.describe(entry) for entry in result.entries[:2]] == [
        "P(N = low | L = good, C = high)",
        "P(N = low | L = good, C = low)",
    ]
    assert [entry.derivative for entry in result.entries[:2]] == pytest.approx([0.56, 0.44])
    assert (len(result.entries), result.swings["N"]) == (3, pytest.approx(0.112))
    assert not result.derivatives("L").any()


def test_unreviewed_entries_that_matter_come_first():
    net = restaurant()
    cost = net.nodes["C"]
    flags = [Flag.UNFILLED, 0, 0, 0, Flag.INVENTED, 0]  # the first row cannot matter in a good location
    net = net.with_nodes(dataclasses.replace(cost, distribution=Table(cost.rows, np.array(flags))))
    first, *others = bn.sensitivity(net, "N", "low", {"L": "good"}).entries
    assert (first.node, first.row, first.unreviewed) == ("C", 4, True)
    assert not any(entry.unreviewed for entry in others)
    assert first.swing < others[0].swing


def test_a_belief_near_one_keeps_its_precision():
    net = bn.Network(
        [
            bn.Node.chance("A", ["ok", "broken"], table=[1, 1e-18]),
            bn.Node.chance("B", ["quiet", "alarm"], ["A"], [[0.5, 0.5], [0.2, 0.8]]),
        ]
    )
    derivative = bn.sensitivity(net, "A", "ok", {"B": "alarm"}).derivatives("B")[1, 1]
    assert derivative == pytest.approx(-2e-18, rel=1e-9, abs=0)


def test_a_zero_with_an_infinite_gradient_spoils_nothing():
    states = ["a", "b"]
    net = bn.Network(
        [
            bn.Node.chance("T", states, table=[0.3, 0.7]),
            bn.Node.chance("R", states, table=[1, 0]),
            *(bn.Node.chance(name, states, ["R"], [[1e-200, 1], [1, 0]]) for name in "XY"),
            bn.Node.chance("Z", states, ["T", "R"], [[0.5, 0.5]] * 4),
        ]
    )
    result = bn.sensitivity(net, "T", "a", dict.fromkeys("XYZ", "a"))
    assert not np.isnan(result.flat).any()
    assert result.derivatives("T")[0] == pytest.approx([1, -1])
