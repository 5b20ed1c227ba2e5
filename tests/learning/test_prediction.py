import numpy as np
import polars as pl
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.files import bundled
from bnstudio.learning import joint
from bnstudio.learning.prediction import predict_report
from bnstudio.learning.reading import read_table
from bnstudio.learning.writing import save_table
from tests import brute_force
from tests.learning import iris
from tests.networks import random_network, restaurant


def test_iris():
    train, test = iris.split()
    net = bn.fit(bn.load(bundled("samples/iris.json")), train)
    assert net.nodes["species"].table.tolist() == [43 / 120, 39 / 120, 38 / 120]
    assert net.nodes["sepal length (cm)"].table[0].tolist() == [17 / 43, 26 / 43, 0, 0]
    out = bn.predict(net, test, ["species"])
    assert out["species"].to_list() == iris.PREDICTED
    assert out[:, :5].rows() == test.rows() and out.columns[4] == "species (given)"
    assert bn.evaluate(net, test, "species").correct == 22


@pytest.mark.parametrize("seed", range(16))
def test_joint_map_and_probabilities_match_brute_force(seed, monkeypatch):
    if seed >= 12:
        monkeypatch.setattr(joint, "_MOST_CANDIDATES", 1)
    net = random_network(seed, zeros=0.3)
    targets = list(net.nodes)[: 1 + seed % 4]
    other = net.with_nodes(*(Node.chance(n.name, n.states) for n in net.nodes.values()))
    data = pl.concat([bn.sample(net, 15, blanks=0.5), bn.sample(other, 10, blanks=0.3)])
    for given, row in zip(data.to_dicts(), bn.predict(net, data, targets).to_dicts(), strict=True):
        table = brute_force.marginal(net, targets, {n: s for n, s in given.items() if s and n not in targets})
        if not table.any():
            assert row["problem"].startswith("Impossible") and row[targets[0]] is None
            continue
        table = table / table.sum()
        assert table[tuple(net.nodes[name].index(row[name]) for name in targets)] == pytest.approx(table.max())
        assert row.get("P(joint)", table.max()) == pytest.approx(table.max())
        for axis, name in enumerate(targets):
            expected = np.einsum(table, range(len(targets)), [axis])
            assert [row[f"P({name}={state})"] for state in net.nodes[name].states] == pytest.approx(expected)


@pytest.mark.parametrize("zeros", [0, 0.05])
def test_rows_that_share_an_answer_get_the_one_that_each_would_get_alone(zeros):
    net = random_network(3, size=20, zeros=zeros, deterministic=0, noisy=0, max_parents=2)
    anything = Network(Node.chance(node.name, node.states) for node in net.nodes.values())
    prediction = predict_report(net, bn.sample(anything, 3000, blanks=0.3).drop("n4", "n9"), ["n4", "n9"])
    alone = bn.Engine(net).batch(prediction.mapping.codes, targets=["n4", "n9"])
    possible = np.isfinite(alone.log_evidence)
    assert list(prediction.problems) == np.flatnonzero(~possible).tolist()
    for name, beliefs in alone.beliefs.items():
        np.testing.assert_allclose(prediction.answers.posteriors[name][possible], beliefs[possible])


def test_the_joint_map_is_not_the_likeliest_single_states():
    states = ["s0", "s1"]
    net = Network(
        [
            Node.chance("A", states, table=[0.4, 0.6]),
            Node.chance("B", states, ["A"], [[0.1, 0.9], [0.55, 0.45]]),
            Node.chance("H", states, ["A"], [[0.6, 0.4], [0.9, 0.1]]),
        ]
    )
    out = bn.predict(net, {"H": [None]}, ["A", "B"])
    assert out.select("A", "B", "P(joint)").row(0) == ("s0", "s1", pytest.approx(0.36))


def test_bad_rows_are_flagged_and_the_rest_go_on(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("id,L,N,problem\n007,bad,??,x\n008,nice,,\n009,good,low,y,z\n010,,,\n")
    prediction = predict_report(restaurant(), path, "N")
    out = prediction.frame()
    assert out.columns == ["id", "L", "N (given)", "problem (given)", "N", "P(N=low)", "P(N=high)", "problem"]
    assert out.select("id", "N").rows() == [("007", "low"), ("008", None), ("009", None), ("010", "high")]
    assert out["P(N=low)"][3] == pytest.approx(0.4452)
    assert "'nice' is not a state" in out["problem"][1] and "5 cells" in out["problem"][2]
    assert "No answer for 2 rows: rows 3, 4." in prediction.notices[-1]
    assert prediction.findings(0) == {"L": "bad"}
    assert "2 without an answer" in repr(prediction)


@pytest.mark.parametrize("values", [[], ["nice"]])
@pytest.mark.parametrize("targets", [["N"], ["N", "C"]])
def test_nothing_to_answer(values, targets):
    assert bn.predict(restaurant(), {"L": values}, targets)["N"].to_list() == [None] * len(values)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_names_that_look_like_patterns_are_only_names(tmp_path, suffix):
    net = Network([Node.chance("*", ["a", "b"], table=[0, 1]), Node.chance("^x$", ["a", "b"], ["*"])])
    save_table(bn.predict(net, bn.sample(net, 2, {"^x$": "a"}), "*"), tmp_path / f"out{suffix}")
    out = read_table(tmp_path / f"out{suffix}")
    assert [out.column(name).text(1) for name in ("* (given)", "^x$", "*")] == ["b", "a", "b"]


def test_pandas_in_gives_pandas_out():
    pd = pytest.importorskip("pandas")
    out = bn.predict(restaurant(), pd.DataFrame({"L": ["bad", "good"], "N": [1, 2]}, index=[9, 4]), ["N"])
    assert out["N"].to_dict() == {9: "low", 4: "high"} and out["N (given)"].tolist() == [1, 2]


def test_samples_are_seeded_and_follow_the_findings():
    net = restaurant()
    data = bn.sample(net, 20_000, {"N": "low"}, seed=3)
    assert data.equals(bn.sample(net, 20_000, {"N": "low"}, seed=3))
    assert not data.equals(bn.sample(net, 20_000, {"N": "low"}, seed=4))
    assert (data["L"] == "bad").mean() == pytest.approx(brute_force.posterior(net, ["L"], {"N": "low"})[0], abs=0.015)
    holes = bn.sample(net, 20_000, {"N": "low"}, seed=3, blanks=0.15)
    assert holes["Q"].null_count() == pytest.approx(3000, abs=200) and (holes["Q"] == data["Q"]).all()
    with pytest.raises(bn.DataError, match="from 0 to 1"):
        bn.sample(net, 1, blanks=15)


def test_numbers_are_kept_as_numbers_and_skipped_rows_are_told_of(tmp_path):
    net = bn.Network([bn.Node.chance("=A", ["yes", "no"], table=[0.2, 0.8])])
    assert bn.predict(net, {"id": [7, None], "=A": [None, "no"]}, ["=A"])["id"].to_list() == [7, None]
    (tmp_path / "a.csv").write_text("id,'=A\n1,no\n,\n3,no\n")
    with pytest.warns(UserWarning, match="empty row 3"):
        assert bn.predict(net, tmp_path / "a.csv", ["=A"]).columns[:3] == ["id", "'=A (given)", "=A"]
