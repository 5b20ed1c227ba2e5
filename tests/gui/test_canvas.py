import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import bnstudio as bn
from bnstudio.editor import removal
from bnstudio.editor.selection import Selection
from bnstudio.files import bundled
from bnstudio.gui.canvas.hits import node_handles
from bnstudio.gui.canvas.scene import Scene
from bnstudio.model import edits
from tests import brute_force
from tests.gui.driver import LEFT, NO_KEYS
from tests.networks import bare, random_network, restaurant

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def asia(ui):
    ui.open(bn.load(bundled("samples/asia.json")))
    return ui


def view_point(ui, point):
    return ui.canvas.camera.to_view(point).toPoint()


def test_a_click_observes_and_another_retracts(ui):
    ui.open(restaurant())
    assert ui.shown("N") == {"low": "44.5%", "high": "55.5%"}
    ui.click("L", "good")
    assert ui.shown("N") == {"low": "31.2%", "high": "68.8%"}
    assert ui.canvas.picture.state_lines("N")[0].before == pytest.approx(0.4452)
    assert "1 finding · P(e) = 0.6" in ui.text()
    ui.click("L", "good")
    assert not ui.net.evidence
    assert ui.shown("N")["low"] == "44.5%"


def test_shift_click_rules_a_state_out(ui):
    ui.open(restaurant())
    ui.click("Q", "bad", SHIFT)
    assert ui.shown("Q") == {"bad": "0%", "normal": "62.5%", "good": "37.5%"}
    ui.click("Q", "bad", SHIFT)
    assert not ui.net.evidence


def test_a_tiny_probability_never_reads_zero(ui):
    ui.open(bn.Network([bn.Node.chance("A", ["rare", "never", "usual"], table=[1e-12, 0, 1 - 1e-12])]))
    assert ui.shown("A") == {"rare": "<0.01%", "never": "0%", "usual": ">99.9%"}


def test_impossible_evidence_and_bad_rows_are_explained_and_grey_the_bars(asia):
    asia.click("Tuberculosis", "yes")
    asia.click("Either", "no")
    assert asia.canvas.picture.stale
    assert "impossible" in asia.text(asia.canvas)
    asia.press("Undo", asia.canvas)
    assert not asia.canvas.picture.stale
    asia.document.edit("Spoil", edits.set_rows, "Smoker", [0.3, 0.4])
    asia.settle()
    assert asia.canvas.picture.stale
    assert "'Smoker' is unfinished: row 1 sums to 0.7" in asia.text(asia.canvas)


def test_a_network_too_large_offers_sampling_and_never_does_it_unasked(ui, monkeypatch):
    monkeypatch.setenv("BNSTUDIO_MEMORY_GB", "0.02")
    arcs = [f"r{a:02}>c{a:02}_{b:02} r{b:02}>c{a:02}_{b:02}" for a in range(26) for b in range(a)]
    net = bare(" ".join(arcs))
    rng = np.random.default_rng(0)
    for name in net.nodes:
        net = edits.set_rows(net, name, rng.dirichlet([9, 9], net.nodes[name].row_count))
    ui.open(net.replace(evidence={name: "s0" for name in net.nodes if name.startswith("c")}))
    assert ui.shown("r00")["s0"] == "–"
    ui.press("Estimate by sampling")
    assert ui.shown("r00")["s0"][0] in "≈<>"
    assert "approximate" in ui.text(ui.canvas)


def test_a_cycle_is_refused_and_shown_while_dragging(ui):
    ui.open(bare("A>B B>C"))
    before = ui.net
    ui.act("tool_arc")
    ui.drag(ui.at("C"), ui.at("A"), drop=False)
    assert "cycle" in ui.canvas.gesture.hint
    assert {arc for arc, mark in ui.canvas.picture.marks.arcs.items() if mark.tone == "red"} == set(before.arcs)
    ui.canvas.grab()
    QTest.mouseRelease(ui.canvas, LEFT, NO_KEYS, ui.at("A"))
    assert ui.net is before
    assert not ui.canvas.picture.marks.arcs


def test_the_handle_draws_an_arc_and_its_end_can_be_moved(ui):
    ui.open(bare("", lone="ABC"))
    QTest.mouseMove(ui.canvas, ui.at("A"))
    ui.drag(view_point(ui, node_handles(ui.canvas.scene, "A")["connect"]), ui.at("B"))
    assert ui.net.arcs == (("A", "B"),)
    tail, head = ui.canvas.scene.segment(("A", "B"))
    QTest.mouseMove(ui.canvas, QPoint(2, 2))
    QTest.mouseClick(ui.canvas, LEFT, NO_KEYS, view_point(ui, (tail + head) / 2))
    ui.drag(view_point(ui, head), ui.at("C"))
    assert ui.net.arcs == (("A", "C"),)


def test_adding_and_naming_a_node_is_one_step_and_a_taken_name_is_refused(ui):
    ui.open(bn.Network())
    ui.add_node("Rain", 200, 200)
    ui.add_node("Rain", 500, 200)
    assert ui.canvas.naming.editor.isVisible()
    ui.type("Wet grass\n")
    assert list(ui.net.nodes) == ["Rain", "Wet grass"]
    ui.act("undo")
    assert list(ui.net.nodes) == ["Rain"]


def test_a_drag_moves_the_selection_in_one_step_and_escape_abandons_it(asia):
    before = asia.net
    asia.drag(QPoint(3, 3), asia.at("Tuberculosis"))
    assert asia.session.selection.nodes == ("Asia", "Tuberculosis")
    asia.drag(asia.at("Asia"), asia.at("Asia") + QPoint(40, 0), drop=False)
    asia.key(Qt.Key.Key_Escape)
    assert asia.canvas.scene.net is before
    asia.drag(asia.at("Asia"), asia.at("Asia") + QPoint(40, 0))
    moved = {name for name, place in asia.net.diagram.positions.items() if place != before.diagram.positions[name]}
    assert moved == {"Asia", "Tuberculosis"}
    assert asia.net.nodes is before.nodes
    assert asia.document.history.count() == 1


def test_a_network_can_be_drawn_and_observed_with_the_keyboard_alone(ui):
    ui.open(bn.Network())
    ui.type("nCause\nnEffect\n")
    ui.key(Qt.Key.Key_Up, CONTROL)
    ui.key(Qt.Key.Key_Down, CONTROL | SHIFT)
    ui.type("l2t")
    assert ui.net.arcs == (("Cause", "Effect"),)
    assert ui.net.evidence == {"Effect": "no"}
    assert ui.session.targets == ("Cause", "Effect")


def test_deleting_a_parent_keeps_the_childs_belief(asia):
    expected = brute_force.posterior(asia.net, ["XRay"])
    asia.click("Either")
    asia.key(Qt.Key.Key_Delete)
    assert asia.net.nodes["XRay"].table == pytest.approx(expected)


def test_copy_and_paste_bring_the_arcs_within_the_selection(asia):
    asia.session.select_nodes(["Smoker", "Cancer"])
    asia.key(Qt.Key.Key_C, CONTROL)
    asia.open(bn.Network())
    asia.key(Qt.Key.Key_V, CONTROL)
    assert asia.net.arcs == (("Smoker", "Cancer"),)
    asia.act("duplicate")
    assert len(asia.net.arcs) == 2
    assert len(asia.session.selection.nodes) == 2


def test_align_colour_group_and_arrange_are_undone_exactly(asia):
    before = asia.net
    asia.session.select_nodes(["Asia", "Cancer", "Dyspnoea"])
    for key in ("align_left", "distribute_vertical", "color_teal", "group"):
        asia.act(key)
    asia.type("Three\n")
    assert len({asia.canvas.scene.box(name).left() for name in ("Asia", "Cancer", "Dyspnoea")}) == 1
    assert asia.net.diagram.groups[0].label == "Three"
    asia.act("arrange")
    asia.document.history.setIndex(0)
    assert asia.net is before


def test_find_and_relatives_select_nodes(asia):
    asia.act("find")
    asia.type("lung\n")
    assert asia.session.selection.nodes == ("Cancer",)
    asia.act("select_blanket")
    assert set(asia.session.selection.nodes) == {"Smoker", "Tuberculosis", "Either"}


def test_the_context_menu_intervenes(asia):
    QTest.mouseClick(asia.canvas, Qt.MouseButton.RightButton, NO_KEYS, asia.at("Cancer"))
    menu = QApplication.activePopupWidget()
    states = next(action.menu() for action in menu.actions() if action.text() == "&Intervene")
    states.aboutToShow.emit()
    states.actions()[0].trigger()
    menu.close()
    asia.settle()
    assert asia.shown("Smoker")["yes"] == "50.0%"
    assert asia.shown("Either")["yes"] == "100%"
    assert asia.canvas.picture.marks.arcs["Smoker", "Cancer"].faded


def test_a_node_with_many_states_shows_the_likeliest_and_offers_the_rest(ui):
    weights = np.arange(1.0, 101)
    ui.open(bn.Network([bn.Node.chance("Year", [f"y{n}" for n in range(100)], table=weights / weights.sum())]))
    assert list(ui.shown("Year")) == [*(f"y{n}" for n in range(89, 100)), None]
    QTest.mouseClick(ui.canvas, LEFT, NO_KEYS, view_point(ui, ui.canvas.picture.state_box("Year", 11).center()))
    menu = ui.canvas.findChild(QMenu)
    menu.actions()[42].trigger()
    menu.close()
    ui.settle()
    assert ui.shown("Year")["y42"] == "100%"


def test_zooming_keeps_the_point_under_the_mouse(asia):
    anchor = QPointF(300, 200)
    point = asia.canvas.camera.to_diagram(anchor)
    asia.canvas.camera.zoom_by(2.5, anchor)
    assert asia.canvas.camera.to_view(point).toTuple() == pytest.approx(anchor.toTuple())


def test_a_drag_at_the_edge_scrolls_until_it_is_dropped(asia):
    right_edge = asia.canvas.camera.area.right()
    end = QPoint(asia.canvas.width() + 30, 200)
    asia.drag(asia.at("Smoker"), end, drop=False)
    asia.qtbot.waitUntil(lambda: asia.canvas.camera.area.right() > right_edge + 200)
    QTest.mouseRelease(asia.canvas, LEFT, NO_KEYS, end)
    assert asia.net.diagram.positions["Smoker"][0] > right_edge + 200
    origin = asia.canvas.camera.origin
    QTest.qWait(50)
    assert asia.canvas.camera.origin == origin


def test_nodes_added_from_the_keyboard_stay_in_view(ui):
    ui.open(bn.Network())
    view = ui.canvas.camera.area
    for name in "ABCDEFGH":
        ui.type(f"n{name}\n")
    assert ui.canvas.camera.area == view
    assert len(ui.net.nodes) == 8 and view.contains(ui.canvas.scene.extent)


def test_an_arc_stops_at_a_badge_of_its_child():
    net = edits.move_nodes(
        bn.Network([bn.Node.chance("A", ["a", "b"]), bn.Node.chance("B", ["a", "b"], ["A"])]),
        {"A": (0, 0), "B": (0, 200)},
    )
    scene = Scene(net)
    on_the_way, beside = np.array([[-20.0, 150, 20, 170]]), np.array([[30.0, 150, 70, 170]])
    assert scene.segments_stopping_at(on_the_way, np.array([1]))[0, 3] == pytest.approx(149)
    assert np.allclose(scene.segments_stopping_at(beside, np.array([1])), scene.segments)
    assert np.allclose(scene.segments_stopping_at(on_the_way, np.array([0])), scene.segments)


def test_a_banner_covers_no_node_of_a_fitted_diagram(asia):
    asia.click("Tuberculosis", "yes")
    asia.click("Either", "no")
    banner = asia.canvas.banners[1]
    assert banner.isVisible()
    assert not asia.canvas.camera.transform.mapRect(asia.canvas.scene.extent).intersects(banner.geometry().toRectF())


def test_a_notice_about_an_edit_leaves_when_it_is_undone(asia):
    asia.click("Smoker")
    asia.press("Add a state")
    asia.type("former\n")
    assert "made up" in asia.text(asia.canvas)
    asia.act("undo")
    assert "made up" not in asia.text(asia.canvas)


def test_a_node_at_the_edge_is_revealed_by_a_short_move(asia):
    camera = asia.canvas.camera
    camera.pan(QPointF(0, -40))
    before = camera.origin
    asia.session.select_nodes(["Smoker"], reveal=True)
    assert camera.area.contains(asia.canvas.scene.box("Smoker"))
    assert (camera.origin - before).manhattanLength() < 50


def random_edit(net, rng):
    name, other = rng.choices(list(net.nodes), k=2)
    state, fresh = rng.choice(net.nodes[name].states), f"x{rng.random():.5f}" * rng.randint(1, 6)
    arc = rng.choice(net.arcs or [(name, other)])
    change, *arguments = rng.choice(
        [
            (edits.add_node, bn.Node.chance(fresh, ["a", "b"]), (rng.randrange(900), rng.randrange(600))),
            (removal.delete, [name] * (len(net.nodes) > 4)),
            (edits.add_arc, name, other),
            (edits.remove_arc, *arc),
            (edits.reverse_arc, *arc),
            (edits.rename_node, name, fresh),
            (edits.add_state, name, fresh),
            (edits.remove_state, name, state),
            (edits.set_kind, name, rng.choice(["chance", "deterministic", "noisy-max"])),
            (edits.move_nodes, {name: (rng.randrange(900), rng.randrange(600))}),
            (edits.set_finding, name, rng.choice([state, None])),
            (edits.add_group, fresh, [name, other]),
        ]
    )
    return lambda net: change(net, *arguments)


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_the_scene_equals_a_fresh_one_and_undo_returns_the_original(ui, seed):
    rng = random.Random(seed)
    ui.open(random_network(seed, size=8))
    original, first_look = ui.net, ui.canvas.grab().toImage()
    for step in range(80):
        if step % 7 == 6:
            ui.document.history.undo()
        else:
            ui.document.edit("Edit", random_edit(ui.net, rng))
        scene, fresh = ui.canvas.scene, Scene(ui.net)
        assert scene.net is ui.net
        assert scene.names == fresh.names
        assert np.array_equal(scene.bounds, fresh.bounds)
        assert np.array_equal(scene.segments, fresh.segments)
    ui.document.history.setIndex(0)
    ui.session.select(Selection())
    ui.settle()
    assert ui.net is original
    above_notices = first_look.rect().adjusted(0, 0, 0, -110)
    assert ui.canvas.grab().toImage().copy(above_notices) == first_look.copy(above_notices)
