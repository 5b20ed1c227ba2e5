import configparser
import shlex
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextBrowser

from bnstudio.gui.dialogs.palette import Palette
from tests.gui.file_dialogs import answer, showing


def open_palette(ui):
    ui.key(Qt.Key.Key_P, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    (palette,) = showing(Palette)
    QTest.qWaitForWindowActive(palette)
    return palette


def test_the_palette_lists_every_action_and_runs_the_chosen_one(ui):
    ui.act("new")
    palette = open_palette(ui)
    assert palette.list.topLevelItemCount() == len(ui.window.workspace.actions) - 1
    ui.type("as save")
    assert [palette.list.currentItem().text(part) for part in range(3)] == ["Save as…", "File", "Ctrl+Shift+S"]
    palette.box.clear()
    ui.type("zoom")
    ui.key(Qt.Key.Key_Down)
    before = ui.canvas.camera.zoom
    ui.type("\n")
    assert not showing(Palette) and ui.canvas.camera.zoom < before


def test_the_palette_runs_nothing_that_is_unavailable(ui):
    open_palette(ui)
    ui.type("export svg\n")
    assert showing(Palette)
    ui.type("zzz\n")
    assert "No command" in ui.text(showing(Palette)[0])
    ui.key(Qt.Key.Key_Escape)


def test_the_sheet_has_every_shortcut_and_none_is_taken_twice(ui):
    ui.act("shortcuts")
    sheet = showing()[0].findChild(QTextBrowser).toPlainText()
    answer(ui, "Close")
    actions = ui.window.workspace.actions.values()
    assert "Double-click the canvas" in sheet
    assert all(action.shortcut().toString() in sheet for action in actions) or sys.platform == "darwin"
    keys = [keys.toString() for action in actions for keys in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_about_gives_the_version(ui):
    from importlib.metadata import version

    ui.act("about")
    assert version("bnstudio") in answer(ui, "Close")


@pytest.mark.skipif(sys.platform != "linux", reason="Desktop entries are for Linux.")
def test_the_desktop_entry_starts_this_installation(ui, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/opt/my tools/100%/python")
    ui.act("install_entry")
    answer(ui, "Close")
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / "applications/bnstudio.desktop")
    assert shlex.split(entry["Desktop Entry"]["Exec"]) == ["/opt/my tools/100%%/python", "-P", "-m", "bnstudio", "%f"]
    assert not QImage(str(tmp_path / "icons/hicolor/scalable/apps/bnstudio.svg")).isNull()
