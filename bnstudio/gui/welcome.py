"""The first screen: New, Open, the recent files and the samples."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QWidget

from bnstudio.files import bundled
from bnstudio.gui.storage import Storage, recent
from bnstudio.gui.storage.samples import samples
from bnstudio.gui.widgets.basic import boxed, button, column, label, row, tooltip
from bnstudio.gui.widgets.sample_card import CARD_WIDTH, SampleCard

_SIDE_WIDTH = 250
_GUTTER = 48
_MARGIN = 28
_GAP = 14
_MOST_COLUMNS = 4
_WIDEST_CARD = 230
_MOST_RECENT = 6
_DROP_HINT = "Or drop a file here: a model from bnstudio, GeNIe, Netica or Hugin, or a table of data."


class Welcome(QScrollArea):
    """Built only once it shows, so that a start with a file does not wait for it."""

    def __init__(self, storage: Storage) -> None:
        super().__init__(widgetResizable=True)
        self.storage = storage
        self.cards: list[SampleCard] = []
        self._grid = QGridLayout()
        self._standing_by = False
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        storage.open_ended.connect(self._resume, Qt.ConnectionType.QueuedConnection)

    def stand_by(self) -> None:
        """Stay blank unless the file that is being opened fails to open."""
        self._standing_by = True

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._build)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_cards()

    def _resume(self) -> None:
        self._standing_by = False
        self._build()

    def _build(self) -> None:
        if self.cards or self._standing_by or not self.isVisible():
            return
        side = self._side()
        for sample in samples():
            self.cards.append(card := SampleCard(sample))
            card.clicked.connect(partial(self._open, sample.path))
        self._grid.setSpacing(_GAP)
        heading = label("Explore a sample", "title")
        hint = label("Click a state of any node to observe it, and watch all the other beliefs follow.", "hint")
        gallery = column(heading, hint, spacing=4)
        gallery.addSpacing(10)
        gallery.addLayout(self._grid)
        gallery.addStretch()
        page = boxed(
            column(None, row(None, row(side, gallery, spacing=_GUTTER), None, spacing=0), None, margin=_MARGIN)
        )
        self._place_cards()
        self.setWidget(page)

    def _side(self) -> QWidget:
        logo = QLabel()
        logo.setPixmap(QIcon(str(bundled("resources/bnstudio.svg"))).pixmap(QSize(52, 52), self.devicePixelRatioF()))
        layout = column(row(logo, label("bnstudio", "hero", wrap=False), None, spacing=12))
        layout.addWidget(label("Draw a Bayesian network, enter what you know, and see what follows.", "hint"))
        layout.addSpacing(12)
        for added in (
            button("New network", self.storage.new, primary=True),
            button("Open…", self.storage.choose_and_open),
            button("New network from data…", self.storage.new_from_data),
        ):
            added.setMinimumHeight(36)
            added.setAutoDefault(True)  # so that Enter presses it
            layout.addWidget(added)
        layout.addWidget(label(_DROP_HINT, "hint"))
        if paths := recent.paths()[:_MOST_RECENT]:
            layout.addSpacing(14)
            layout.addWidget(label("Recent", "heading"))
            layout.addLayout(column(*map(self._recent_button, paths), spacing=0))
        layout.addStretch()
        side = boxed(layout)
        side.setFixedWidth(_SIDE_WIDTH)
        return side

    def _recent_button(self, path: Path) -> QPushButton:
        def fitted(text: str) -> str:
            return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _SIDE_WIDTH - 20)

        made = button("", partial(self._open, path))
        made.setAccessibleName(path.name)
        made.setToolTip(tooltip(str(path)))
        made.setAutoDefault(True)
        made.setStyleSheet(
            "QPushButton { background: transparent; border-color: transparent; }"
            "QPushButton:hover, QPushButton:focus { background: palette(base); border-color: palette(highlight); }"
        )
        name, folder = label(fitted(path.name), wrap=False), label(fitted(recent.folder_text(path)), "hint", False)
        made.setLayout(lines := column(name, folder, spacing=1))
        lines.setContentsMargins(8, 5, 8, 5)
        made.setFixedHeight(lines.sizeHint().height())
        return made

    def _open(self, path: Path, checked: bool = False) -> None:
        self.storage.open(path)

    def _place_cards(self) -> None:
        room = self.width() - 2 * _MARGIN - _SIDE_WIDTH - _GUTTER - self.verticalScrollBar().sizeHint().width() + _GAP
        columns = min(max(room // (CARD_WIDTH + _GAP), 1), _MOST_COLUMNS)
        for number, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(number, columns))
            card.setFixedWidth(min(max(room // columns - _GAP, CARD_WIDTH), _WIDEST_CARD))
