import dataclasses

import numpy as np
import polars as pl
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.model.distributions import Flag
from tests import brute_force
from tests.networks import bare, random_network, restaurant

YES_NO = ["yes", "no"]
PAIR = Network(
    [Node.chance("A", ["a", "b", "c"]), Node.chance("B", YES_NO, ["A"], [[0.5, 0.5], [0.1, 0.9], [0.7, 0.3]])]
)
DATA = {"A": ["a", "a", "a", "b"], "B": ["yes", "yes", "no", "no"]}


def rows_of(data):
    return [{name: state for name, state in row.items() if state is not None} for row in data.to_dicts()]


def log_likelihood(net, data):
    return sum(np.log(brute_force.joint(net, row).sum()) for row in rows_of(data))


def never_falls(report):
    return (np.diff(report.log_likelihoods) > -1e-8).all()


def test_plain_counts_and_rows_without_data():
    report = bn.fit_report(PAIR, DATA)
    a, b = report.network.nodes.values()
    assert (a.states, a.table.tolist(), a.distribution.flags) == (("a", "b", "c"), [0.75, 0.25, 0], None)
    assert b.table.tolist() == [[2 / 3, 1 / 3], [0, 1], [0.7, 0.3]]
    assert b.distribution.flags.tolist() == [0, 0, Flag.NO_DATA]
    assert report.tables["B"].counts.tolist() == [[2, 1], [0, 1], [0, 0]]
    assert report.tables["B"].changes == pytest.approx([1 / 6, 0.1, 0])
    assert report.log_likelihoods == pytest.approx([log_likelihood(report.network, pl.DataFrame(DATA))])
    assert "no data" in repr(report.tables["B"]) and "by counting" in repr(report)


@pytest.mark.parametrize(
    ("options", "row"),
    [
        ({"prior": "uniform"}, [1 / 3, 2 / 3]),
        ({"prior": "uniform", "sample_size": 4}, [2 / 5, 3 / 5]),
        ({"prior": "current", "sample_size": 9}, [0.09, 0.91]),
    ],
)
def test_priors(options, row):
    np.testing.assert_allclose(bn.fit(PAIR, DATA, **options).nodes["B"].table[1:], [row, [0.7, 0.3]])


@pytest.mark.parametrize("options", [{"prior": "flat"}, {"sample_size": 3}, {"prior": "uniform", "sample_size": -1}])
def test_bad_options(options):
    with pytest.raises(bn.DataError, match="prior"):
        bn.fit(PAIR, DATA, **options)


def test_an_unfinished_table_can_be_fitted():
    net = PAIR.with_nodes(Node.chance("B", YES_NO, ["A"], [[0, 0], [np.nan, 1], [0.3, 0.3]]))
    assert bn.fit(net, DATA).nodes["B"].table.tolist() == [[2 / 3, 1 / 3], [0, 1], [0.3, 0.3]]


def test_a_node_that_the_data_says_nothing_about_keeps_its_table():
    net = restaurant()
    report = bn.fit_report(net, bn.sample(net, 200, blanks=0.2).drop("N"), prior="uniform")
    assert report.network.nodes["N"].table.tolist() == net.nodes["N"].table.tolist()
    assert (report.hidden, len(report.tables["N"].no_data)) == (("N",), 4)


def test_fixed_nodes_are_left_alone_and_contradictions_reported():
    net = Network(
        [
            Node.chance("A", YES_NO),
            Node.deterministic("Copy", YES_NO, ["A"], YES_NO),
            Node.chance("Test", YES_NO, ["Copy"], [[1, 0], [0.2, 0.8]], locked=True),
        ]
    )
    data = {
        "A": ["yes", "yes", "no", "yes", "no"],
        "Copy": ["yes", "no", "no", None, None],
        "Test": ["yes", "no", "no", "no", "yes"],
    }
    report = bn.fit_report(net, data)
    assert [(c.nodes, c.row_numbers.tolist()) for c in report.contradictions] == [(("Copy",), [2]), (("Test",), [4])]
    assert report.network.nodes["A"].table.tolist() == [1 / 3, 2 / 3]
    assert all(report.network.nodes[name] is net.nodes[name] for name in ("Copy", "Test"))
    with pytest.warns(UserWarning, match="Left out 1 row"):
        bn.fit(net, data)
    assert bn.fit(PAIR, DATA, keep=["B"]).nodes["B"] is PAIR.nodes["B"]


def test_a_contradiction_behind_a_blank_is_found():
    copies = [Node.deterministic(name, YES_NO, ["A"], YES_NO) for name in "BC"]
    report = bn.fit_report(
        Network([Node.chance("A", YES_NO), *copies]), {"B": ["yes", "yes", "no", "no"], "C": ["yes", "no", "no", None]}
    )
    assert [(c.nodes, c.row_numbers.tolist()) for c in report.contradictions] == [(("B", "C"), [2])]
    assert report.network.nodes["A"].table == pytest.approx([1 / 3, 2 / 3])


def test_zeros_in_a_table_that_is_fitted_rule_nothing_out():
    net = PAIR.with_nodes(Node.chance("B", YES_NO, ["A"], [[1, 0]] * 3))
    report = bn.fit_report(net, {"A": ["a", None, None], "B": ["yes", "no", "no"]})
    assert report.used_row_count == 3
    assert report.log_likelihood == pytest.approx(np.log(1 / 3 * (2 / 3) ** 2), abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_em_never_falls_and_ends_at_a_fixed_point_of_the_brute_force_update(seed):
    net = random_network(seed, size=6)
    data = bn.sample(net, 60, seed=seed, blanks=0.3).drop(["n1"] * (seed % 2))
    report = bn.fit_report(net, data, max_iterations=300)
    fitted = report.network
    assert never_falls(report) and report.used_row_count == 60
    assert report.log_likelihood == pytest.approx(log_likelihood(fitted, data), abs=0.05)
    assert report.log_likelihood >= log_likelihood(net, data)
    for name, table in report.tables.items():
        node = fitted.nodes[name]
        if node.kind == "chance":
            counts = sum(brute_force.posterior(fitted, [*node.parents, name], row) for row in rows_of(data))
            counts = counts.reshape(node.rows.shape)
            np.testing.assert_allclose(node.rows * counts.sum(axis=1, keepdims=True), counts, atol=0.05)
        assert table.after.states == net.nodes[name].states


def test_em_recovers_a_known_network_and_reports_its_progress():
    truth = restaurant()
    blank = Network(Node.chance(node.name, node.states, node.parents) for node in truth.nodes.values())
    told = []
    with bn.Monitor(lambda what, fraction: told.append(what)):
        report = bn.fit_report(blank, bn.sample(truth, 50_000, blanks=0.3))
    assert report.converged and never_falls(report) and report.blank_share == pytest.approx(0.3, abs=0.01)
    assert f"EM iteration {report.iterations}: log-likelihood {report.log_likelihood:,.3f}" in told
    for name, node in truth.nodes.items():
        np.testing.assert_allclose(report.network.nodes[name].table, node.table, atol=0.025)
    assert not bn.problems(report.network)


def test_em_can_be_cancelled_and_says_when_it_is_cut_short():
    data = bn.sample(restaurant(), 100, blanks=0.3)
    monitor = bn.Monitor(lambda what, fraction: "iteration 2" in what and monitor.cancel())
    with monitor, pytest.raises(bn.Cancelled):
        bn.fit(restaurant(), data)
    with pytest.warns(UserWarning, match="not converged after 1 iteration"):
        bn.fit(restaurant(), data, max_iterations=1)


def test_a_hidden_node_is_learnt_from_unfilled_tables():
    blank = bare("H>A H>B H>C H>D")
    signs = (Node.chance(name, ["s0", "s1"], ["H"], [[0.9, 0.1], [0.2, 0.8]]) for name in "ABCD")
    truth = blank.with_nodes(Node.chance("H", ["s0", "s1"], table=[0.3, 0.7]), *signs)
    data = bn.sample(truth, 20_000).drop("H")
    fitted = bn.fit(blank, data, starts=2)
    assert sorted(fitted.nodes["H"].table) == pytest.approx([0.3, 0.7], abs=0.02)
    assert sorted(fitted.nodes["A"].table[:, 0]) == pytest.approx([0.2, 0.9], abs=0.02)
    assert fitted == bn.fit(blank, data, starts=2) != bn.fit(blank, data, seed=1)

    # One given table says what the hidden states mean, whatever the seed.
    anchored = blank.with_nodes(dataclasses.replace(truth.nodes["A"], locked=True))
    for seed in range(3):
        assert bn.fit(anchored, data, seed=seed).nodes["B"].table[:, 0] == pytest.approx([0.9, 0.2], abs=0.02)


def test_a_wide_noisy_or_gets_its_links_fitted():
    causes = [Node.chance(f"C{index}", YES_NO, table=[0.08, 0.92]) for index in range(26)]
    strengths = np.linspace(0.2, 0.9, len(causes))

    def network(links, leak):
        return Network([*causes, Node.noisy_max("Effect", YES_NO, [cause.name for cause in causes], links, leak)])

    data = bn.sample(network(strengths, 0.1), 6000)
    report = bn.fit_report(network([0.5] * len(causes), 0), data, tolerance=1e-5)
    noisy = report.network.nodes["Effect"].distribution
    assert never_falls(report) and noisy.flags is None
    assert [link[0, 0] for link in noisy.links] == pytest.approx(strengths, abs=0.13)
    assert noisy.leak[0] == pytest.approx(0.1, abs=0.03)
    assert all(link[1].tolist() == [0, 1] for link in noisy.links)
