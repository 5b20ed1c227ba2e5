"""The window: start-up, frames, edits, and the longest time that anything holds the GUI thread.

It uses the display if there is one, and otherwise paints offscreen.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import print_table

_STARTS = 5
# Runs the real program, and prints the time at which the window is first painted and at which it first shows beliefs.
_WATCHED_START = """
import os, sys, time
from bnstudio.gui.canvas.view import Canvas
from bnstudio.gui.window import MainWindow
paint = Canvas.paintEvent
def window_painted(window, event):
    print("window", time.time(), flush=True)
    if len(sys.argv) == 1:
        os._exit(0)
def canvas_painted(canvas, event):
    paint(canvas, event)
    if canvas.session.live.beliefs is not None:
        print("beliefs", time.time(), flush=True)
        os._exit(0)
MainWindow.paintEvent, Canvas.paintEvent = window_painted, canvas_painted
from bnstudio.cli.main import main
main()
"""


def generated(size: int):
    """A layered network whose arcs stay near each other, as in a model of a long process."""
    import numpy as np

    import bnstudio as bn

    rng = np.random.default_rng(size)
    states = rng.integers(2, 5, size)
    nodes = []
    for index in range(size):
        parents = sorted({int(p) for p in index - rng.integers(1, 12, rng.integers(1, 3)) if p >= 0})
        table = rng.dirichlet(np.ones(states[index]), int(np.prod(states[parents])))
        nodes.append(
            bn.Node.chance(f"n{index}", [f"s{s}" for s in range(states[index])], [f"n{p}" for p in parents], table)
        )
    return bn.Network(nodes)


def start_up(*arguments: str, **variables: str) -> str:
    """The median time from the command to the last thing that it reports."""
    times = []
    for _ in range(_STARTS):
        start = time.time()
        out = subprocess.run(
            [sys.executable, "-c", _WATCHED_START, *arguments],
            capture_output=True,
            text=True,
            check=True,
            env=os.environ | variables,
        )
        times.append(float(out.stdout.split()[-1]) - start)
    return f"{statistics.median(times):.2f} s"


def command(*arguments: str) -> str:
    times = []
    for _ in range(_STARTS):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "bnstudio", *arguments], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times):.2f} s"


class Bench:
    def __init__(self) -> None:
        from bnstudio.editor import warming
        from bnstudio.gui.app import make_application

        self.app = make_application()
        from bnstudio.gui.window import MainWindow

        self.window = MainWindow()
        self.window.resize(1366, 768)
        self.window.show()
        self.session, self.canvas = self.window.session, self.window.canvas
        warming.start()
        warming.wait()

    def measure(self, act: Callable[[], object]) -> tuple[float, float]:
        """Seconds for which the GUI thread was held at the longest, and until everything had settled."""
        from PySide6.QtCore import QEvent

        start = time.perf_counter()
        act()
        self.app.processEvents()  # the paint that the act asked for belongs to it
        longest, quiet = time.perf_counter() - start, 0
        while quiet < 3:
            time.sleep(0.001)
            turn = time.perf_counter()
            self.app.processEvents()
            self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            longest = max(longest, time.perf_counter() - turn)
            quiet = 0 if any(worker.busy for worker in self.session.workers) else quiet + 1
        return longest, time.perf_counter() - start

    def frames(self) -> Iterator[tuple[str, str]]:
        """The median frame at whichever zoom is slowest, over the most crowded part of the diagram."""
        from PySide6.QtCore import QPoint, QPointF, Qt
        from PySide6.QtTest import QTest

        scene, camera = self.canvas.scene, self.canvas.camera
        sample = scene.centres[:: len(scene.centres) // 500 + 1]
        crowded = max(sample.tolist(), key=lambda at: (abs(scene.centres - at) < (1200, 700)).all(axis=1).sum())
        middle, left = self.canvas.rect().center(), Qt.MouseButton.LeftButton
        self.canvas.fit()
        zooms = camera.zoom, 0.1, 0.25, 0.43, 0.7, 1.0
        moves = {
            "pan": lambda step: camera.pan(QPointF(3, 2)),
            "zoom": lambda step: camera.zoom_by(1.004),
            "drag a node": lambda step: QTest.mouseMove(self.canvas, middle + QPoint(5 + 3 * step, step)),
        }
        for title, move in moves.items():
            medians = []
            for zoom in zooms:
                camera.centre_on(QPointF(*crowded), zoom)
                if title == "drag a node":
                    QTest.mousePress(self.canvas, left, Qt.KeyboardModifier.NoModifier, middle)
                medians.append(statistics.median(self.measure(lambda s=s, m=move: m(s))[0] for s in range(15)))
                QTest.keyClick(self.canvas, Qt.Key.Key_Escape)
                QTest.mouseRelease(self.canvas, left)
            yield f"{title}, a frame", _ms(max(medians))

    def edits(self) -> Iterator[tuple[str, str]]:
        from bnstudio.model import edits

        document, actions, rng = self.session.document, self.window.workspace.actions, random.Random(0)
        inner = [name for name, node in document.net.nodes.items() if node.parents and document.net.dag.children[name]]

        def likeliest(name: str) -> str:
            return document.net.nodes[name].states[self.session.live.beliefs.array(name).argmax()]

        changes = {
            "enter a finding": lambda name: document.edit("", edits.set_finding, name, likeliest(name)),
            "edit a table": lambda name: document.edit("", edits.set_rows, name, document.net.nodes[name].rows[::-1]),
            "rename a node": lambda name: document.edit("", edits.rename_node, name, name + "x"),
            "add a state": lambda name: document.edit("", edits.add_state, name, "another"),
            "remove an arc": lambda name: document.edit(
                "", edits.remove_arc, document.net.nodes[name].parents[0], name
            ),
            "delete a node": lambda name: actions["delete"].trigger(),
        }
        undos = []
        for title, change in changes.items():
            results = []
            for name in rng.sample(inner, min(len(inner), 3)):
                self.measure(lambda name=name: self.session.select_nodes([name], reveal=True))
                results.append(self.measure(lambda name=name, change=change: change(name)))
                undos.append(self.measure(document.history.undo))
            yield title, _held_and_done(results)
        yield "undo", _held_and_done(undos)
        yield "select all", _held_and_done([self.measure(actions["select_all"].trigger)])
        self.session.select_nodes([inner[len(inner) // 2]])
        self.session.set_targets(self.session.selection.nodes)
        for name in rng.sample(inner, min(len(inner) // 2, 8)):
            if name not in self.session.targets:
                self.measure(lambda name=name: changes["enter a finding"](name))

    def panels(self) -> Iterator[tuple[str, str]]:
        from bnstudio.gui.panels.tabs import PANELS
        from bnstudio.gui.widgets.segments import Segments

        for spec in PANELS:
            results = [self.measure(lambda spec=spec: self.session.panel_requested.emit(spec.key))]
            for views in self.window.panels.show_panel(spec.key).findChildren(Segments)[:1]:
                for index in [*range(1, len(views.group.buttons())), 0]:
                    results.append(self.measure(lambda index=index, views=views: views.set_index(index)))
            yield f"{spec.title} panel, slowest view", _held_and_done(results)
            for key in ("inspector", "table"):
                self.measure(lambda key=key: self.session.panel_requested.emit(key))

    def run(self, path: Path, folder: Path) -> dict[str, str]:
        document = self.session.document
        document.saved = document.net
        figures = {"open, to the first beliefs": _held_and_done([self.measure(lambda: self.window.storage.open(path))])}
        for part in (self.frames, self.edits, self.panels):
            figures |= part()
        document.path = folder / f"saved-{path.name.split('.')[0]}.json"
        figures["save"] = _held_and_done([self.measure(self.window.workspace.actions["save"].trigger)])
        figures["arrange"] = _held_and_done([self.measure(self.window.workspace.actions["arrange"].trigger)])
        return figures


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}"


def _held_and_done(results: list[tuple[float, float]]) -> str:
    return " / ".join(_ms(max(column)) for column in zip(*results, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["asia", "munin", "10000"], help="names, or sizes to generate")
    parser.add_argument("--no-start-up", action="store_true")
    options = parser.parse_args()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BNSTUDIO_STATE_DIR"] = folder
        _report(options.networks, Path(folder), not options.no_start_up)


def _report(names: list[str], folder: Path, with_start_up: bool) -> None:
    import bnstudio as bn
    from benchmarks import networks
    from bnstudio.files import bundled

    asia = str(bundled("samples/asia.json"))
    if with_start_up:
        rows = [
            ("`bnstudio --help`", command("--help")),
            ("`bnstudio query` on Asia", command("query", asia, "Cancer", "-e", "XRay=yes")),
            ("the window is up", start_up()),
            ("a sample shows its beliefs", start_up(asia)),
            ("the same, on the first run ever", start_up(asia, NUMBA_CACHE_DIR=str(folder / "no-kernels"))),
            ("munin.bif.gz shows its beliefs", start_up(str(networks.path("munin")))),
        ]
        print_table("From the command", ("until", "median of 5"), rows)
    bench, columns = Bench(), []
    bench.measure(lambda: bench.window.storage.open(Path(asia)))
    for name in names:
        if name.isdigit():
            bn.save(generated(int(name)), folder / f"{name}.json")
        columns.append(bench.run(folder / f"{name}.json" if name.isdigit() else networks.path(name), folder))
    headers = [f"{int(name):,} nodes" if name.isdigit() else name for name in names]
    rows = [(title, *(column[title] for column in columns)) for title in columns[0]]
    print_table("In the window: ms that the GUI thread is held / ms until done, at the worst", ("", *headers), rows)
    bench.session.close()


if __name__ == "__main__":
    main()
