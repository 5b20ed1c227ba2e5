import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bnstudio.model.cases import Case, Expectation
from tests import brute_force
from tests.gui.exploring import click_row, copied_rows, dialog, sample, type_into

CASES = (
    Case("Smoker", {"Smoker": "yes"}, ("P(Cancer = yes) > 0.05",)),
    Case("=Traveller", {"Asia": "yes", "XRay": "yes"}),
    Case("Absurd", {"Cancer": "yes", "Either": "no"}),
)


def test_a_case_is_saved_named_updated_and_deleted(ui):
    ui.open(sample("asia", evidence={"XRay": "yes"}, cases=()))
    ui.act("save_case")
    ui.type("Shadow\n")
    assert ui.net.cases == (Case("Shadow", {"XRay": "yes"}),)
    panel = ui.panel("cases")
    ui.click("Smoker", "no")
    ui.press("Update", panel)
    ui.find("Notes on this case", panel).setFocus()
    ui.type("Seen twice\t")
    assert ui.net.cases == (Case("Shadow", {"XRay": "yes", "Smoker": "no"}, notes="Seen twice"),)
    ui.press("Save findings as a case", panel)
    ui.type("Shadow\n")
    assert "Two cases are named 'Shadow'" in ui.text() and panel.list.item(1).text() == "Case 2"
    ui.press("Delete", panel)
    assert [case.name for case in ui.net.cases] == ["Shadow"]


def test_a_click_switches_case_and_unsaved_findings_can_come_back(ui):
    ui.open(sample("asia", evidence={"Dyspnoea": "no"}, muted={"Asia": "no"}, cases=CASES))
    panel = ui.panel("cases")
    QTest.keyClick(panel.list, Qt.Key.Key_Down)
    ui.settle()
    assert panel.details.case.name == "=Traveller" and ui.net.evidence == {"Dyspnoea": "no"}
    click_row(ui, panel.list, 0)
    assert ui.net.evidence == {"Smoker": "yes"} and not ui.net.muted
    ui.press("Bring them back")
    assert (ui.net.evidence, ui.net.muted) == ({"Dyspnoea": "no"}, {"Asia": "no"})


def test_expectations_are_added_changed_checked_and_removed(ui):
    ui.open(sample("asia", cases=CASES[:1]))
    panel = ui.panel("cases")
    table = panel.details.table
    ui.press("Add an expectation", panel)
    type_into(ui, "Choose a node…", "bronch\n", dialog())
    type_into(ui, "Bound", "70\n", dialog())
    assert "between 0 and 1" in ui.text(dialog())
    type_into(ui, "Bound", "70%\n", dialog())
    assert [row[1:] for row in table.grid.rows] == [(pytest.approx(0.1), "passes"), (pytest.approx(0.6), "fails")]
    click_row(ui, table, 1)
    ui.press("Change the expectation", panel)
    type_into(ui, "Bound", "0.5\n", dialog())
    assert [row[2] for row in table.grid.rows] == ["passes", "passes"]
    click_row(ui, table, 0)
    ui.press("Remove the expectation", panel)
    assert ui.net.cases[0].expectations == (Expectation("Bronchitis", "yes", ">", 0.5),)


def test_cases_are_compared_in_a_table_that_copies(ui):
    ui.open(sample("asia", cases=CASES))
    panel = ui.panel("cases")
    ui.press("Compare", panel)
    type_into(ui, "Add a node to compare…", "tuberc\n", panel)
    ui.press("Copy table", panel)
    headers, yes, _ = copied_rows()
    assert headers == ["Node", "State", "No findings", "Smoker", "'=Traveller", "Absurd"]
    expected = [brute_force.posterior(ui.net, ["Tuberculosis"], e)[0] for e in ({}, *(c.evidence for c in CASES[:2]))]
    assert [float(cell) for cell in yes[2:5]] == pytest.approx(expected)
    assert panel.comparison.table.model().index(0, 5).data() == "impossible"
