"""Makes the pictures in docs/images from the real window: `.venv/bin/python scripts/screenshots.py [NAME]...`"""

import os
import sys
import tempfile
import time
from pathlib import Path

IMAGES = Path(__file__).parents[1] / "docs" / "images"


class Stage:
    """A new window, and short words for setting it up."""

    def __init__(self, app):
        from bnstudio.gui.window import MainWindow

        self.app, self.window = app, MainWindow()
        self.session = self.window.session
        self.window.resize(1366, 800)
        self.window.show()

    def settle(self):
        quiet = 0
        while quiet < 30:
            self.app.processEvents()
            time.sleep(0.01)
            quiet = 0 if any(worker.busy for worker in self.session.workers) else quiet + 1

    def open(self, sample, targets=(), selected=(), case=None, **findings):
        import bnstudio as bn
        from bnstudio.files import bundled

        net = bn.load(path := bundled(f"samples/{sample}.json"))
        self.session.document.open(
            bn.edits.apply_case(net, case) if case else net.replace(evidence=findings), source=path
        )
        self.session.set_targets(targets)
        self.session.select_nodes(selected)
        self.settle()

    def panel(self, key, view=0):
        panel = self.window.panels.show_panel(key)
        if view:
            panel.views.set_index(view)
        self.settle()
        return panel

    def hide(self, *places):
        for place in places:
            self.window.panels.tabs[place].hide()


def welcome(stage):
    stage.settle()


def editor(stage):
    stage.open("asia", ["Cancer"], ["Bronchitis"], Asia="yes", Smoker="yes", XRay="yes")
    stage.panel("ball")


def canvas(stage):
    stage.open("car-diagnosis", case="Only a click")
    stage.hide("side", "bottom")


def inspector(stage):
    stage.open("asia", selected=["Dyspnoea"])


def table(stage):
    stage.open("asia", Either="no", Bronchitis="yes")
    stage.session.go_to_cell("Dyspnoea", 1, 0)


def ball_walk(stage):
    stage.open("shachter", ["6"], **{"2": "true", "5": "true"})
    stage.window.canvas.set_ovals(True)
    stage.hide("bottom")
    stage.panel("ball", 1).watch_view.stepper.go_to(5)
    stage.settle()
    stage.settle()  # for the ball to arrive


def elimination(stage):
    stage.open("restaurant", ["N"])
    stage.session.ask(strategy="own", own=("L", "C", "Q"))
    stage.hide("side")
    stage.panel("elimination").steps.stepper.go_to(1)


def orders(stage):
    stage.open("car-diagnosis", ["Battery"], case="Dead on a winter morning")
    stage.panel("query")
    stage.panel("elimination", 1)


def evidence(stage):
    stage.open("car-diagnosis", case="Dead on a winter morning")
    stage.hide("bottom")
    stage.panel("evidence")


def cases(stage):
    stage.open("car-diagnosis", ["Battery", "Starter", "Tank"], case="Dead on a winter morning")
    stage.panel("cases", 1)


def insight(stage):
    stage.open("car-diagnosis", ["Battery"], case="Dead on a winter morning")
    stage.hide("bottom")
    stage.panel("insight", 1)


def data(stage):
    from PySide6.QtWidgets import QPushButton

    for key in ("open_iris", "validate_data"):
        stage.window.workspace.actions[key].trigger()
        stage.settle()
        stage.session.set_targets(["species"])
    stage.settle()
    next(b for b in stage.window.findChildren(QPushButton) if b.text() == "Validate the model").click()


SCENES = (welcome, editor, canvas, inspector, table, ball_walk, elimination, orders, evidence, cases, insight, data)


def main():
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BNSTUDIO_STATE_DIR"] = folder
        from bnstudio.gui.app import make_application

        app = make_application()
        IMAGES.mkdir(exist_ok=True)
        stages = []
        for scene in SCENES:
            if (name := scene.__name__.replace("_", "-")) in sys.argv[1:] or len(sys.argv) == 1:
                stages.append(stage := Stage(app))
                scene(stage)
                stage.settle()
                stage.window.grab().save(str(IMAGES / f"{name}.png"))
                stage.window.hide()
                stage.session.close()


if __name__ == "__main__":
    main()
