"""A diagnostician's whole job on the car sample. The numbers are checked by contracting the tables with numpy."""

import math

import numpy as np
import pytest

from bnstudio.display import percent
from tests.gui.exploring import add_finding, click_bar, click_row, reactivate, sample, type_into


def joint(net, names, findings, tables=None):
    """P(names, findings). The whole joint is too large, so einsum chooses an order."""
    axis = {name: index for index, name in enumerate(net.nodes)}
    operands = []
    for name, node in net.nodes.items():
        operands += [(tables or {}).get(name, node.table), [axis[member] for member in (*node.parents, name)]]
        if name in findings:
            operands += [np.array(node.states) == findings[name], [axis[name]]]
    return np.einsum(*operands, [axis[name] for name in names], optimize=("greedy", 10**6))


def worn(net, findings, tables=None):
    table = joint(net, ["Battery"], findings, tables)
    return table[1] / table.sum()


def information(net, name, findings):
    table = joint(net, ["Battery", name], findings)
    table /= table.sum()
    possible = table > 0
    return table[possible] @ np.log2(table[possible] / np.outer(table.sum(1), table.sum(0))[possible])


def test_from_findings_to_the_cause_its_reasons_the_next_test_and_the_trust_in_it(ui):
    ui.open(net := sample("car-diagnosis"))

    # What is known.
    ui.click("Starts", "no")
    ui.click("Age", "old")
    click_row(ui, ui.find("States", add_finding(ui, "headl")), 1)
    findings = {"Starts": "no", "Age": "old", "Lights": "dim"}
    assert f"P(e) = {joint(net, [], findings):.3g}" in ui.text(ui.panel("evidence"))

    # The likely cause, and what drove it.
    panel = ui.panel("insight")
    type_into(ui, "Choose the target…", "Battery\n", panel)
    reactivate(ui)
    now = worn(net, findings)
    assert panel.state.currentText() == "worn" and panel.belief.text() == ui.shown("Battery")["worn"] == percent(now)
    without = {name: worn(net, {n: s for n, s in findings.items() if n != name}) for name in findings}
    bars = panel.drivers.chart.bars
    assert [bar.key for bar in bars] == sorted(findings, key=lambda name: -abs(now - without[name]))
    for bar in bars:
        before = without[bar.key]
        weight = math.log2(now / (1 - now) * (1 - before) / before)
        assert bar.note == f"{percent(before)} without it · weight {weight:+.2f} bits"

    # The best next test, among the things that can be checked.
    ui.press("What next", panel)
    view = panel.observations
    view.among.setCurrentText("End nodes")
    ui.settle()
    tests = {
        name: information(net, name, findings) for name in net.nodes.keys() - findings if not net.dag.children[name]
    }
    assert {name: bits for name, bits, _ in view.chart.grid().rows} == pytest.approx(tests, abs=1e-12)
    best = max(tests, key=tests.get)
    click_bar(ui, view.chart, 0)
    assert ui.session.selection.nodes == (best,) and ui.canvas.picture.marks.nodes[best].tint == 1
    states = net.nodes[best].states
    assert [bar.value for bar in view.outcomes.bars] == [percent(worn(net, findings | {best: s})) for s in states]
    click_bar(ui, view.outcomes, 1)
    findings[best] = states[1]
    assert ui.net.evidence == findings and best not in [bar.key for bar in view.chart.bars]

    # How far to trust it.
    ui.press("Which numbers", panel)
    cells = []
    ui.session.cell_requested.connect(lambda *cell: cells.append(cell))
    click_bar(ui, panel.numbers.chart, 0)
    assert cells == [("Battery", 2, 0)]
    ends = []
    for step in (-0.1, 0.1):
        table = net.nodes["Battery"].table + np.array([[0, 0], [0, 0], [step, -step]])
        ends.append(worn(net, findings, {"Battery": table}))
    assert [end for end, _ in panel.numbers.chart.bars[0].reaches] == pytest.approx(ends)

    # Keep it.
    ui.act("save_case")
    ui.type("Monday\n")
    assert (ui.net.cases[-1].name, ui.net.cases[-1].evidence) == ("Monday", findings)
