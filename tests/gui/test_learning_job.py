"""From a structure and a file of cases to a checked classifier, all in the window."""

import dataclasses

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt

import bnstudio as bn
from bnstudio.gui.dialogs.new_network import NewNetworkDialog
from tests.gui.data_panel import cells, choose, open_data
from tests.gui.file_dialogs import choose_file, showing
from tests.learning import iris


def test_iris(ui, tmp_path):
    for name, frame in zip(("train", "test"), iris.split(), strict=True):
        frame.write_csv(tmp_path / f"{name}.csv")
    ui.act("new_from_data")
    choose_file(ui, tmp_path / "train.csv")
    (dialog,) = showing(NewNetworkDialog)
    for name in ("petal length (cm)", "petal width (cm)"):
        dialog.items[name].setCheckState(0, Qt.CheckState.Unchecked)
    choose(ui, "How to cut", "Whole numbers", dialog)
    ui.press("Cut all numeric columns like this", dialog)
    ui.press("Create", dialog)
    assert set(ui.net.arcs) == {("species", "sepal length (cm)"), ("species", "sepal width (cm)")}
    assert ui.net.nodes["species"].rows[0] == pytest.approx([43 / 120, 39 / 120, 38 / 120])
    assert ui.net.nodes["sepal length (cm)"].rows[0] == pytest.approx([17 / 43, 26 / 43, 0, 0])

    ui.act("validate_data")
    choose(ui, "Method of validation", "On a held-out file")
    ui.press("Choose the file…")
    choose_file(ui, tmp_path / "test.csv")
    assert "22 of 30 right" in ui.text()

    panel = open_data(ui, tmp_path / "test.csv")
    ui.act("predict_data")
    assert [line[0].removesuffix(" ≠") for line in cells(panel.predict.table)] == iris.PREDICTED
    assert "22 of 30 agree" in ui.text(panel)


def registry(size):
    """The true model, and the researcher's: its structure, with every tenth table given by an expert."""
    rng, true, given = np.random.default_rng(8), [], []
    for number in range(size):
        parents = [f"N{other}" for other in sorted({*rng.integers(max(number - 6, 0), number or 1, 2)}) if number]
        node = bn.Node.chance(f"N{number}", ["yes", "no"], parents)
        table = [(p, 1 - p) for p in rng.choice([0.1, 0.3, 0.7, 0.9], 2 ** len(parents))]
        true.append(bn.Node.chance(node.name, node.states, parents, table))
        given.append(dataclasses.replace(true[-1], locked=True) if number % 10 == 3 else node)
    return bn.Network(true), bn.Network(given)


def test_the_registry_job(ui, tmp_path):
    true, given = registry(30)
    bn.sample(true, 4000, seed=1, blanks=0.15).write_csv(tmp_path / "registry.csv")
    new_cases = bn.sample(true, 500, seed=2, blanks=0.15).drop("N12")
    new_cases.write_parquet(tmp_path / "new.parquet")
    ui.open(given)
    panel = open_data(ui, tmp_path / "registry.csv")

    ui.act("fit_data")
    ui.press("Fit the tables")
    assert "Fitted 27 tables to 4,000 rows by EM" in ui.text(panel)
    ui.press("Accept")
    errors = np.concatenate([abs(node.rows - true.nodes[name].rows)[:, 0] for name, node in ui.net.nodes.items()])
    assert errors.mean() < 0.025
    assert all(ui.net.nodes[name] == node for name, node in given.nodes.items() if node.locked)

    ui.act("validate_data")
    choose(ui, "Node to predict", "N12")
    panel.validate.folds.setValue(3)
    ui.press("Validate the model")
    best = bn.evaluate(true, tmp_path / "registry.csv", "N12")
    assert best.accuracy > best.baseline + 0.05
    assert panel.validate.result.validation.accuracy == pytest.approx(best.accuracy, abs=0.015)

    open_data(ui, tmp_path / "new.parquet")
    ui.act("predict_data")
    ui.press("Save the predictions…")
    choose_file(ui, tmp_path / "classified.csv")
    saved = pl.read_csv(tmp_path / "classified.csv")
    assert saved["N0"].to_list() == new_cases["N0"].to_list()
    findings = {name: state for name, state in new_cases.row(7, named=True).items() if state}
    assert saved["P(N12=yes)"][7] == pytest.approx(bn.query(ui.net, ["N12"], findings).table[0])
