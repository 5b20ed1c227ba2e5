from bnstudio import Node
from bnstudio.model import edits
from bnstudio.model.cases import Case
from tests.gui.tables import click_cell, click_item, grid, show
from tests.networks import restaurant


def listed(ui):
    return [tuple(row) for row in ui.panel("problems").list.grid.rows]


def test_a_click_goes_to_the_row(ui):
    net = restaurant().with_nodes(Node.chance("Tip", ["yes", "no"], ["N"]))
    ui.open(edits.set_rows(net, "C", [0.5, 0.6], [4]))
    assert listed(ui) == [
        ("Stops inference", "C", "Row 5 (L = good, Q = normal) sums to 1.1, not 1."),
        ("To review", "Tip", "The table was never filled in."),
    ]
    click_item(ui, ui.find("Problems"), 0)
    assert ui.session.node.name == "C" and grid(ui).place == (4, 0)
    ui.type("0.4\n")
    assert [row[1] for row in listed(ui)] == ["Tip"]
    ui.document.edit("Review", edits.mark_reviewed, "Tip")
    assert "No problems" in ui.text(ui.panel("problems"))


def test_expectations_are_rechecked_after_each_edit(ui):
    case = Case("Poor spot", {"L": "bad", "Q": "bad"}, ("P(C = low) > 0.9",))
    ui.open(restaurant().replace(cases=[case]))
    checks = ui.session.checks
    assert checks.count == 0 and checks.expectations.checks[0].passed
    show(ui, "C")
    click_cell(ui, 0)
    ui.type("0.8\n")
    assert checks.count == 1 and "expects P(C = low) > 0.9, but it is 0.8." in listed(ui)[0][2]
    click_item(ui, ui.find("Problems"), 0)
    ui.press("Enter its findings")
    assert ui.shown("C")["low"] == "80.0%"

    ui.document.edit("Expect less", edits.set_expectations, case.name, ["P(C = low) > 0.7"])
    assert checks.pending and checks.expectations is None
    assert listed(ui) == []
    ui.document.edit("Break", edits.set_rows, "L", [1, 1])
    assert [row[0] for row in listed(ui)] == ["Stops inference", "Not checked"] and checks.expectations is None
