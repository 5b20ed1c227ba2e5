"""The Data menu."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from bnstudio.gui.actions.base import Action, Menu, Workspace, has_nodes, picked_nodes
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.gui.panels.data import DataPanel


def data_panel(w: Workspace) -> "DataPanel":
    w.session.panel_requested.emit("data")
    return cast("DataPanel", w.panels.show_panel("data"))


def _page(name: str) -> Callable[[Workspace], None]:
    return lambda w: data_panel(w).show_page(name)


def _all_locked(w: Workspace) -> bool:
    return bool(w.picked) and all(w.net.nodes[name].locked for name in w.picked)


def _toggle_lock(w: Workspace) -> None:
    locked = not _all_locked(w)
    nodes = (dataclasses.replace(w.net.nodes[name], locked=locked) for name in w.picked)
    w.document.edit("Lock table" if locked else "Unlock table", Network.with_nodes, *nodes)


MENU = Menu(
    "&Data",
    (
        Action("open_data", "&Open a data file…", lambda w: data_panel(w).choose_file(), "Ctrl+Shift+O"),
        Action("open_iris", "Open the &iris sample", lambda w: data_panel(w).open_iris()),
        Action("match_columns", "&Match columns to nodes", _page("columns")),
        None,
        Action("new_from_data", "Ne&w network from data…", lambda w: data_panel(w).new_network()),
        Action("fit_data", "&Fit the tables", _page("fit"), enabled=has_nodes),
        Action(
            "lock_table",
            "&Lock table",
            _toggle_lock,
            tip="A fit leaves the tables of the selected nodes as they are",
            enabled=picked_nodes(),
            checked=_all_locked,
        ),
        None,
        Action("predict_data", "&Predict", _page("predict"), enabled=has_nodes),
        Action("validate_data", "&Validate", _page("validate"), enabled=has_nodes),
        None,
        Action("draw_samples", "Draw &samples…", lambda w: data_panel(w).draw_samples(), enabled=has_nodes),
    ),
)
