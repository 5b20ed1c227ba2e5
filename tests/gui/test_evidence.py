import dataclasses
import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from bnstudio.analysis.conflict import explain_conflict
from bnstudio.display import percent
from bnstudio.editor.evidence_marks import blamed_cell
from bnstudio.gui.dialogs.form import EditDialog
from bnstudio.model import edits
from bnstudio.model.distributions import Table
from bnstudio.model.findings import Do
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from tests import brute_force
from tests.gui.exploring import LEFT, add_finding, click_row, copied_rows, dialog, sample, type_into
from tests.gui.file_dialogs import showing


def test_every_kind_of_finding_is_added_by_search(ui):
    ui.open(sample("asia"))
    click_row(ui, ui.find("States", add_finding(ui, "dysp")), 0)
    click_row(ui, ui.find("States to rule out", add_finding(ui, "asia", "Ruled out")), 1)
    ui.press("Enter", dialog())
    click_row(ui, ui.find("States", add_finding(ui, "bronch", "Intervention")), 1)
    before = brute_force.posterior(ui.net, ["XRay"], ui.net.evidence)[0]
    form = add_finding(ui, "xray", "Likelihood")
    type_into(ui, "Likelihood of yes", "0,8", form)
    type_into(ui, "Likelihood of no", "20%", form)
    expected = {"Dyspnoea": "yes", "Asia": {"yes"}, "Bronchitis": Do("no"), "XRay": {"yes": 0.8, "no": 0.2}}
    after = brute_force.posterior(ui.net, ["XRay"], expected)[0]
    assert "Only ratios count" in ui.text(form) and f"{percent(before)} → {percent(after)}" in ui.text(form)
    ui.press("Enter", form)

    assert ui.net.evidence == expected
    panel = ui.panel("evidence")
    assert f"P(e) = {brute_force.joint(ui.net, expected).sum():.3g}" in ui.text(panel)
    QTest.keyClick(panel.list, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert {row[1] for row in copied_rows()[1:]} == {"observed", "ruled out", "likelihood", "intervention"}


@pytest.mark.parametrize(("typed", "reason"), [("many", "For 'yes'"), ("-1", "0 or more"), ("0", "only zero")])
def test_a_bad_likelihood_stays_in_the_dialog_with_its_reason(ui, typed, reason):
    ui.open(sample("asia", evidence={"XRay": {"yes": 3, "no": 0}}))
    ui.session.select_nodes(["XRay"])
    ui.act("likelihood")
    type_into(ui, "Likelihood of yes", typed + "\n", dialog())
    assert reason in ui.text(dialog()) and ui.net.evidence["XRay"] == {"yes": 3, "no": 0}
    dialog().reject()


def test_a_number_finds_its_interval(ui):
    heat = Node.chance("Heat", ["cool", "warm"], table=[0.5, 0.5], intervals=[(0, 37.5), (37.5, 45)])
    ui.open(Network([heat]))
    type_into(ui, "Number", "50\n", add_finding(ui, "heat"))
    assert "50 lies in none of the intervals" in ui.text(dialog())
    type_into(ui, "Number", "38,2\n", dialog())
    assert ui.net.evidence == {"Heat": "warm"} and not showing(EditDialog)


def test_a_finding_is_switched_off_and_on_and_retracted_in_place(ui):
    ui.open(sample("asia", evidence={"XRay": "yes", "Smoker": "no"}))
    findings = ui.panel("evidence").list
    order = [line.node for line in findings.lines]
    row = order.index("XRay")
    QTest.mouseClick(findings.viewport(), LEFT, pos=findings.switch_at(row))
    ui.settle()
    assert ui.net.muted == {"XRay": "yes"} and [line.node for line in findings.lines] == order
    assert ui.shown("Cancer")["yes"] == percent(brute_force.posterior(ui.net, ["Cancer"], {"Smoker": "no"})[0])
    QTest.keyClick(findings, Qt.Key.Key_Space)
    assert ui.net.evidence == {"XRay": "yes", "Smoker": "no"}
    ui.session.select_nodes(["XRay"])
    ui.act("mute")
    QTest.mouseClick(findings.viewport(), LEFT, pos=QPoint(findings.width() - 12, findings.switch_at(row).y()))
    ui.settle()
    assert not ui.net.muted and [line.node for line in findings.lines] == ["Smoker"]


def test_the_baseline_is_pinned_and_released(ui):
    ui.open(sample("asia", evidence={"Smoker": "yes"}))
    panel = ui.panel("evidence")
    ui.press("Pin these findings", panel)
    ui.click("XRay", "yes")
    assert "given Smoker = yes" in ui.text(panel)
    assert ui.session.live.answer.baseline["Cancer"]["yes"] == pytest.approx(0.1)
    ui.act("unpin_baseline")
    assert ui.session.live.answer.baseline["Cancer"]["yes"] == pytest.approx(0.055)


@pytest.mark.parametrize(("bronchitis", "verdict"), [("yes", "fit together"), ("no", "are at odds")])
def test_the_conflict_measure_is_put_in_words(ui, bronchitis, verdict):
    findings = {"Bronchitis": bronchitis, "Dyspnoea": "yes"}
    ui.open(net := sample("asia", evidence=findings))
    alone = math.prod(brute_force.joint(net, {name: state}).sum() for name, state in findings.items())
    measure = math.log(alone / brute_force.joint(net, findings).sum())
    said = ui.text(ui.panel("evidence"))
    assert verdict in said and f"measure: {measure:.3g}".replace("-", "−") in said


def test_impossible_findings_are_explained_marked_and_retracted(ui):
    ui.open(sample("asia", evidence={"Smoker": "yes", "Tuberculosis": "yes", "Either": "no"}))
    ui.press("Show why", ui.canvas)
    panel = ui.panel("evidence")
    assert "These 2 findings are impossible together" in ui.text(panel)
    assert {name for name in ui.net.nodes if "✕ conflict" in ui.badges(name)} == {"Tuberculosis", "Either"}
    assert {name for name in ui.net.nodes if "0 in table" in ui.badges(name)} == {"Either"}
    cells = []
    ui.session.cell_requested.connect(lambda *cell: cells.append(cell))
    either = ui.net.nodes["Either"]
    ui.press(f"Go to cell: {either.title}", panel)
    ((name, row, column),) = cells
    assert (name, column) == ("Either", 1) and "Tuberculosis = yes" in either.row_condition(row)
    ui.press("Retract: Tuberculosis", panel)
    assert ui.net.evidence == {"Smoker": "yes", "Either": "no"}
    assert "impossible" not in ui.text(panel) and "0 in table" not in ui.badges("Either")


def test_the_blamed_cell_is_a_zero_whose_lifting_ends_the_conflict():
    copy = [[1, 0, 0], [0, 0.5, 0.5], [0, 0.5, 0.5]]
    chain = [Node.chance(child, list("xyz"), [parent], copy) for parent, child in ("AB", "BC", "CD")]
    net = Network([Node.chance("A", list("xyz"), table=[0.2, 0.3, 0.5]), *chain])
    findings = {"A": "z", "D": "x"}
    conflict = explain_conflict(net, findings)
    assert conflict.tables == ("B", "C", "D")
    for name in conflict.tables:
        rows, cell = np.array(net.nodes[name].rows), blamed_cell(conflict, name)
        assert rows[cell] == 0
        rows[cell] = 0.1
        lifted = net.with_nodes(dataclasses.replace(net.nodes[name], distribution=Table(rows)))
        assert brute_force.joint(lifted, findings).sum() > 0


def test_the_panel_follows_a_renaming_and_another_model(ui):
    ui.open(sample("asia", evidence={"Smoker": "yes"}))
    panel = ui.panel("evidence")
    ui.act("pin_baseline")
    ui.document.edit("Rename", edits.rename_node, "Smoker", "<b>Smokes")
    ui.settle()
    assert [line.node for line in panel.list.lines] == ["<b>Smokes"]
    ui.open(Network())
    assert not panel.list.lines and "P(e)" not in ui.text(panel)
