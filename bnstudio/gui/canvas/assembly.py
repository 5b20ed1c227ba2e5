"""Puts the canvas together with its controls, banners and minimap."""

from PySide6.QtCore import Qt

from bnstudio.gui.canvas.controls import Controls
from bnstudio.gui.canvas.minimap import Minimap
from bnstudio.gui.canvas.view import Canvas
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column, row


def make_canvas(session: Session) -> Canvas:
    canvas = Canvas(session)
    Controls(canvas)
    layout = column(spacing=6)
    layout.addWidget(Minimap(canvas), alignment=Qt.AlignmentFlag.AlignRight)
    layout.addStretch(1)
    for banner in canvas.banners:  # at the bottom, where fitting leaves room
        line = row(None, banner, None)
        line.setStretch(1, 1000)  # the banner takes all that its maximum width allows, and is centred
        layout.addLayout(line)
    layout.setContentsMargins(10, 8, 10, 6)
    canvas.setLayout(layout)
    return canvas
