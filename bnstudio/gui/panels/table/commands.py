"""What the table editor does to the selected cells."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication

from bnstudio.editor import table_text, table_tools
from bnstudio.editor.sheet import Block
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.panels.editing import edit_when_done
from bnstudio.gui.panels.table.view import SheetView
from bnstudio.gui.session import Session
from bnstudio.model import edits
from bnstudio.model.network import Network

# Larger jobs go to a worker.
_MOST_CELLS_AS_TEXT = 10_000
_MOST_CELLS_AS_NUMBERS = 1_000_000


class Commands:
    def __init__(self, session: Session, view: SheetView) -> None:
        self.session, self.view = session, view

    def normalise(self) -> None:
        self._each("Normalise", lambda net, name, block: table_tools.normalise(net, name, block.rows))

    def normalise_bad_rows(self) -> None:
        node = self.view.sheet.node
        self._edit("Normalise", partial(table_tools.normalise, name=node.name, rows=node.bad_rows))

    def complement(self) -> None:
        """Of several selected columns, the last takes the rest."""
        self._each("Complement", lambda net, name, b: table_tools.complement(net, name, b.rows, b.columns[-1]))

    def uniform(self) -> None:
        self._each("Make uniform", lambda net, name, block: table_tools.uniform(net, name, block.rows))

    def zero(self) -> None:
        self._each("Set to 0", lambda net, name, block: table_tools.set_cells(net, name, block.rows, block.columns, 0))

    def fill(self, downwards: bool) -> None:
        """Repeat the top or left edge of the selection. If that is all there is, repeat what comes before it."""
        sheet = self.view.sheet

        def along_rows(net: Network, name: str, block: Block) -> Network:
            line = sheet.line(int(block.rows[0])) or 0
            rows = block.rows if len(block.rows) > 1 else sheet.rows(max(line - 1, 0), line)
            return table_tools.fill_down(net, name, rows, block.columns)

        def along_states(net: Network, name: str, block: Block) -> Network:
            source = max(block.columns[0] - (len(block.columns) == 1), 0)
            return table_tools.set_cells(net, name, block.rows, block.columns, sheet.numbers[block.rows, source, None])

        if downwards != sheet.look.transposed:
            self._each("Fill", along_rows)
        elif sheet.outcomes is None:
            self._each("Fill", along_states)

    def set_outcome(self, state: str) -> None:
        self._each("Set outcome", lambda net, name, block: edits.set_outcomes(net, name, state, block.rows))

    def next_outcome(self) -> None:
        sheet = self.view.sheet
        if sheet.outcomes is not None:
            states = sheet.node.states
            self.set_outcome(states[(sheet.outcomes[sheet.row(self.view.place[0])] + 1) % len(states)])

    def mark_reviewed(self) -> None:
        self._each("Mark reviewed", lambda net, name, block: edits.mark_reviewed(net, name, block.rows))

    def mark_all_reviewed(self) -> None:
        self._edit("Mark reviewed", partial(edits.mark_reviewed, name=self.view.sheet.node.name))

    def copy(self, headers: bool = False) -> None:
        """With headers, a single cell stands for all that is shown."""
        sheet, block = self.view.sheet, self._selected()
        if headers and len(block.rows) == len(block.columns) == 1:
            block = Block(sheet.rows(0, sheet.line_count - 1), range(sheet.value_count))
        write = partial(
            table_text.copy,
            sheet.node,
            block.rows,
            block.columns,
            headers=headers,
            transposed=sheet.look.transposed,
            percent=sheet.look.percent,
            decimal_mark=QLocale.system().decimalPoint(),
        )
        if len(block.rows) * (len(block.columns) + headers * len(sheet.bands)) > _MOST_CELLS_AS_TEXT:
            run_with_progress(self.view, self.session, "Copying…", write, QGuiApplication.clipboard().setText)
        else:
            QGuiApplication.clipboard().setText(write())

    def paste(self) -> None:
        sheet, block, text = self.view.sheet, self._selected(), QGuiApplication.clipboard().text()
        if sum(len(each.rows) * len(each.columns) for each in self.view.blocks) < len(block.rows) * len(block.columns):
            self.session.refuse("To paste, select the same columns in each of the selected rows.")
            return
        change = partial(
            table_text.paste,
            name=sheet.node.name,
            text=text,
            rows=block.rows,
            columns=block.columns,
            shown=sheet.shown,
            transposed=sheet.look.transposed,
            percent=sheet.look.percent,
        )
        self._edit("Paste", change, slow=len(text) > 5 * _MOST_CELLS_AS_TEXT)

    def _selected(self) -> Block:
        """The selection as one block."""
        first, *others = blocks = self.view.blocks
        if not others:
            return first
        columns = sorted({column for block in blocks for column in block.columns})
        return Block(np.unique(np.concatenate([block.rows for block in blocks])), columns)

    def _each(self, label: str, change: Callable[[Network, str, Block], Network]) -> None:
        name, blocks = self.view.sheet.node.name, self.view.blocks

        def change_all(net: Network) -> Network:
            for block in blocks:
                net = change(net, name, block)
            return net

        self._edit(label, change_all)

    def _edit(self, label: str, change: Callable[[Network], Network], slow: bool = False) -> None:
        sheet = self.view.sheet
        slow = slow or sheet.row_count * sheet.value_count > _MOST_CELLS_AS_NUMBERS
        edit_when_done(self.view, self.session, label, change, slow)
