"""What each order would cost, beside the user's own order, which can be dragged into shape."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from bnstudio.display import Grid
from bnstudio.editor.asking import ORDER_TITLES, Asking
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import button, column, icon_button, label, row
from bnstudio.gui.widgets.grid_view import GridView
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.analysis.orders import OrderComparison

_NAME = Qt.ItemDataRole.UserRole


class OrdersView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.comparison: OrderComparison | None = None
        self.caption = label(role="hint")
        self.table = GridView("Cost of each order")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.clicked.connect(self._choose)
        self.table.activated.connect(self._choose)
        self.own = QListWidget()
        self.own.setUniformItemSizes(True)
        self.own.setAccessibleName("Your own order")
        self.own.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.own.model().rowsMoved.connect(self._reorder)
        self.own.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        heading = row(
            label("Your own order", "heading", wrap=False),
            None,
            icon_button("arrow-up", "Eliminate earlier", partial(self._shift, -1)),
            icon_button("arrow-down", "Eliminate later", partial(self._shift, 1)),
            spacing=0,
        )
        adopt = button("Start from the chosen order", self._adopt)
        layout = row(
            column(self.table, self.caption, spacing=4), column(heading, self.own, adopt, spacing=4), spacing=14
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def work(self) -> Callable[[], "OrderComparison"]:
        return partial(_compare, self.session.net, self.session.targets, self.session.asking)

    def clear(self, keep_list: bool) -> None:
        """The list may stay while new costs are on their way, since the user is working in it."""
        self.comparison = None
        self.table.set_grid(Grid((), ()))
        self.caption.clear()
        if not keep_list:
            self.hide()

    def show_comparison(self, comparison: "OrderComparison") -> None:
        self.comparison, grid, nodes = comparison, comparison.grid(), self.session.net.nodes
        self.table.set_grid(Grid(grid.headers, [(ORDER_TITLES[str(name)], *rest) for name, *rest in grid.rows]))
        if (strategy := self.session.asking.strategy) in comparison.plans:
            self.table.selectRow(list(comparison.plans).index(strategy))
        self.caption.setText(f"{grid.caption}. These come from plans: nothing is run. Click an order to use it.")
        order = [name for name in comparison.plans["own"].order if name in nodes]
        current = self.own.currentItem().data(_NAME) if self.own.currentRow() >= 0 else None
        self.own.clear()
        for name in order:
            item = QListWidgetItem(nodes[name].title, self.own)
            item.setData(_NAME, name)
        if current in order:
            self.own.setCurrentRow(order.index(current))
        self.show()

    def _choose(self, index: QModelIndex) -> None:
        if self.comparison:
            self.session.ask(strategy=list(self.comparison.plans)[index.row()])

    def _adopt(self) -> None:
        if self.comparison:
            plans = self.comparison.plans
            self.session.ask(
                own=plans.get(self.session.asking.strategy, plans[self.comparison.best]).order, strategy="own"
            )

    def _shift(self, by: int) -> None:
        at = self.own.currentRow()
        if at >= 0 and 0 <= at + by < self.own.count():
            self.own.insertItem(at + by, self.own.takeItem(at))
            self.own.setCurrentRow(at + by)
            self._reorder()

    def _reorder(self) -> None:
        self.session.ask(own=tuple(self.own.item(at).data(_NAME) for at in range(self.own.count())), strategy="own")


def _compare(net: Network, targets: tuple[str, ...], asking: Asking) -> "OrderComparison":
    from bnstudio.analysis.orders import compare_orders

    wanted, own, maximize = asking.targets(targets), asking.own_order(net), asking.kind != "posterior"
    return compare_orders(net, wanted, net.evidence, own=own, prune=asking.prune, maximize=maximize)
