import subprocess
import sys

PROGRAM = """
import sys
import bnstudio.gui
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

class Faulty(QWidget):
    def showEvent(self, event):
        [][0]

app = QApplication([])
sys.excepthook = lambda kind, error, trace: print(kind.__name__)
widget = Faulty()
QTimer.singleShot(0, lambda: widget.show())
QTimer.singleShot(0, app.quit)
app.exec()
"""


def test_an_exception_in_an_override_reaches_the_hook_instead_of_crashing():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "IndexError")
