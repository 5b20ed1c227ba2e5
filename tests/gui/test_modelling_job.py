"""A session with experts: a 60-node model gains 15 nodes and 25 arcs, minds change, and nothing is lost."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import bnstudio as bn
from bnstudio import Network, Node
from tests.gui.file_dialogs import choose_file
from tests.gui.tables import ALT, CTRL, choose, click_cell, click_item, retype, show, undo_all


def sixty_nodes(rng):
    nodes = []
    for number in range(60):
        parents = [f"x{other}" for other in range(max(number - 4, 0), number) if rng.random() < 0.4]
        nodes.append(Node.chance(f"x{number}", ["yes", "no"], parents, rng.dirichlet([2, 2], 2 ** len(parents))))
    return Network(nodes)


def add_parent(ui, parent):
    retype(ui, "Add a parent…", parent + "\n")


def beliefs(ui, names):
    return [ui.session.live.beliefs[name]["yes"] for name in names]


def test_the_modelling_job(ui, tmp_path):
    rng = np.random.default_rng(4)
    ui.open(sixty_nodes(rng))
    original, old = ui.net, list(ui.net.nodes)
    old_beliefs, inspector = beliefs(ui, old), ui.panel("inspector")

    # Fifteen nodes: the first eight have two parents each, and the rest have one.
    typed = {}
    for number in range(15):
        name, parents = f"n{number}", [f"x{3 * number + step}" for step in range(1 + (number < 8))]
        ui.canvas.setFocus()
        ui.type(f"n{name}\n")
        for parent in parents:
            add_parent(ui, parent)
        click_cell(ui, 0)
        typed[name] = (rng.integers(1, 100, 2 ** len(parents)) / 100).tolist()
        if number == 0:
            ui.press("Deterministic", inspector)
            ui.press("OR")
            typed[name] = [1, 1, 1, 0]
        elif number == 1:
            ui.press("Noisy-OR", inspector)
            click_cell(ui, 0)
            ui.type(".5\n0\n.75\n0\n0\n")
            typed[name] = [0.875, 0.5, 0.75, 0]
        elif number % 3:
            QApplication.clipboard().setText("\r\n".join(f"{p:.0%}\t{1 - p:.0%}" for p in typed[name]))
            ui.key(Qt.Key_V, CTRL)
        else:
            ui.type("".join(f"{p}\n" for p in typed[name]))
    show(ui, "x59")
    add_parent(ui, "n14")
    add_parent(ui, "n13")
    assert (len(ui.net.nodes), len(ui.net.arcs)) == (75, len(original.arcs) + 25)
    assert {name: ui.net.nodes[name].rows[:, 0].tolist() for name in typed} == typed
    assert ui.session.checks.count == 0 and np.allclose(beliefs(ui, old), old_beliefs)

    # Second thoughts, none of which should move a belief.
    names = [name for name in ui.net.nodes if name != "x0"]
    expected = beliefs(ui, names)
    show(ui, "x0")
    retype(ui, "Name", "First cause\n")
    click_item(ui, ui.find("States"), 0)
    ui.type("present\n")
    ui.key(Qt.Key_Up, ALT)
    ui.press("Add a state")
    ui.type("unknown\n")
    assert ui.session.checks.count > 0
    ui.key(Qt.Key_Delete)
    assert "First cause" in ui.net.nodes["n0"].formula
    for name, tool in (("n2", "Move parent down"), ("n9", "Reverse the arc by Bayes' rule")):
        show(ui, name)
        click_item(ui, ui.find("Parents"), 0)
        ui.press(tool)
    show(ui, "n10")
    click_item(ui, ui.find("Parents"), 0)
    choose(ui, "Remove, averaging over its prior", button="Remove the selected parent")
    show(ui, "n1")
    ui.press("Chance", inspector)
    assert ui.net.nodes["n9"].name in ui.net.nodes["x27"].parents and not ui.net.nodes["n10"].parents
    assert np.allclose(beliefs(ui, names), expected) and ui.session.checks.count == 0

    # Save in the middle of a sentence.
    retype(ui, "Notes", "Ask again")
    ui.act("save")
    choose_file(ui, tmp_path / "model.json")
    final = ui.net
    assert final.nodes["n1"].notes == "Ask again" and bn.load(tmp_path / "model.json") == final
    undo_all(ui)
    assert ui.net is original
    ui.document.history.setIndex(ui.document.history.count())
    assert ui.net is final
