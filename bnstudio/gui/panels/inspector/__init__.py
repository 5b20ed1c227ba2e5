"""The inspector: the selected node, several of them, or the network itself."""

from bnstudio.gui.panels.inspector.panel import InspectorPanel

__all__ = ["InspectorPanel"]
