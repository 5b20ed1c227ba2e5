import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import bnstudio as bn
from bnstudio.gui.widgets.choice import Choice
from tests.gui.driver import LEFT, NO_KEYS
from tests.networks import bare, restaurant


def choose(ui, panel, name, text):
    box = ui.find(name, panel, Choice)
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    ui.settle()


def tables(panel):
    return [table.view.grid for table in panel.steps.tables if table.isVisible()]


def winners(ui):
    return {name: mark.chosen_state for name, mark in ui.canvas.picture.marks.nodes.items() if mark.chosen_state}


@pytest.fixture
def workbench(ui):
    ui.open(restaurant())
    panel = ui.panel("elimination")
    ui.click("N")
    return panel


@pytest.fixture
def three_answers(ui):
    """The MPE, the MAP of A and B, and their likeliest states all differ."""
    states = ["s0", "s1"]
    nodes = [
        bn.Node.chance("A", states, table=[0.4, 0.6]),
        bn.Node.chance("B", states, ["A"], [[0.1, 0.9], [0.55, 0.45]]),
        bn.Node.chance("H", states, ["A"], [[0.6, 0.4], [0.9, 0.1]]),
    ]
    ui.open(bn.Network(nodes))
    ui.session.set_targets(["A", "B"])
    return ui.panel("query")


def test_the_first_steps_costs_are_on_screen(ui, workbench):
    costs = {row[0]: row[1:5] for row in tables(workbench)[0].rows}
    headers = tables(workbench)[0].headers[1:5]
    by_heuristic = {heuristic: [costs[name][at] for name in "LQCN"] for at, heuristic in enumerate(headers)}
    assert by_heuristic == {
        "min-neighbors": [3, 2, 3, 2],
        "min-weight": [12, 4, 12, 4],
        "min-fill": [1, 0, 1, 0],
        "weighted-min-fill": [6, 0, 6, 0],
    }
    assert [ui.badges(name) for name in "LQC"] == [{"1"}, {"0"}, {"1"}]
    assert [set(edge.ends) for edge in ui.canvas.picture.marks.edges] == [{"L", "Q"}]


@pytest.mark.parametrize(
    ("moved", "scopes", "fill"),
    [(0, ["CL", "NL", "N"], []), (1, ["QCN", "QN", "N"], [{"Q", "N"}])],
    ids=["Q C L", "L C Q"],
)
def test_an_own_order_leaves_its_factors(ui, workbench, moved, scopes, fill):
    ui.press("Orders")
    own = workbench.orders.own  # starts as L, Q, C
    own.setCurrentRow(moved)
    for _ in range(2 - moved):
        ui.press("Eliminate later")
    ui.press("Steps")
    for number, scope in enumerate(scopes):
        ui.press("Next step", workbench)
        assert set(tables(workbench)[-2].headers[:-1]) == set(scope)
        if number == 0:
            assert [set(e.ends) for e in ui.canvas.picture.marks.edges if e.mark.tone == "red"] == fill
    assert sum(mark.faded for mark in ui.canvas.picture.marks.nodes.values()) == 2
    ui.press("Last step", workbench)
    assert [row[1] for row in tables(workbench)[-1].rows] == pytest.approx([0.4452, 0.5548])


@pytest.mark.parametrize("method", ["max-product", "max-sum"])
def test_a_maximisation_stores_its_maximisers_and_traces_back(ui, workbench, method):
    choose(ui, workbench, "Question and method", f"MPE, {method}")
    ui.press("Next step", workbench)
    assert tables(workbench)[-2].headers[-1].startswith("best ")
    workbench.steps.stepper.go_to(6)
    ui.settle()
    assert len(winners(ui)) == 1
    ui.press("Last step", workbench)
    assert "0.108" in ui.text(workbench)
    assert tuple(winners(ui)[name] for name in "LQCN") in {
        ("bad", "normal", "high", "low"),
        ("good", "normal", "high", "high"),
    }


def test_a_ruinous_order_is_inspected_but_not_run(ui):
    ui.open(bare(" ".join(f"Hub>c{number:02}" for number in range(60))))
    panel = ui.panel("elimination")
    ui.session.set_targets(["c00"])
    ui.press("Orders")
    assert "59 tables pruned" in ui.text(panel)
    panel.prune.click()
    ui.settle()
    assert panel.orders.table.grid.rows[-1][-1] == "too large to run"
    choose(ui, panel, "Elimination order", "your own")
    ui.press("Steps")
    ui.press("Next step", panel)
    assert "without numbers" in ui.text(panel)
    assert sum(edge.mark.tone == "red" for edge in ui.canvas.picture.marks.edges) == 60 * 59 / 2


def test_the_derivation_is_copied(ui, workbench):
    workbench.copy_button.menu().actions()[1].trigger()
    ui.settle()
    assert r"\sum_{\textrm{Q}}" in QGuiApplication.clipboard().text()


def test_the_query_panel_gives_a_joint_and_marginals_in_any_order(ui, three_answers):
    choose(ui, three_answers, "Elimination order", "min-weight")
    assert [row[2] for row in three_answers.table.grid.rows] == pytest.approx([0.04, 0.36, 0.33, 0.27])
    three_answers.joint.click()
    ui.settle()
    assert [row[2] for row in three_answers.table.grid.rows] == pytest.approx([0.4, 0.6, 0.37, 0.63])


def test_map_mpe_and_runners_up_are_marked_on_the_canvas(ui, three_answers):
    ui.press("MAP")
    assert winners(ui) == {"A": "s0", "B": "s1"}
    three_answers.count.setValue(3)
    ui.settle()
    table = three_answers.table
    assert table.grid.rows[0][1:] == ("0.36", "0.33", "0.27")
    QTest.mouseClick(table.viewport(), LEFT, NO_KEYS, table.visualRect(table.model().index(0, 2)).center())
    assert winners(ui) == {"A": "s1", "B": "s0"}
    ui.press("MPE")
    assert winners(ui) == {"A": "s1", "B": "s0", "H": "s0"}
    ui.press("Compare")
    assert table.grid.rows[:2] == [("A", "s1", "s0", "s1"), ("B", "s0", "s1", "s1")]
