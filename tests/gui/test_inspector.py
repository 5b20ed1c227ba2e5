import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QPlainTextEdit

from bnstudio import Network, Node
from bnstudio.model import edits
from tests.gui.driver import LEFT, NO_KEYS
from tests.gui.tables import ALT, CTRL, SHIFT, choose, click_item, notices, retype, show, undo_all
from tests.networks import restaurant


def start(ui, *names, net=None):
    ui.open(net or restaurant())
    show(ui, *names)


def answer(ui, text):
    dialog = next(dialog for dialog in ui.window.findChildren(QDialog) if dialog.isVisible())
    dialog.findChild(QPlainTextEdit).setPlainText(text)
    ui.press("OK", dialog)
    ui.window.activateWindow()
    ui.settle()
    return dialog


def test_name_label_and_undo_from_the_box(ui):
    start(ui, "C")
    retype(ui, "Name", "Cost\t<b>The cost</b>\n")
    assert ui.net.nodes["Cost"].title == "<b>The cost</b>" and ui.net.nodes["N"].parents == ("L", "Cost")
    ui.key(Qt.Key_Z, CTRL)
    ui.key(Qt.Key_Z, CTRL)
    assert (ui.find("Name").text(), ui.find("Label").text()) == ("C", "") and not ui.document.modified


def test_a_refused_name_stays_to_be_corrected(ui):
    start(ui, "C")
    told = notices(ui)
    retype(ui, "Name", "Q\n")
    assert told == ["There is already a node named 'Q'."] and ui.find("Name").text() == "Q"
    ui.key(Qt.Key_Escape)
    assert ui.find("Name").text() == "C"


@pytest.mark.parametrize("box", ["Name", "Label", "Notes"])
def test_typed_text_stays_with_its_node(ui, box):
    start(ui, "C")
    retype(ui, box, "Price")
    ui.document.edit("Elsewhere", edits.set_details, "L", label="Location")
    show(ui, "N")
    assert getattr(list(ui.net.nodes.values())[2], box.lower()) == "Price"
    assert (ui.net.nodes["N"].title, ui.net.nodes["N"].notes) == ("N", "")


def test_typed_text_never_reaches_another_node_or_model(ui):
    start(ui, "C")
    retype(ui, "Notes", "About C")
    ui.document.edit("Delete", edits.remove_nodes, ["C"])
    show(ui, "N")
    assert not ui.net.notes and not any(node.notes for node in ui.net.nodes.values())
    retype(ui, "Label", "People")
    start(ui, "N")
    ui.window.storage.commit_typing()
    assert not ui.document.modified


def test_the_network_has_a_name_and_notes(ui):
    start(ui)
    retype(ui, "Network name", "Dinner\tFirst\nSecond")
    ui.window.storage.commit_typing()
    assert (ui.net.name, ui.net.notes) == ("Dinner", "First\nSecond")


def test_states_are_added_renamed_and_removed(ui):
    start(ui, "L")
    told = notices(ui)
    ui.press("Add a state")
    ui.type("superb\n")
    assert ui.net.nodes["L"].states == ("bad", "good", "superb") and ui.document.history.count() == 1
    assert "5 rows of C, N had to be made up" in told[0]
    click_item(ui, ui.find("States"), 0)
    ui.type("poor\nfair")
    show(ui, "Q")
    assert ui.net.nodes["L"].states == ("poor", "fair", "superb") and ui.net.nodes["Q"] == restaurant().nodes["Q"]
    show(ui, "L")
    click_item(ui, ui.find("States"), 2)
    ui.key(Qt.Key_Delete)
    assert np.array_equal(ui.net.nodes["C"].rows, restaurant().nodes["C"].rows)


def test_reordering_and_merging_states_keep_the_beliefs(ui):
    start(ui, "Q")
    before, states = ui.shown("N"), ui.find("States")
    click_item(ui, states, 0)
    ui.key(Qt.Key_Down, ALT)
    assert ui.net.nodes["Q"].states == ("normal", "bad", "good")
    top, last = (states.visualRect(states.model().index(row, 0)) for row in (0, 2))
    QTest.mousePress(states.viewport(), LEFT, NO_KEYS, last.center())
    QTest.mouseMove(states.viewport(), top.topLeft() + QPoint(9, 2))
    QTest.mouseRelease(states.viewport(), LEFT, NO_KEYS, top.topLeft() + QPoint(9, 2))
    ui.settle()
    assert ui.net.nodes["Q"].states == ("good", "normal", "bad")
    click_item(ui, states, 1, keys=SHIFT)
    choose(ui, "Merge the selected states", button="More for states")
    assert ui.shown("Q") == {"good or normal": "80.0%", "bad": "20.0%"} and ui.shown("N") == before


def test_a_dropped_formula_and_finding_are_told(ui):
    nodes = [Node.chance(name, ["yes", "no"], table=[0.5, 0.5]) for name in "AB"]
    either = Node.deterministic("E", ["yes", "no"], ["A", "B"], formula="A or B")
    start(ui, "E", net=Network([*nodes, either], evidence={"A": "no"}))
    told = notices(ui)
    ui.press("Chance", ui.panel("inspector"))
    assert "formula of E was dropped" in told[0] and ui.net.nodes["E"].rows[:, 0].tolist() == [1, 1, 1, 0]
    show(ui, "A")
    click_item(ui, ui.find("States"), 1)
    ui.press("Remove the selected states")
    assert "1 finding or expectation went" in told[1]


def test_intervals(ui):
    start(ui, "Q")
    told = notices(ui)
    choose(ui, "Set intervals…", button="More for states")
    assert "4 edges, not 2" in ui.text(answer(ui, "0\n1"))
    answer(ui, "0\n2,5\n7\ninf")
    click_item(ui, ui.find("States"), 1, 2)
    ui.type("8\n")
    assert ui.net.nodes["Q"].intervals == ((0, 2.5), (2.5, 8), (8, math.inf))
    for text, reason in (("9", "from 9 down to 8"), ("1,500", "could be 1500 or 1.500"), ("x", "not 'x'")):
        click_item(ui, ui.find("States"), 0, 2)
        ui.type(text + "\n")
        assert reason in told.pop()


def test_several_nodes_at_once(ui):
    start(ui, "C", "N")
    original = ui.net
    assert "2 nodes selected" in ui.text()
    choose(ui, "low, medium, high", button="Presets")
    QTest.keyClick(ui.find("Lock against fitting"), Qt.Key_Space)
    retype(ui, "Add a parent…", "Q\n")
    for node in (ui.net.nodes["C"], ui.net.nodes["N"]):
        assert node.states == ("low", "medium", "high") and node.locked and "Q" in node.parents
    choose(ui, "Type or paste a list…", button="Presets")
    assert "twice" in ui.text(answer(ui, "a\na"))
    answer(ui, "low\thigh\n")
    assert ui.net.nodes["N"].states == ("low", "high") and ui.document.history.count() == 4
    undo_all(ui)
    assert ui.net is original


def test_parents(ui):
    start(ui, "C")
    table, beliefs = ui.net.nodes["C"].table, {name: ui.shown(name) for name in "LQCN"}
    retype(ui, "Add a parent…", "N\n")  # it would close a cycle, so it is not offered
    click_item(ui, ui.find("Parents"), 1)
    ui.press("Move parent up")
    assert ui.net.nodes["C"].parents == ("Q", "L")
    ui.press("Reverse the arc by Bayes' rule")
    assert "C" in ui.net.nodes["Q"].parents and {name: ui.shown(name) for name in "LQCN"} == beliefs
    undo_all(ui)
    click_item(ui, ui.find("Parents"), 1)
    ui.key(Qt.Key_Delete)
    assert np.allclose(ui.net.nodes["C"].rows, np.einsum("lqc,q->lc", table, [0.2, 0.5, 0.3]))
    undo_all(ui)
    click_item(ui, ui.find("Parents"), 1)
    choose(ui, "Remove, keeping the rows for", "Q = good", button="Remove the selected parent")
    assert np.array_equal(ui.net.nodes["C"].rows, table[:, 2])


def test_averaging_finds_the_prior_when_another_table_is_unfinished(ui):
    start(ui, "N", net=restaurant().with_nodes(Node.chance("Bad", ["a", "b"], table=[1, 1])))
    nodes = ui.net.nodes
    cost = np.einsum("l,q,lqc->c", nodes["L"].table, nodes["Q"].table, nodes["C"].table)
    click_item(ui, ui.find("Parents"), 1)
    ui.key(Qt.Key_Delete)
    assert np.allclose(ui.net.nodes["N"].rows, np.einsum("lcn,c->ln", nodes["N"].table, cost))
