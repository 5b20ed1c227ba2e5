"""The Help menu."""

import platform
import sys

from bnstudio.errors import Error
from bnstudio.gui.actions.base import Action, Menu, Workspace
from bnstudio.gui.dialogs.ask import inform
from bnstudio.gui.dialogs.palette import Palette
from bnstudio.gui.dialogs.shortcuts import show_shortcuts


def _show_palette(w: Workspace) -> None:
    Palette(w.window, (action for key, action in w.actions.items() if key != "palette")).open()


def _install_entry(w: Workspace) -> None:
    from bnstudio.gui import desktop_entry

    try:
        entry = desktop_entry.install()
    except Error as error:
        inform(w.window, "bnstudio was not added", error)
    else:
        inform(w.window, "bnstudio is in your application menu", f"To take it out again, delete {entry}.")


def _show_about(w: Workspace) -> None:
    from importlib.metadata import version

    from PySide6.QtCore import qVersion

    from bnstudio.gui.crashes import log_path

    inform(
        w.window,
        f"bnstudio {version('bnstudio')}",
        "An editor and exact inference engine for discrete Bayesian networks. Free under the MIT licence.\n\n"
        f"It runs on Python {platform.python_version()} and Qt {qVersion()} (LGPL 3), "
        "lays out with Graphviz (EPL), and shows Material Design Icons (Apache 2.0).\n\n"
        f"Unexpected errors are logged in {log_path()}.",
    )


_LINUX_ONLY = (Action("install_entry", "Add to the application &menu", _install_entry),)

MENU = Menu(
    "&Help",
    (
        Action("palette", "Find a &command…", _show_palette, "Ctrl+Shift+P"),
        Action("shortcuts", "&Keys and gestures", lambda w: show_shortcuts(w.window, w.actions.values()), "F1"),
        None,
        *(_LINUX_ONLY if sys.platform == "linux" else ()),
        Action("about", "&About bnstudio", _show_about),
    ),
)
