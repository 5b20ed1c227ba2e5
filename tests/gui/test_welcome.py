import shutil

from PySide6.QtCore import Qt

from bnstudio.files import bundled
from bnstudio.gui.storage import recent
from tests.gui.driver import Driver


def test_one_click_on_a_card_shows_live_bars(ui):
    ui.settle()
    assert len(ui.window.welcome.cards) == len(list(bundled("samples").glob("*.json")))
    ui.press("Asia")
    assert ui.canvas.isVisible() and ui.shown("Smoker") == {"yes": "50.0%", "no": "50.0%"}
    assert ui.document.path is None and not recent.paths()


def test_a_recent_file_opens_from_the_keyboard(themed_app, qtbot, tmp_path):
    path = tmp_path / "R&D, <b>one.json"
    shutil.copy(bundled("samples/sprinkler.json"), path)
    recent.add(path)
    ui = Driver(qtbot)
    ui.settle()
    ui.find(path.name).setFocus()
    ui.key(Qt.Key.Key_Return)
    assert ui.document.path == path
    ui.close()


def test_the_cards_wrap_in_a_narrow_window(ui):
    ui.settle()
    ui.window.resize(800, 600)
    ui.settle()
    welcome = ui.window.welcome
    assert len({card.x() for card in welcome.cards}) == 2
    assert welcome.horizontalScrollBar().maximum() == 0
