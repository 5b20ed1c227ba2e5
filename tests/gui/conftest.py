import gc
import threading

import pytest

from tests.gui.driver import Driver


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    """Keeps settings and recovery files away from the user's own."""
    monkeypatch.setenv("BNSTUDIO_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture(scope="session")
def themed_app(qapp):
    from bnstudio.gui import theme

    theme.apply("light")
    return qapp


@pytest.fixture
def ui(themed_app, qtbot, state_folder):
    """A main window and the means to use it. Fails the test if a worker thread outlives the window."""
    gc.disable()  # as the program does: a collection on a worker could free a widget there
    driver = Driver(qtbot)
    yield driver
    driver.close()
    for thread in threading.enumerate():
        if thread.name.startswith("bnstudio"):
            thread.join(60)
            assert not thread.is_alive(), f"{thread.name} is still running"
    gc.collect(1)
    gc.enable()
