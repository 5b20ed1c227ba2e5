from PySide6.QtCore import QMimeData
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bnstudio as bn
from bnstudio.editor import clipboard
from bnstudio.files import bundled
from bnstudio.gui import theme
from tests.gui.driver import Driver
from tests.networks import restaurant


def test_the_tutorials_questions(ui):
    states = ["yes", "no"]
    wet = bn.Node.chance("Wet", states, ["Rain", "Sprinkler"], [[p, 1 - p] for p in (0.99, 0.9, 0.8, 0.01)])
    rain, sprinkler = (
        bn.Node.chance(name, states, table=[p, 1 - p]) for name, p in (("Rain", 0.2), ("Sprinkler", 0.1))
    )
    ui.open(bn.Network([rain, sprinkler, wet]))
    ui.click("Wet")  # to fill its table
    ui.click("Wet", "yes")
    ui.click("Sprinkler", "yes")
    assert ui.shown("Rain")["yes"] == "23.6%"
    ui.panel("ball")
    ui.click("Rain")
    assert ui.session.targets == ("Rain",)
    assert "✓ needed" in ui.badges("Wet") & ui.badges("Sprinkler")
    ui.click("Wet", "yes")
    assert "✓ needed" not in ui.badges("Sprinkler")


def test_the_canvas_gets_its_height_back_from_a_tall_panel(ui):
    ui.open(restaurant())
    height = ui.canvas.height()
    for key in ("elimination", "cases"):
        ui.panel(key)
        assert ui.canvas.height() < height
    ui.panel("table")
    assert ui.canvas.height() == height


def test_a_first_node_brings_the_editors_forward(ui):
    ui.open(restaurant())
    ui.panel("query")
    ui.panel("elimination")
    ui.act("new")
    ui.add_node("A", 200, 100)
    assert ui.window.panels.is_showing("inspector") and ui.window.panels.is_showing("table")


def test_an_equals_sign_in_the_table_begins_a_formula(ui):
    ui.open(bn.Network([bn.Node.chance("A", ["yes", "no"]), bn.Node.deterministic("B", ["yes", "no"], ["A"])]))
    ui.click("B")
    ui.act("panel_table")
    ui.type("=not A\n")
    assert ui.net.nodes["B"].formula == "not A"


def test_observing_the_selected_node_turns_the_reason_to_its_finding(ui):
    ui.open(restaurant())
    ui.session.set_targets(["N"])
    panel = ui.panel("ball")
    ui.click("Q")
    ui.click("Q", ui.net.nodes["Q"].states[0])
    assert "finding" in panel.sets.why.text()


def test_a_long_state_leaves_the_querys_probabilities_in_view(ui):
    ui.open(bn.Network([bn.Node.chance("A", ["a state with a name that goes on and on " * 3, "no"])]))
    ui.session.set_targets(["A"])
    table = ui.panel("query").table
    assert table.columnViewportPosition(1) + table.columnWidth(1) <= table.viewport().width()


def test_nodes_can_be_pasted_on_the_first_screen(ui):
    content = QMimeData()
    content.setData(clipboard.MIME_TYPE, clipboard.copy(restaurant(), ["L", "Q"]))
    QApplication.clipboard().setMimeData(content)
    QTest.keySequence(ui.window, QKeySequence.StandardKey.Paste)
    QApplication.clipboard().clear()
    assert list(ui.net.nodes) == ["L", "Q"] and ui.canvas.isVisible()


def test_a_blocked_path_through_irrelevant_nodes_is_drawn_at_full_strength(ui):
    ui.open(bn.load(bundled("samples/asia.json")))
    ui.session.set_targets(["Asia"])
    ui.panel("ball")
    ui.click("Smoker")
    start, end = ui.canvas.scene.segment(("Smoker", "Cancer"))
    image = ui.canvas.grab().toImage()
    points = (ui.canvas.camera.to_view(start + (end - start) * step / 40).toPoint() for step in range(40))
    assert theme.colors().red in {image.pixelColor(point).name() for point in points}


def test_a_window_that_starts_with_large_text_has_room_for_its_tabs(ui, qtbot):
    ui.act("large_text")
    other = Driver(qtbot)
    other.open(restaurant())
    tabs = other.window.panels.tabs["side"]
    spare = tabs.width() - tabs.tabBar().sizeHint().width()
    other.close()
    ui.act("large_text")
    assert spare >= 0
