import pytest
from PySide6.QtWidgets import QApplication

import bnstudio as bn
from bnstudio.files import bundled
from bnstudio.gui.window import MainWindow
from bnstudio.model import edits
from tests import brute_force
from tests.networks import bare

SHACHTER = "1>2 3>2 3>6 5>6 5>4"


def marked(ui, test):
    return {name for name, mark in ui.canvas.picture.marks.nodes.items() if test(mark)}


def badged(ui, text):
    return {name for name in ui.net.nodes if text in ui.badges(name)}


@pytest.fixture
def shachter(ui):
    """A bare graph: 6 is picked on the canvas, and 2 and 5 are treated as observed by key and by search."""
    ui.open(bare(SHACHTER))
    panel = ui.panel("ball")
    ui.click("6")
    ui.click("2")
    ui.type("o")
    ui.find("Treat as observed…", panel).setFocus()
    ui.type("5\n")
    return panel


def test_the_three_sets_are_marked_and_listed_and_follow_the_arcs(ui, shachter):
    assert not ui.net.evidence
    assert marked(ui, lambda mark: mark.dashed) == {"2", "4", "5"}
    assert badged(ui, "▲ table") == {"1", "2", "3", "6"}
    assert badged(ui, "✓ needed") == {"2", "5"}
    assert list(ui.find("Requisite nodes", shachter).names) == ["1", "2", "3", "6"]
    assert len(ui.canvas.picture.marks.legend) >= 3
    ui.document.edit("Cut", edits.remove_arc, "3", "2")
    ui.settle()
    assert badged(ui, "▲ table") == {"3", "6"}
    ui.panel("inspector")
    assert not badged(ui, "▲ table")


def test_the_ball_steps_to_the_right_marks_and_back(ui, shachter):
    ui.press("Watch the ball")
    ui.press("Next step")
    assert marked(ui, lambda mark: mark.top_mark) == {"6"}
    ui.press("Next step")
    assert (ui.canvas.picture.marks.ball.sender, ui.canvas.picture.marks.ball.node) == ("6", "3")
    assert "3 is not observed" in ui.text(shachter)
    ui.press("Last step")
    assert marked(ui, lambda mark: mark.top_mark) == {"1", "2", "3", "6"}
    assert marked(ui, lambda mark: mark.bottom_mark) == {"1", "3", "6"}
    assert badged(ui, "✓") == {"1", "2", "3", "5", "6"}
    ui.canvas.grab()
    ui.press("First step")
    assert not badged(ui, "✓")
    shachter.watch_view.simple.click()
    ui.settle()
    ui.press("Last step")
    assert not marked(ui, lambda mark: mark.top_mark)
    assert "for ever" in ui.text(shachter)


def test_selecting_a_node_draws_its_path_or_what_blocks_it(ui, shachter):
    ui.click("1")
    assert {arc for arc, mark in ui.canvas.picture.marks.arcs.items() if mark.tone} == {
        ("1", "2"),
        ("3", "2"),
        ("3", "6"),
    }
    ui.click("4")
    assert "Why is 4 irrelevant?" in ui.text(shachter)
    assert badged(ui, "✕ blocks") == {"5"}


def test_a_function_of_the_findings_is_marked(ui):
    ui.open(bare("A>D D>X D>Y", deterministic="D").replace(evidence={"A": "s0"}))
    ui.panel("ball")
    ui.click("X")
    assert badged(ui, "= fixed") == {"D"}
    assert marked(ui, lambda mark: mark.dashed) == {"A", "D", "Y"}


def test_independence_is_checked_and_a_separator_found(ui):
    ui.open(bare(SHACHTER))
    panel = ui.panel("ball")
    ui.press("Independence")
    for key, name in (("J", "2"), ("L", "6")):
        ui.find(f"Add a node to {key}…").setFocus()
        ui.type(name + "\n")
    assert "No:" in ui.text(panel)
    ui.press("Find a minimal set that separates them")
    assert badged(ui, "K") == {"3"}
    assert "Yes:" in ui.text(panel)


def test_the_requisite_part_opens_in_a_new_window_with_the_same_answer(ui):
    ui.open(bn.load(bundled("samples/shachter.json")).replace(evidence={"2": "true", "5": "false"}))
    ui.panel("ball")
    ui.click("6")
    ui.press("Open the requisite part as a new model")
    (other,) = (
        w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w is not ui.window and w.isVisible()
    )
    part = other.session.document.saved = other.session.net
    other.close()
    assert set(part.nodes) == {"1", "2", "3", "5", "6"}
    assert brute_force.posterior(part, ["6"], part.evidence) == pytest.approx(
        brute_force.posterior(ui.net, ["6"], ui.net.evidence)
    )
