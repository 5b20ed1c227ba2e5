"""Crashes, signals, exits and failed starts, most of them in a process of the real program."""

import os
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from PySide6.QtWidgets import QApplication

import bnstudio as bn
from bnstudio.editor.recovery import RecoveryFile, abandoned, stamp_of
from bnstudio.gui.crashes import CrashReporter, log_path
from bnstudio.gui.storage.restoring import offer_recovery
from tests.gui.file_dialogs import answer, showing

# The program as it is, with a user who does `{steps}` to the window `w` once the file is open.
PROGRAM = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from bnstudio.gui import app, window

def use(w):
    {steps}
    print("ready", flush=True)

def open_window(plain=window.open_window):
    w = plain()
    w.session.document.opened.connect(lambda: QTimer.singleShot(0, lambda: use(w)))
    return w

window.open_window = open_window
app.run(Path(sys.argv[1]))
"""
EDIT = "w.session.document.apply('Edit', w.session.net.replace(notes='an hour of work'))"
posix = pytest.mark.skipif(os.name != "posix", reason="Needs signals.")


@pytest.fixture
def model(tmp_path):
    bn.save(bn.Network([bn.Node.chance("Rain", ["yes", "no"], table=[0.2, 0.8])]), tmp_path / "rain.json")
    return tmp_path / "rain.json"


@pytest.fixture
def start(model):
    started = []

    def run(steps):
        command = [sys.executable, "-c", PROGRAM.format(steps=steps), model]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        assert started[-1].stdout.readline() == "ready\n"
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


def recovery_files(state_folder):
    return [path for path in state_folder.glob("recovery/*.recovery") if path.stat().st_size]


@posix
def test_work_is_offered_after_kill_9(ui, start, model, state_folder, qtbot):
    process = start(EDIT)
    qtbot.waitUntil(lambda: bool(recovery_files(state_folder)), timeout=60_000)
    offer_recovery(ui.window.workspace)
    assert not showing()  # its owner is alive
    process.send_signal(signal.SIGKILL)
    process.wait()

    offer_recovery(ui.window.workspace)
    assert "rain.json" in answer(ui, "Later")
    ui.act("recover")
    answer(ui, "Recover")
    assert ui.net.notes == "an hour of work" and ui.document.modified
    assert not abandoned() and len(recovery_files(state_folder)) == 1  # now this window's own
    ui.act("save")
    assert bn.load(model).notes == "an hour of work"
    assert not recovery_files(state_folder)


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_replaces_its_open_file_and_knows_whether_that_has_changed(ui, model, changed):
    crashed = RecoveryFile()
    crashed.write(bn.load(model).replace(notes="lost"), model, stamp_of(model))
    shutil.copy(crashed.path, crashed.path.with_stem("ownerless"))
    crashed.close()
    if changed:
        bn.save(bn.load(model).replace(notes="theirs"), model)
    ui.window.storage.open(model)
    ui.settle()
    ui.act("recover")
    answer(ui, "Recover")
    assert ui.net.notes == "lost"
    QApplication.instance().focusWindowChanged.emit(ui.window.windowHandle())
    ui.settle()
    assert changed or "Another program" not in ui.text()
    ui.act("save")
    if changed:
        assert "Another program has changed rain.json" in answer(ui, "Cancel")
    assert bn.load(model).notes == ("theirs" if changed else "lost")


@posix
def test_ctrl_c_ends_the_program_and_keeps_the_work(ui, start):
    process = start(EDIT)
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 130 and "next start" in said and "Traceback" not in said
    assert [entry.load().notes for entry in abandoned()] == ["an hour of work"]
    ui.act("recover")
    answer(ui, "Discard")
    assert not abandoned()


def test_quitting_while_the_workers_are_busy_exits_with_0(start):
    busy = "[each.submit('spin', lambda: any(_ < 0 for _ in range(10**12)), print) for each in w.session.workers[:3]]"
    assert start(f"{busy}; QTimer.singleShot(50, w.storage.quit)").wait(60) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_no_display_is_one_line():
    bare = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and not key.startswith(("QT", "XDG"))
    }
    run = subprocess.run([sys.executable, "-m", "bnstudio"], env=bare, capture_output=True, text=True)
    assert run.returncode == 1 and "needs a display" in run.stderr and run.stderr.count("\n") == 1


def test_giving_up_work_leaves_no_recovery_file(ui, state_folder):
    ui.document.apply("Edit", ui.net.replace(notes="second thoughts"))
    ui.window.storage.autosave.write()
    ui.settle()
    assert recovery_files(state_folder)
    ui.act("close")
    answer(ui, "Don't save")
    assert not list(state_folder.glob("recovery/*"))


def test_a_recovery_file_that_cannot_be_written_is_told(ui, state_folder):
    state_folder.mkdir(exist_ok=True)
    (state_folder / "recovery").write_text("in the way")
    ui.document.apply("Edit", ui.net.replace(notes="work"))
    ui.window.storage.autosave.write()
    ui.settle()
    assert "Cannot write a recovery file" in ui.text()


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("where", ["worker", "thread"])
def test_an_unexpected_exception_is_shown_once_logged_and_the_work_can_be_saved(ui, model, monkeypatch, where):
    def fail():
        if where == "worker":
            ui.session.jobs.submit("bug", lambda: 1 / 0, print)
        else:
            (thread := threading.Thread(target=lambda: 1 / 0)).start()
            thread.join()
        ui.settle()
        ui.settle()  # the report is queued by the event that ended the first wait

    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    monkeypatch.setattr("faulthandler.enable", lambda file: None)
    CrashReporter(ui.window).install()
    ui.window.storage.open(model)
    ui.settle()
    ui.document.apply("Edit", ui.net.replace(notes="work"))
    fail()
    assert "ZeroDivisionError" in answer(ui, "Save")
    assert bn.load(model).notes == "work"
    fail()
    assert not showing()
    assert log_path().read_text().count("ZeroDivisionError") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only X11 needs it.")
def test_a_missing_system_library_is_named_in_one_line(tmp_path):
    (tmp_path / "libxcb-cursor.so.0").touch()  # found first, and cannot be loaded
    broken = {**os.environ, "LD_LIBRARY_PATH": str(tmp_path), "QT_QPA_PLATFORM": "xcb", "DISPLAY": "unused"}
    run = subprocess.run([sys.executable, "-m", "bnstudio"], env=broken, capture_output=True, text=True)
    assert run.returncode == 1 and "libxcb-cursor0" in run.stderr and run.stderr.count("\n") == 1
