import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from bnstudio import Network, Node
from bnstudio.gui.panels.table.model import SheetModel
from bnstudio.model import edits
from tests.gui.driver import LEFT, NO_KEYS
from tests.gui.tables import ALT, CTRL, SHIFT, cells, choose, click_cell, grid, notices, retype, show, undo_all
from tests.networks import random_network, restaurant

YES_NO = ["yes", "no"]


def clinic():
    return Network(
        [
            Node.chance("Cold", YES_NO, table=[0.2, 0.8]),
            Node.chance("Hay fever", YES_NO, table=[0.12345678901234, 0.87654321098766]),
            Node.chance("Cough", ["none", "mild", "severe"], ["Cold", "Hay fever"]),
            Node.deterministic("Ill", YES_NO, ["Cold", "Hay fever"]),
            Node.noisy_max("Sneeze", YES_NO, ["Cold", "Hay fever"], [0.5, 0.75], 0.1),
        ]
    )


def start(ui, name, net=None):
    ui.open(net or clinic())
    show(ui, name)
    click_cell(ui, 0)


def rows(ui, name):
    return ui.net.nodes[name].rows.tolist()


def test_bars_follow_the_typing_and_escape_restores(ui):
    start(ui, "Cold")
    before = ui.net
    ui.type("0.3")
    assert ui.shown("Cold") == {"yes": "30.0%", "no": "70.0%"}
    ui.type("5")
    assert ui.shown("Cold")["yes"] == "35.0%"
    ui.key(Qt.Key_Escape)
    assert ui.net is before and ui.document.history.count() == 0
    for text in ("0.7", "5", "\n"):
        ui.type(text)
    assert rows(ui, "Cold") == [[0.75, 0.25]] and ui.document.history.count() == 1
    ui.key(Qt.Key_Z, CTRL)
    assert ui.net is before


def test_entry_flows_and_takes_numbers_as_people_write_them(ui):
    start(ui, "Cough")
    ui.type("1/4\t25%\t0,5\t.1\t.2\t.7\n1\t0\t0\n")
    assert rows(ui, "Cough")[:3] == [[0.25, 0.25, 0.5], [0.1, 0.2, 0.7], [1, 0, 0]]
    assert grid(ui).place == (3, 0)
    assert ui.net.nodes["Cough"].distribution.flags.tolist() == [0, 0, 0, 1]


def test_tab_leaves_the_table_after_its_last_cell(ui):
    start(ui, "Cold")
    ui.type("\t")
    assert grid(ui).hasFocus() and grid(ui).place == (0, 1)
    ui.type("\t")
    assert not grid(ui).hasFocus()


def test_the_editors_follow_any_node_through_edits_and_undo(ui):
    ui.open(random_network(3, size=9))
    for name in ui.net.nodes:
        show(ui, name)
        click_cell(ui, 0)
        ui.key(Qt.Key_End, CTRL)
        ui.press("Transpose")
        ui.document.edit("Rename", edits.rename_node, name, "<i>new</i>")
        ui.document.edit("Kind", edits.set_kind, "<i>new</i>", "chance")
        ui.document.edit("State", edits.add_state, "<i>new</i>", "more")
        ui.settle()
        shown = np.array(cells(ui))
        shown = (shown.T if grid(ui).sheet.look.transposed else shown)[:, :-1].astype(float)
        assert np.allclose(shown, ui.session.node.rows, rtol=1e-5)
        undo_all(ui)
        assert ui.find("Name").text() == name and not grid(ui).grab().isNull()


def test_looking_at_a_cell_keeps_every_digit(ui):
    start(ui, "Hay fever")
    before = ui.net
    assert cells(ui) == [["0.123457", "0.876543", "✓"]]
    ui.key(Qt.Key_F2)
    assert ui.find("Cell").text() == "0.12345678901234"
    ui.type("\n")
    assert ui.net is before


def test_text_that_is_no_number_is_explained_and_changes_nothing(ui):
    start(ui, "Cold")
    before, told = ui.net, notices(ui)
    ui.type("0.4")
    ui.type("x\n")
    assert "'0.4x' is not a number" in ui.text() and ui.find("Cell").hasFocus()
    show(ui, "Cough")
    assert ui.net is before and "left as it was" in told[0]


def test_a_half_typed_cell_stays_with_its_node(ui):
    start(ui, "Cold")
    QTest.keyClick(grid(ui), "1")
    show(ui, "Hay fever")
    assert rows(ui, "Cold") == [[1, 0]] and ui.net.nodes["Hay fever"] == clinic().nodes["Hay fever"]
    click_cell(ui, 0)
    QTest.keyClick(grid(ui), "0")
    ui.window.storage.commit_typing()
    assert rows(ui, "Hay fever") == [[0, 1]] and grid(ui).hasFocus()


def test_a_tool_elsewhere_takes_the_entry_first(ui):
    start(ui, "Cold")
    ui.type("0")
    ui.press("Add a state")
    assert rows(ui, "Cold") == [[0, 1, 0]]


def test_opening_another_model_drops_the_entry(ui):
    start(ui, "Cold")
    QTest.keyClick(grid(ui), "1")
    ui.open(clinic())
    assert rows(ui, "Cold") == [[0.2, 0.8]] and not ui.document.modified


def test_a_bad_row_is_pointed_at_until_the_user_mends_it(ui):
    start(ui, "Cough")
    ui.type("2\t1\t1\t0.5\t0.4\t")
    assert cells(ui)[0] == ["2", "1", "1", "4"] and ui.find("Bad rows").text() == "2 bad rows"
    ui.press("Complement")
    ui.key(Qt.Key_F8)
    assert "sums to 4, not 1" in ui.text(ui.panel("table"))
    ui.key(Qt.Key_T, CTRL)
    assert rows(ui, "Cough")[:2] == [[0.5, 0.25, 0.25], [0.5, 0.4, 0.1]]
    ui.press("Uniform")
    assert rows(ui, "Cough")[0] == [1 / 3] * 3


def test_ranges_fill(ui):
    start(ui, "C", restaurant())
    ui.key(Qt.Key_Down, SHIFT)
    ui.key(Qt.Key_Down, SHIFT)
    ui.key(Qt.Key_D, CTRL)
    click_cell(ui, 4)
    ui.key(Qt.Key_Down, CTRL | SHIFT)
    ui.type("0.25")
    ui.key(Qt.Key_Return, CTRL)
    assert rows(ui, "C") == [[0.95, 0.05]] * 3 + [[0.9, 0.1]] + [[0.25, 0.75]] * 2
    assert ui.document.history.count() == 2


def test_copy_and_paste(ui):
    start(ui, "N", restaurant())
    clipboard, told = QApplication.clipboard(), notices(ui)
    ui.key(Qt.Key_C, CTRL | SHIFT)
    assert clipboard.text().splitlines()[:2] == ["L\tC\tlow\thigh", "bad\tlow\t0.4\t0.6"]
    clipboard.setText("C\tL\thigh\tlow\r\nlow\tgood\t12,5%\t87,5%\r\n")
    ui.key(Qt.Key_V, CTRL)
    assert rows(ui, "N") == [[0.4, 0.6], [0.9, 0.1], [0.875, 0.125], [0.4, 0.6]]
    clipboard.setText("1\t0\t0\n0\t1\t0\n0\t0\t1")
    ui.key(Qt.Key_V, CTRL)
    assert "3 rows of 3 cells" in told[0] and ui.document.history.count() == 1


def test_percent_and_transposed(ui):
    start(ui, "N", restaurant())
    ui.press("Show percentages")
    ui.press("Transpose")
    assert cells(ui) == [["40%", "90%", "20%", "40%"], ["60%", "10%", "80%", "60%"], ["✓"] * 4]
    click_cell(ui, 1, 2)
    ui.type("12.3\t1\n")
    assert rows(ui, "N")[2:] == [[0.877, 0.123], [0.99, 0.01]]


def test_a_filter_confines_edits_and_gives_way_to_a_requested_cell(ui):
    start(ui, "C", restaurant())
    corner = grid(ui).corner
    QTest.mouseClick(corner, LEFT, NO_KEYS, dict(corner.bands.boxes(corner.rect()))[1].center())
    choose(ui, "good")
    assert [line[0] for line in cells(ui)] == ["0.4", "0.2"]
    click_cell(ui, 0)
    ui.key(Qt.Key_A, CTRL)
    ui.key(Qt.Key_U, CTRL)
    assert [row[0] for row in rows(ui, "C")] == [0.95, 0.4, 0.5, 0.9, 0.4, 0.5]
    ui.session.go_to_cell("C", 3, 1)
    ui.type("0.3\n")
    assert len(cells(ui)) == 6 and rows(ui, "C")[3] == [0.7, 0.3]


def test_the_findings_select_a_row(ui):
    start(ui, "N", restaurant())
    ui.click("L", "good")
    ui.click("C", "low")
    show(ui, "N")
    tips = [grid(ui).model().headerData(row, Qt.Vertical, Qt.ToolTipRole) for row in range(4)]
    assert ["The findings select this row" in tip for tip in tips] == [False, False, True, False]


def test_marking_rows_reviewed(ui):
    start(ui, "Cough")
    ui.key(Qt.Key_R, CTRL | SHIFT)
    assert ui.find("Rows to review").text() == "3 to review"
    choose(ui, "Mark all reviewed", button="Rows to review")
    assert ui.net.nodes["Cough"].distribution.flags is None and rows(ui, "Cough") == [[1 / 3] * 3] * 4


def test_outcomes_by_typing_space_and_menu(ui):
    start(ui, "Ill")
    ui.type("N\n ")
    click_cell(ui, 3)
    ui.key(Qt.Key_Down, ALT)
    choose(ui, "no")
    assert cells(ui) == [["no"], ["no"], ["yes"], ["no"]]
    assert ui.shown("Ill")["yes"] == f"{0.8 * 0.12345678901234:.1%}"


def test_formulas(ui):
    start(ui, "Ill")
    told = notices(ui)
    ui.press("XOR")
    assert cells(ui) == [["no"], ["yes"], ["yes"], ["no"]]
    retype(ui, "Formula", "Colt and not Hay fever\n")
    assert "Did you mean 'Cold'" in ui.text() and ui.find("Formula").selectedText().strip() == "Colt"
    show(ui, "Cold")
    show(ui, "Ill")
    assert ui.find("Formula").text() == "Colt and not Hay fever" and "not in use" in told.pop()
    retype(ui, "Formula", "Cold and not Hay fever\n")
    assert cells(ui) == [["no"], ["yes"], ["no"], ["no"]]
    click_cell(ui, 0)
    ui.type("y\n")
    assert ui.find("Formula").text() == "" and "formula of Ill was dropped" in told[-1]


def test_noisy_or_parameters_ranking_and_full_table(ui):
    start(ui, "Sneeze")
    ui.type("0.6\n")
    assert [line[0] for line in cells(ui)] == ["0.6", "0", "0.75", "0", "0.1"]
    ui.press("Full table")
    absent = [0.9 * 0.4 * 0.25, 0.9 * 0.4, 0.9 * 0.25, 0.9]
    assert [float(line[1]) for line in cells(ui)] == pytest.approx(absent)
    before = ui.net
    click_cell(ui, 0)
    ui.type("1\n")
    ui.key(Qt.Key_U, CTRL)
    assert ui.net is before
    ui.press("Ranking…")
    dialog = ui.panel("table").findChild(QDialog)
    ui.press("Weaker", dialog)
    ui.press("OK", dialog)
    assert ui.net.nodes["Sneeze"].distribution.ranking == (1, 0)


def test_a_huge_table_costs_only_what_is_on_screen(ui, monkeypatch):
    parents = [Node.chance(f"P{n}", list("abcdefghij")) for n in range(5)]
    asked, flags = [], SheetModel.flags
    monkeypatch.setattr(SheetModel, "flags", lambda *given: asked.append(1) or flags(*given))
    start(ui, "Big", Network([*parents, Node.chance("Big", YES_NO, [p.name for p in parents])]))
    ui.key(Qt.Key_A, CTRL)
    ui.window.grab()
    QTest.mouseClick(grid(ui).across.viewport(), LEFT, NO_KEYS, grid(ui).visualRect(grid(ui).currentIndex()).center())
    ui.window.grab()
    ui.type("0.25")
    ui.key(Qt.Key_Return, CTRL)
    assert np.array_equal(ui.net.nodes["Big"].rows, np.tile([0.25, 0.75], (100_000, 1)))
    ui.key(Qt.Key_Down, CTRL)
    assert grid(ui).place == (99_999, 0) and len(asked) < 1000
