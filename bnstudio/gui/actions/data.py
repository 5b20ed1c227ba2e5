"""The Data menu."""

from bnstudio.gui.actions.base import Menu

MENU = Menu("&Data", ())
