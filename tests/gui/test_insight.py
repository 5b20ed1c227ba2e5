from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from bnstudio.model import edits
from bnstudio.model.findings import Do
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from tests import brute_force
from tests.gui.exploring import copied_rows, sample
from tests.gui.file_dialogs import choose_file


def insight(ui, net, target, view="Why"):
    ui.open(net)
    ui.session.set_targets([target])
    ui.press(view, panel := ui.panel("insight"))
    return panel


def test_a_chart_works_from_the_keyboard_and_follows_the_chosen_state(ui):
    findings = {"XRay": "yes", "Smoker": "no"}
    panel = insight(ui, sample("asia", evidence=findings), "Cancer")
    chart = panel.drivers.chart
    QTest.keyClick(chart, Qt.Key.Key_End)
    assert ui.session.selection.nodes == (chart.bars[-1].key,)
    assert (ui.badges("XRay"), ui.badges("Smoker")) == ({"▲ raises"}, {"▼ lowers"})
    QTest.keyClick(panel.state, Qt.Key.Key_Down)
    ui.settle()
    assert (ui.badges("XRay"), ui.badges("Smoker")) == ({"▼ lowers"}, {"▲ raises"})
    QTest.keyClick(chart, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    without = {row[0]: float(row[1]) for row in copied_rows()[1:]}
    assert without["Smoker = no"] == pytest.approx(brute_force.posterior(ui.net, ["Cancer"], {"XRay": "yes"})[1])


def test_a_chart_saves_as_png_and_as_svg_in_which_names_stay_text(ui, tmp_path):
    cause = Node.chance("A", ["yes", "no"], table=[0.3, 0.7])
    effect = Node.chance("<b>&B", ["yes", "no"], ["A"], [[0.9, 0.1], [0.2, 0.8]])
    chart = insight(ui, Network([cause, effect]), "A", "What next").observations.chart
    for suffix in (".svg", ".png"):
        chart.choose_file(suffix)
        choose_file(ui, tmp_path / "chart")
    texts = [element.text for element in ElementTree.parse(tmp_path / "chart.svg").findall(".//{*}text")]
    assert "<b>&B" in texts and "What to observe next for A" in texts
    assert QImage(str(tmp_path / "chart.png")).width() > 1000


def test_a_chart_grows_with_large_text_and_clicks_still_find_their_bar(ui):
    chart = insight(ui, sample("car-diagnosis"), "Battery", "What next").observations.chart
    height = chart.height()
    chart.setStyleSheet(f"font-size: {2 * chart.font().pointSizeF()}pt")
    assert chart.height() == 2 * height
    QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=chart.row_box(2).center().toPoint())
    assert ui.session.selection.nodes == (chart.bars[2].key,)


def test_entries_that_nobody_has_filled_come_first(ui):
    cause = Node.chance("A", ["yes", "no"], table=[0.5, 0.5])
    effect = Node.chance("B", ["yes", "no"], ["A"], [[0.9, 0.1], [0.2, 0.8]])
    net = Network([cause, effect, Node.chance("C", ["yes", "no"], ["A"])], evidence={"B": "yes", "C": "yes"})
    bars = insight(ui, net, "A", "Which numbers").numbers.chart.bars
    assert [(bar.key[0], bar.flag) for bar in bars[:3]] == [("C", "To review"), ("C", "To review"), ("B", "")]
    assert "to review" in ui.badges("C")


@pytest.mark.parametrize("view", ["Why", "What next", "Which numbers"])
def test_no_chart_outlives_its_question(ui, view):
    panel = insight(ui, sample("asia", evidence={"Tuberculosis": "yes"}), "Dyspnoea", view)
    shown = {"Why": panel.drivers, "What next": panel.observations, "Which numbers": panel.numbers}[view]
    assert shown.chart.isVisible() and ui.canvas.picture.marks.legend
    ui.click("Either", "no")
    assert "impossible" in ui.text(panel) and not shown.isVisible() and not ui.canvas.picture.marks.legend
    ui.act("undo")
    assert shown.chart.isVisible()
    ui.click("Dyspnoea", "yes")
    assert panel.belief.text() == "100%" and (view == "Why" or not shown.chart.isVisible())
    ui.open(Network())
    assert "Choose a target" in ui.text(panel) and not shown.isVisible()


def test_arc_thickness_follows_findings_until_it_is_switched_off(ui):
    def weight():
        ui.settle()
        mark = ui.canvas.picture.marks.arcs.get(("Smoker", "Bronchitis"))
        return mark and mark.weight

    ui.open(sample("asia"))
    ui.act("influence")
    assert weight() == pytest.approx(0.6 - 0.3)
    ui.document.edit("Intervene", edits.set_finding, "Bronchitis", Do("yes"))
    assert weight() == 0
    ui.act("undo")
    ui.act("influence")
    assert weight() is None
