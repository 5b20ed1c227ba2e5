"""The main job from end to end, with the mouse and the keyboard alone."""

from bnstudio import Network
from tests.gui.file_dialogs import choose_file
from tests.gui.tables import click_cell, click_item, undo_all
from tests.networks import restaurant


def build(ui):
    ui.act("new")
    for name, x, y in (("L", 200, 70), ("Q", 600, 70), ("C", 600, 220), ("N", 200, 340)):
        ui.add_node(name, x, y)
    for name, states in (("L", "bad\ngood\n"), ("Q", "bad\nnormal\n"), ("C", "low\nhigh\n"), ("N", "low\nhigh\n")):
        ui.click(name)
        click_item(ui, ui.find("States"), 0)
        ui.type(states)
        if name == "Q":
            ui.press("Add a state")
            ui.type("good\n")
    for parent, child in ("LC", "QC", "LN", "CN"):
        ui.draw_arc(parent, child)
    tables = {"L": ".4", "Q": ".2\t.5\t.3", "C": ".95\n.4\n.4\n.9\n.4\n.2", "N": ".4\n.9\n.2\n.4"}
    for name, numbers in tables.items():
        ui.click(name)
        click_cell(ui, 0)
        ui.type(numbers + "\n")


def test_build_ask_undo_save_and_reopen(ui, tmp_path):
    build(ui)
    assert ui.net.nodes == restaurant().nodes and ui.session.checks.count == 0
    ui.click("L", "good")
    assert ui.shown("N")["low"] == "31.2%"
    ui.panel("ball")
    ui.session.set_targets(["N"])
    ui.settle()
    assert [name for name in "LQCN" if "▲ table" in ui.badges(name)] == ["Q", "C", "N"]
    assert ui.badges("L") == {"✓ needed"}

    built = ui.net
    undo_all(ui)
    assert ui.net == Network()
    while ui.document.history.canRedo():
        ui.act("redo")
    assert ui.net is built

    ui.act("save")
    choose_file(ui, tmp_path / "restaurant.json")
    ui.act("new")
    assert not ui.net.nodes
    ui.act("open")
    choose_file(ui, tmp_path / "restaurant.json")
    assert ui.net == built and ui.shown("N")["low"] == "31.2%"
