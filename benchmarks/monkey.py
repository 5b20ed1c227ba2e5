"""The tests' monkey for 20,000 moves: counts exceptions, and follows memory. Run it in the development environment."""

import argparse
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import print_table

_ROUND = 2000


class _Waiter:
    """What the tests' driver needs of pytest-qt."""

    @staticmethod
    def waitUntil(condition: Callable[[], bool], timeout: int = 5000) -> None:
        from PySide6.QtWidgets import QApplication

        deadline = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < deadline, "The window did not settle."
            QApplication.processEvents()
            time.sleep(0.002)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BNSTUDIO_STATE_DIR"] = folder
        sys.exit(_run(options.moves, options.seed))


def _run(moves: int, seed: int) -> int:
    from bnstudio.gui.app import make_application
    from tests.gui.driver import Driver
    from tests.gui.monkey import Monkey

    app, exceptions, rows = make_application(), [], []

    def record(kind: type, error: BaseException, trace: object) -> None:
        exceptions.append(kind)
        traceback.print_exception(error)

    sys.excepthook = record
    ui = Driver(_Waiter)
    monkey = Monkey(ui, seed)
    for done in range(0, moves, _ROUND):
        monkey.run(count := min(_ROUND, moves - done))
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        cells = done + count, len(exceptions), monkey.checks, len(app.allWidgets()), round(resident)
        rows.append([f"{cell:,}" for cell in cells])
    ui.close()
    print_table("Monkey", ("moves", "exceptions", "checks of the beliefs", "widgets", "memory, MB"), rows)
    return int(bool(exceptions))


if __name__ == "__main__":
    main()
