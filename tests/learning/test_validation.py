import dataclasses
import math

import numpy as np
import polars as pl
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.learning.writing import save_table

SICK = {"a": 0.9, "b": 0.6, "c": 0.2}
NET = Network(
    [
        Node.chance("X", [*SICK, "never"], table=[0.3, 0.3, 0.4, 0]),
        Node.chance("Y", ["yes", "no"], ["X"], [[p, 1 - p] for p in (*SICK.values(), 0.5)]),
    ]
)


def test_scores_by_hand():
    data = {"X": ["a", "b", "b", "c", "c", "never", "a"], "Y": ["yes", "yes", "no", "no", "yes", "no", None]}
    result = bn.evaluate(NET, data, "Y")
    assert (result.correct, result.row_count, result.unanswered, result.accuracy) == (3, 6, 1, 0.5)
    assert result.confusion.tolist() == [[2, 1], [1, 1]]
    assert result.log_loss == pytest.approx(-math.log(0.9 * 0.6 * 0.4 * 0.8 * 0.2) / 5)
    assert result.brier == pytest.approx(2 * (0.01 + 0.16 + 0.36 + 0.04 + 0.64) / 5)
    roc = result.roc("yes")
    assert roc.false_positive_rates.tolist() == [0, 0, 0.5, 1]
    assert roc.true_positive_rates == pytest.approx([0, 1 / 3, 2 / 3, 1])
    assert roc.area == pytest.approx((2 + 1.5 + 0.5) / 6)  # the share of pairs in the right order, ties as halves
    curve = result.calibration("yes")
    assert curve.predicted == pytest.approx([0.2, 0.6, 0.9])
    assert (curve.observed.tolist(), curve.counts.tolist()) == ([0.5, 0.5, 1], [2, 2, 1])
    assert "row 7" in result.notices[0] and "row 6" in result.notices[1] and "3 of 6 right" in repr(result)


def test_each_fold_is_predicted_by_a_fit_to_the_others():
    data = bn.sample(NET, 60)
    result = bn.cross_validate(NET, data, "Y", 3, prior="uniform")
    assert np.ptp(np.bincount(result.folds[result.actual == 0])) <= 1
    for fold in range(3):
        held = result.folds == fold
        alone = bn.evaluate(bn.fit(NET, data.filter(~held), prior="uniform"), data.filter(held), "Y")
        np.testing.assert_allclose(result.probabilities[held], alone.probabilities)
        assert result.fold_accuracies[fold] == alone.accuracy
    with pytest.raises(bn.DataError, match="folds"):
        bn.cross_validate(NET, data, "Y", 61)


def test_an_earlier_fit_does_not_leak_into_cross_validation():
    data = {"X": [f"x{row}" for row in range(20)], "Y": ["yes", "no"] * 10}
    net = Network([Node.chance("X", data["X"]), Node.chance("Y", ["yes", "no"], ["X"])])
    assert bn.cross_validate(bn.fit(net, data), data, "Y", 5, prior="uniform").accuracy == 0.5


def registry(rng, size=150):
    nodes = []
    for index in range(size):
        parents = [nodes[p] for p in rng.permutation(np.arange(max(index - 5, 0), index))[: rng.integers(1, 3)]]
        states = ["None", "mild", "severe"] if index % 3 else ["yes", "no"]
        rows = rng.dirichlet(np.full(len(states), 0.7), math.prod(len(parent.states) for parent in parents))
        nodes.append(Node.chance(f"Item {index}", states, [parent.name for parent in parents], rows))
    return Network(nodes)


def test_a_registry_is_fitted_checked_and_used_to_classify(tmp_path):
    truth = registry(np.random.default_rng(0))
    experts = [dataclasses.replace(node, locked=True) for node in list(truth.nodes.values())[::15]]
    draft = Network(Node.chance(n.name, n.states, n.parents) for n in truth.nodes.values()).with_nodes(*experts)
    bn.sample(truth, 20_000, blanks=0.15).write_csv(tmp_path / "registry.csv", separator=";")
    report = bn.fit_report(draft, tmp_path / "registry.csv", prior="uniform", tolerance=1e-3)
    fitted = report.network
    assert report.converged and report.used_row_count == 20_000
    assert all(fitted.nodes[node.name] == node for node in experts)
    for name, table in report.tables.items():
        error = np.abs(table.after.rows - truth.nodes[name].rows).max(axis=1)
        assert (error * np.sqrt(table.counts.sum(axis=1)) < 3.5).all()

    new = bn.sample(truth, 1000, seed=1, blanks=0.15).with_row_index("patient")
    save_table(new, tmp_path / "new.parquet")
    ours, best = (bn.evaluate(net, tmp_path / "new.parquet", "Item 70") for net in (fitted, truth))
    assert ours.log_loss == pytest.approx(best.log_loss, abs=0.01) and ours.accuracy > ours.baseline
    out = bn.predict(fitted, tmp_path / "new.parquet", ["Item 70", "Item 71"])
    assert out["patient"].equals(new["patient"]) and out["problem"].null_count() == 1000
    assert (out["Item 70"] == new["Item 70"].cast(pl.String)).mean() > ours.baseline
