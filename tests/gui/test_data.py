import csv
import subprocess
import sys
import threading

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bnstudio import progress
from bnstudio.gui.dialogs.column_node import ColumnNodeDialog
from bnstudio.gui.dialogs.new_network import NewNetworkDialog
from bnstudio.model import edits
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from tests.gui.data_panel import cells, choose, click_row, open_data
from tests.gui.file_dialogs import answer, choose_file, showing

WEATHER = "Rain,Wet\nyes,yes\nyes,yes\nyes,no\nno,no\n"


def weather(**wet):
    wet = {"table": [[0.9, 0.1], [0.2, 0.8]], **wet}
    return Network(
        [Node.chance("Rain", ["yes", "no"], table=[0.5, 0.5]), Node.chance("Wet", ["yes", "no"], ["Rain"], **wet)]
    )


@pytest.fixture
def data(ui, tmp_path):
    def start(text=WEATHER, net=None):
        ui.open(weather() if net is None else net)
        return open_data(ui, tmp_path / "cases.csv", text)

    return start


def fit(ui):
    ui.act("fit_data")
    ui.press("Fit the tables")


def test_the_panel_does_not_import_polars():
    code = "import sys, bnstudio.gui.panels.data; sys.exit(bool({'polars', 'numba'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_iris_sample_comes_with_its_model_in_an_empty_window(ui):
    panel = ui.panel("data")
    ui.press("Try the iris sample")
    assert "iris.csv · 150 rows · 5 columns" in ui.text(panel)
    click_row(ui, panel.rows.table, 0)
    click_row(ui, panel.rows.table, 149)
    assert ui.net.evidence == {"species": "virginica", "sepal length (cm)": "5", "sepal width (cm)": "3"}
    ui.act("undo")
    assert not ui.net.evidence


def test_an_unknown_value_and_a_misspelt_column_are_named_and_settled(ui, data):
    panel = data("Rain,Wett\nyes,1\nYES ,0\nmaybe,0\nno,0\n")
    ui.act("fit_data")
    assert "close to 'Wet'" in ui.text(panel) and not panel.fit.start_button.isEnabled()
    ui.act("match_columns")
    click_row(ui, panel.columns.columns, 1)
    choose(ui, "Node of the column", "Wet")
    assert "4 unknown cells. Row 2: '1' is not a state" in ui.text(panel)
    choose(ui, "Read the value as", "yes")
    choose(ui, "Read the value as", "no")
    assert "Row 4 of cases.csv, column 'Rain': 'maybe'" in ui.text(panel)
    ui.press("Rows")
    ui.press("Only the 1 row with a problem")
    assert [line[1:] for line in cells(panel.rows.table)] == [["maybe", "0"]]
    ui.act("match_columns")
    click_row(ui, panel.columns.columns, 0)
    choose(ui, "Read the value as", "A blank")
    assert panel.source.matched.mapping.codes.tolist() == [[0, 0], [0, 1], [-1, 1], [1, 1]]
    assert not panel.source.matched.unsettled


def test_the_matching_follows_renames_deletion_and_undo(ui, data):
    panel = data("rain,Wet\nTRUE,yes\nfalse,no\n")
    ui.document.edit("Rename", edits.rename_node, "Rain", "Storm")
    ui.document.edit("Rename", edits.rename_state, "Storm", "yes", "heavy")
    ui.document.edit("Rename", edits.rename_state, "Storm", "no", "calm")
    ui.settle()
    expected = {"Storm": "heavy", "Wet": "yes"}, {"Storm": "calm", "Wet": "no"}
    assert tuple(map(panel.source.matched.mapping.findings, (0, 1))) == expected
    ui.document.edit("Delete", edits.remove_nodes, ["Storm"])
    ui.settle()
    assert panel.source.matched.mapping.findings(0) == {"Wet": "yes"}
    ui.act("undo")
    assert tuple(map(panel.source.matched.mapping.findings, (0, 1))) == expected
    for _ in range(3):
        ui.act("undo")
    assert panel.source.matched.mapping.findings(1) == {"Rain": "no", "Wet": "no"}


def test_two_sheets_that_fit_are_asked_about_and_a_bad_file_costs_nothing(ui, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "years.xlsx") as book:
        for name, state in (("2025", "yes"), ("2026", "no")):
            book.add_worksheet(name).write_column(0, 0, ["Rain", state])
    ui.open(weather())
    panel = open_data(ui, tmp_path / "years.xlsx")
    choose(ui, "Sheet", "2026", showing()[0])
    assert "fit equally well" in answer(ui, "Read")
    assert cells(panel.rows.table) == [["no"]]
    choose(ui, "Sheet", "2025")
    assert cells(panel.rows.table) == [["yes"]]
    open_data(ui, tmp_path / "empty.csv", "")
    assert "empty" in answer(ui, "Cancel")
    assert cells(panel.rows.table) == [["yes"]]


def test_a_doubtful_number_is_settled_by_the_decimal_mark(ui, data):
    panel = data(
        "Dose;Site\n1,250;a\n", Network([Node.chance("Dose", ["low", "high"], intervals=[(0, 10), (10, 5000)])])
    )
    ui.act("match_columns")
    assert "decimal mark" in ui.text(panel)
    ui.press("How to read the file…")
    choose(ui, "Decimal mark", "Comma: 1.250,5", showing()[0])
    answer(ui, "Read")
    assert panel.source.matched.mapping.findings(0) == {"Dose": "low"}


def test_a_fit_is_shown_first_and_is_one_undo_step(ui, data):
    panel = data("Rain,Wet\nyes,yes\nyes,yes\nyes,no\n")
    before = ui.net
    fit(ui)
    assert ui.net is before
    assert cells(panel.fit.nodes) == [["Rain", "0.500", ""], ["Wet", "0.233", "1 row"]]
    click_row(ui, panel.fit.nodes, 1)
    assert cells(panel.fit.entries)[::2] == [
        ["yes", "yes", "2", "0.9", "0.6667"],
        ["no", "yes", "no data", "0.2", "0.2"],
    ]
    ui.press("Accept")
    assert ui.net.nodes["Wet"].rows == pytest.approx(np.array([[2 / 3, 1 / 3], [0.2, 0.8]]))
    ui.act("undo")
    assert ui.net is before


@pytest.mark.parametrize(("prior", "rain"), [("Uniform prior", 4 / 6), ("Present tables as prior", 8 / 14)])
def test_priors(ui, data, prior, rain):
    data()
    ui.act("fit_data")
    choose(ui, "Prior", prior)
    ui.press("Fit the tables")
    ui.press("Accept")
    assert ui.net.nodes["Rain"].rows[0, 0] == pytest.approx(rain)


def test_a_fit_is_never_applied_over_a_changed_model_but_keeps_new_findings(ui, data):
    panel = data()
    fit(ui)
    ui.document.edit("Unlink", edits.remove_arc, "Rain", "Wet")
    changed = ui.net
    ui.settle()
    ui.press("Accept")
    assert ui.net is changed and "The model has changed" in ui.text(panel)
    ui.document.edit("Rename", edits.rename_node, "Rain", "Storm")
    ui.act("undo")
    ui.act("undo")
    ui.document.edit("Observe", edits.set_finding, "Wet", "no")
    ui.settle()
    ui.press("Accept")
    assert ui.net.nodes["Rain"].rows[0, 0] == 0.75 and ui.net.evidence == {"Wet": "no"}


def test_rows_that_contradict_a_locked_table_are_shown(ui, data):
    panel = data(net=weather(table=[[1, 0], [0.2, 0.8]]))
    ui.session.select_nodes(["Wet"])
    ui.act("lock_table")
    fit(ui)
    assert "rules out: row 4" in ui.text(panel) and ui.badges("Wet") == {"kept"}
    ui.press("Show the rows left out")
    assert cells(panel.rows.table) == [["yes", "no"]]


def test_beliefs_stay_live_during_a_fit_and_cancel_stops_it(ui, data, monkeypatch):
    def endless(*_, **__):
        while True:
            progress.report("EM iteration 3: log-likelihood -2.000", 0.5)

    monkeypatch.setattr("bnstudio.editor.data_results.fit_report", endless)
    panel = data()
    ui.act("fit_data")
    QTest.mouseClick(panel.fit.start_button, Qt.MouseButton.LeftButton)
    ui.document.edit("Observe", edits.set_finding, "Rain", "yes")
    ui.qtbot.waitUntil(lambda: not ui.session.live.pending and "log-likelihood" in ui.text(panel), timeout=60_000)
    assert ui.shown("Wet")["yes"] == "90.0%"
    ui.press("Cancel", panel)
    assert panel.fit.result is None and panel.fit.start_button.isEnabled()


def test_work_behind_a_fit_says_that_it_waits(ui, data):
    panel, gate = data(), threading.Event()
    ui.act("validate_data")
    choose(ui, "Node to predict", "Rain")
    ui.session.jobs.submit("a fit", lambda: gate.wait(20), lambda _: None)
    QTest.mouseClick(panel.validate.start_button, Qt.MouseButton.LeftButton)
    ui.qtbot.waitUntil(lambda: "Waiting for other work" in ui.text(panel))
    assert panel.isAncestorOf(ui.window.focusWidget())  # although the button is now disabled
    gate.set()


def test_a_node_without_a_column_is_named_before_the_fit(ui, data):
    panel = data("Rain,Soaked\nyes,yes\nno,no\n")
    ui.act("fit_data")
    assert "No column for Wet" in ui.text(panel)
    panel.source.choose(panel.source.choices.with_column("Soaked", "Wet"))
    ui.settle()
    assert "No column" not in ui.text(panel)


def test_a_data_file_that_is_opened_like_a_model_goes_to_the_panel(ui, tmp_path):
    ui.open(weather())
    before = ui.net
    (tmp_path / "Cases.CSV").write_text(WEATHER)
    ui.act("open")
    choose_file(ui, tmp_path / "Cases.CSV")
    assert "Cases.CSV · 4 rows" in ui.text() and ui.net is before


def test_the_first_screen_makes_a_network_from_data(ui, tmp_path):
    (tmp_path / "cases.csv").write_text(WEATHER)
    ui.settle()
    ui.press("New network from data…")
    choose_file(ui, tmp_path / "cases.csv")
    ui.press("Create", *showing(NewNetworkDialog))
    assert ui.net.nodes["Rain"].parents == ("Wet",)


def test_predictions_flag_rows_follow_the_model_and_are_saved_as_text(ui, data, tmp_path):
    panel = data("Note,Wet,Rain\n=1+1,yes,no\nb,damp,\nc,,yes\n")
    ui.act("predict_data")
    QTest.keyClicks(search := ui.find("Add a node to predict…"), "rain")
    QTest.keyClick(search, Qt.Key.Key_Return)
    ui.settle()
    shown = [["yes ≠", "81.8%"], ["no answer", ""], ["yes", "50.0%"]]
    assert [line[:2] for line in cells(panel.predict.table)] == shown
    click_row(ui, panel.predict.table, 0)
    assert ui.net.evidence == {"Wet": "yes"} and ui.shown("Rain")["yes"] == "81.8%"
    ui.press("Save the predictions…")
    choose_file(ui, tmp_path / "out")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert rows[0]["Note"] == "'=1+1" and float(rows[0]["P(Rain=yes)"]) == pytest.approx(9 / 11)
    assert "'damp' is not a state" in rows[1]["problem"]
    ui.document.edit("Unlink", edits.remove_arc, "Rain", "Wet")
    ui.settle()
    assert cells(panel.predict.table)[0][1] == "50.0%"


def test_validation_scores_and_curves(ui, data):
    panel = data()
    ui.act("validate_data")
    choose(ui, "Node to predict", "Rain")
    choose(ui, "Method of validation", "On the open data")
    ui.press("Validate the model")
    right = np.array([9 / 11, 9 / 11, 1 / 9, 8 / 9])
    assert f"Log loss {-np.log(right).mean():.4g} · Brier score {2 * ((1 - right) ** 2).mean():.4g}" in ui.text(panel)
    assert cells(panel.validate.confusion) == [["yes", "2", "1"], ["no", "0", "1"]]
    choose(ui, "State for the curves", "yes")
    assert panel.validate.roc.points == pytest.approx(np.array([(0, 0), (0, 2 / 3), (1, 1)]))
    assert panel.validate.calibration.points == pytest.approx(np.array([(1 / 9, 0.5), (9 / 11, 1)]))
    assert "ROC, area 0.833" in panel.validate.roc.svg()
    ui.document.edit("Unlink", edits.remove_arc, "Rain", "Wet")
    ui.settle()
    assert "Log loss" not in ui.text(panel)


def test_a_column_is_cut_for_its_node_or_added_as_one(ui, data):
    age = Node.chance("Age", ["old", "young"], table=[0.3, 0.7])
    net = Network([age, Node.chance("Ill", ["yes", "no"], ["Age"], [[0.5, 0.5], [0.1, 0.9]])])
    panel = data("Age,Ill,Pulse\n20,no,60\n30,no,-99\n70,yes,80\n80,yes,100\n", net)
    ui.act("match_columns")

    def dialog(button):
        ui.press(button)
        (found,) = showing(ColumnNodeDialog)
        return found

    cutting = dialog("Cut into intervals…")
    choose(ui, "How to cut", "My own cut points", cutting)
    QTest.keyClicks(cutting.editor.points, "65")
    choose(ui, "What to do with the intervals", "Keep its states: the first is the highest", cutting)
    assert cells(cutting.editor.states) == [["young: below 65", "2", "50.0%"], ["old: 65 or more", "2", "50.0%"]]
    ui.press("Cut", cutting)
    assert panel.source.matched.mapping.findings(2)["Age"] == "old" and ui.net.nodes["Ill"] is net.nodes["Ill"]

    cutting = dialog("Cut into intervals…")
    choose(ui, "How to cut", "Equal width", cutting)
    cutting.editor.count.setValue(3)
    ui.settle()
    ui.press("Cut", cutting)
    assert ui.net.nodes["Age"].states == ("below 40", "40 to 60", "60 or more") and ui.net.arcs == (("Age", "Ill"),)

    click_row(ui, panel.columns.columns, 2)
    adding = dialog("Add as a node…")
    QTest.keyClicks(adding.editor.blanks, "-99")
    ui.settle()
    ui.press("Add", adding)
    assert ui.net.nodes["Pulse"].states == ("60", "80", "100") and not panel.source.matched.unsettled


def test_a_new_network_asks_before_unsaved_work_is_lost(ui):
    ui.open(weather())
    ui.document.edit("Rename", edits.rename_node, "Rain", "Storm")
    ui.act("open_iris")
    ui.act("new_from_data")
    (dialog,) = showing(NewNetworkDialog)
    choose(ui, "Structure", "Tree-augmented naive Bayes", dialog)
    ui.press("Create", dialog)
    assert "Storm" in ui.net.nodes
    answer(ui, "Don't save")
    assert len(ui.net.arcs) == 4 + 3 and len(set(ui.net.diagram.positions.values())) == 5
    assert ui.document.modified and ui.session.targets == ("species",)


def test_samples_are_seeded_and_respect_findings_and_blanks(ui, tmp_path):
    ui.open(weather().replace(evidence={"Wet": "yes"}))

    def draw(name, given):
        ui.act("draw_samples")
        (dialog,) = showing()
        dialog.rows.setValue(4000)
        dialog.blanks.setValue(25)
        dialog.given.setChecked(given)
        answer(ui, "Save as…")
        choose_file(ui, tmp_path / name)
        return pl.read_csv(tmp_path / name)

    free, given = draw("free.csv", False), draw("given.csv", True)
    assert given.equals(draw("again.csv", True))
    assert [(frame["Rain"] == "yes").mean() for frame in (free, given)] == pytest.approx([0.5, 9 / 11], abs=0.03)
    assert given["Wet"].null_count() == pytest.approx(1000, abs=100)


def test_long_names_leave_the_numbers_of_a_fit_in_sight(ui, data):
    long = ["a state with a very long name " * 3 + end for end in "12"]
    net = Network([Node.chance("A", long), Node.chance("B" * 90, long, ["A"])])
    panel = data(f"A,{'B' * 90}\n{long[0]},{long[0]}\n{long[1]},{long[1]}\n", net)
    fit(ui)
    assert panel.fit.entries.grid.headers[0] == "Given A"
    assert not panel.fit.entries.horizontalScrollBar().maximum()
