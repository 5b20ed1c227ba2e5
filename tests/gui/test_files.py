import errno
import os
import shutil
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit

import bnstudio as bn
from bnstudio.files import bundled
from bnstudio.gui.storage import recent
from tests.gui.driver import LEFT, NO_KEYS, Driver
from tests.gui.file_dialogs import answer, choose_file, file_name_box, showing

ASIA = bundled("samples/asia.json")
AMBIGUOUS_UAI = """BAYES
3
2 2 2
3
1 0 # A
1 1 # B
3 0 1 2 # C

2 0.5 0.5
2 0.5 0.5
8 0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6
"""
BIF = """network rain {}
variable Rain { type discrete [2] { yes, no }; }
variable Wet { type discrete [2] { yes, no }; }
probability (Rain) { table 0.2, 0.8; }
probability (Wet | Rain) { (yes) 0.9, 0.1; (no) %s; }
"""


@pytest.fixture
def model(ui, tmp_path):
    """The path of a native file that is open."""
    path = tmp_path / "clinic.json"
    shutil.copy(ASIA, path)
    open_file(ui, path)
    return path


def open_file(ui, path):
    ui.window.storage.open(path)
    ui.settle()


def edit(ui, notes="mine"):
    ui.document.apply("Edit the notes", ui.net.replace(notes=notes))


def hold(worker):
    """Keeps a worker busy until the event that is returned is set."""
    gate = threading.Event()
    worker.submit(gate, lambda: gate.wait(20), lambda _: None)
    return gate


def drop(ui, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    ui.window.dropEvent(QDropEvent(QPointF(200, 200), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
    ui.settle()


def test_a_new_model_is_saved_and_opened_again(ui, tmp_path):
    ui.act("new")
    ui.add_node("Rain", 200, 200)
    drawn = ui.net
    ui.act("save")
    choose_file(ui, tmp_path / "weather v1.2")
    path = tmp_path / "weather v1.2.json"
    assert bn.load(path) == drawn
    assert not ui.window.isWindowModified()
    ui.act("new")
    assert not ui.net.nodes
    ui.act("open")
    choose_file(ui, path)
    assert (ui.net, ui.document.path, recent.paths()) == (drawn, path, [path])


def test_an_added_suffix_overwrites_nothing_unasked(ui, model, tmp_path):
    other = tmp_path / "other.json"
    other.write_text("precious")
    for choice, replaced in (("Cancel", False), ("Replace", True)):
        ui.act("save_as")
        choose_file(ui, tmp_path / "other")
        assert "Replace other.json?" in answer(ui, choice)
        assert (other.read_text() != "precious") == replaced


def test_an_import_is_laid_out_tells_what_changed_and_is_never_overwritten(ui, tmp_path):
    original = tmp_path / "rain.bif"
    original.write_text(BIF % "0.33, 0.66")
    open_file(ui, original)
    positions = ui.net.diagram.positions
    assert positions["Rain"][1] < positions["Wet"][1]
    ui.press("Details…")
    assert showing()[0].findChild(QPlainTextEdit).toPlainText() == "\n\n".join(bn.read(original).notices) != ""
    answer(ui, "Close")
    ui.act("save")
    assert file_name_box().text() == "rain.json"
    choose_file(ui, "rain.json")
    assert original.read_text() == BIF % "0.33, 0.66"
    assert bn.load(tmp_path / "rain.json") == ui.net


def test_neither_a_sample_nor_an_import_named_json_can_be_saved_over(ui, tmp_path):
    disguised = tmp_path / "rain.json"
    disguised.write_text(BIF % "0.5, 0.5")
    for path in (disguised, ASIA):
        before = path.read_bytes()
        open_file(ui, path)
        ui.act("save")
        showing(QFileDialog)[0].setOption(QFileDialog.Option.DontConfirmOverwrite)
        choose_file(ui, path)
        assert "another name" in answer(ui, "Cancel")
        assert path.read_bytes() == before


@pytest.mark.parametrize("step", ["new", "close", "quit", "drop"])
def test_unsaved_work_is_asked_about(ui, model, step):
    def take_step():
        drop(ui, bundled("samples/sprinkler.json")) if step == "drop" else ui.act(step)

    edit(ui)
    take_step()
    assert "clinic.json" in answer(ui, "Cancel")
    assert ui.window.isVisible() and ui.net.notes == "mine"
    take_step()
    answer(ui, "Save")
    assert bn.load(model).notes == "mine"
    assert not ui.window.isVisible() or ui.net.notes != "mine"


def test_not_saving_leaves_the_file_and_a_cancelled_save_leaves_the_window(ui, model):
    edit(ui)
    ui.act("new")
    answer(ui, "Don't save")
    assert model.read_bytes() == ASIA.read_bytes()
    edit(ui)
    ui.act("close")
    answer(ui, "Save")
    showing(QFileDialog)[0].reject()
    assert ui.window.isVisible() and ui.document.modified


def test_edits_made_while_a_file_loads_are_asked_about(ui, model):
    gates = hold(ui.session.jobs), hold(ui.session.disk)
    ui.window.storage.open(bundled("samples/sprinkler.json"))
    edit(ui)
    for gate in gates:
        gate.set()
    ui.settle()
    answer(ui, "Cancel")
    assert ui.net.notes == "mine"


def test_opening_the_same_file_and_saving_shows_what_was_saved(ui, model):
    edit(ui)
    open_file(ui, model)
    answer(ui, "Save")
    assert ui.net.notes == bn.load(model).notes == "mine"


def test_quit_asks_in_every_window(ui, model, qtbot):
    second = Driver(qtbot)
    edit(second)
    ui.act("quit")
    assert not ui.window.isVisible() and second.window.isVisible()
    assert "Untitled" in answer(second, "Don't save")
    assert not second.window.isVisible()
    second.close()


def test_closing_waits_for_saves_under_way(ui, model):
    gate = hold(ui.session.disk)
    for notes in ("first", "second"):
        edit(ui, notes)
        ui.window.workspace.actions["save"].trigger()
    ui.window.close()
    assert ui.window.isVisible() and not showing()
    gate.set()
    ui.settle()
    assert not ui.window.isVisible()
    assert bn.load(model).notes == "second"


def test_a_full_disk_keeps_the_model_open_and_the_file_whole(ui, model, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    edit(ui)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        ui.act("close")
        answer(ui, "Save")
    assert ui.window.isVisible() and ui.document.modified
    assert model.read_bytes() == ASIA.read_bytes()
    assert "No space left" in answer(ui, "Try again")
    assert bn.load(model).notes == "mine"
    assert not ui.window.isVisible()


def test_a_read_only_file_can_be_saved_elsewhere(ui, model, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "access", lambda path, mode: path != model)  # as root, permissions would not bite
    edit(ui)
    ui.act("save")
    assert "read-only" in answer(ui, "Save as…")
    choose_file(ui, tmp_path / "mine.json")
    assert bn.load(tmp_path / "mine.json").notes == "mine"


@pytest.mark.parametrize(
    ("choices", "on_disk", "in_window"),
    [
        (["Cancel"], "theirs", "mine"),
        (["Replace"], "mine", "mine"),
        (["Open the other version", "Don't save"], "theirs", "theirs"),
    ],
)
def test_a_file_changed_by_another_program(ui, model, choices, on_disk, in_window):
    bn.save(ui.net.replace(notes="theirs"), model)
    edit(ui)
    ui.act("save")
    for choice in choices:
        answer(ui, choice)
    assert (bn.load(model).notes, ui.net.notes) == (on_disk, in_window)


def test_coming_back_to_the_window_tells_of_a_changed_file(ui, model, qtbot):
    other = Driver(qtbot)
    bn.save(ui.net.replace(notes="theirs"), model)
    other.close()
    ui.window.activateWindow()
    QTest.qWaitForWindowActive(ui.window)
    ui.settle()
    ui.press("Open it again")
    assert ui.net.notes == "theirs"


def test_a_bad_file_names_its_fault_and_costs_nothing(ui, model, tmp_path):
    edit(ui)
    (tmp_path / "<b>bad.bif").write_text(BIF % "0.5 oops")
    open_file(ui, tmp_path / "<b>bad.bif")
    said = answer(ui, "Close")
    assert "<b>bad.bif" in said and "line 5" in said.lower()
    model.unlink()
    open_file(ui, model)
    assert "No such file" in answer(ui, "Close")
    assert (ui.net.notes, recent.paths()) == ("mine", [])


def test_an_ambiguous_uai_file_asks_for_its_order(ui, tmp_path):
    path = tmp_path / "gum.uai"
    path.write_text(AMBIGUOUS_UAI)
    open_file(ui, path)
    answer(ui, "aGrUM or pyAgrum")
    assert ui.net.nodes["2"].table[1, 0].tolist() == [0.2, 0.8]
    open_file(ui, path)
    answer(ui, "Another program")
    assert ui.net.nodes["2"].table[1, 0].tolist() == [0.3, 0.7]
