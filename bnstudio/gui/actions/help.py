"""The Help menu."""

from bnstudio.gui.actions.base import Menu

MENU = Menu("&Help", ())
