"""The Network menu: tools, and edits of the structure and the diagram."""

from collections.abc import Sequence
from functools import partial

from bnstudio.editor import alignment
from bnstudio.editor.marks import Arc
from bnstudio.editor.selection import Selection
from bnstudio.gui.actions.base import Action, Menu, Workspace, has_nodes, has_selection, picked_nodes
from bnstudio.gui.canvas.view import Tool
from bnstudio.gui.panels.editing import edit
from bnstudio.gui.widgets.basic import menu_text
from bnstudio.model import edits
from bnstudio.model.network import Network

COLORS = {
    "Red": "#e5484d",
    "Orange": "#f08c1a",
    "Yellow": "#f2cb1d",
    "Green": "#30a46c",
    "Teal": "#12a5b0",
    "Blue": "#3b7ddd",
    "Purple": "#8e4ec6",
}
_MOST_STATES_OFFERED = 100


def _tool(tool: Tool, text: str, keys: str, icon: str, tip: str) -> Action:
    def run(w: Workspace) -> None:
        w.canvas.set_tool(tool)
        w.canvas.setFocus()

    return Action(f"tool_{tool}", text, run, keys, icon, tip, checked=lambda w: w.canvas.tool == tool, canvas_keys=True)


def connect(w: Workspace) -> None:
    *parents, child = w.picked

    def with_arcs(net: Network) -> Network:
        for parent in parents:
            net = edits.add_arc(net, parent, child)
        return net

    edit(w.session, "Add arc", with_arcs)


def picked_arc(w: Workspace) -> Arc | None:
    """The one selected arc, or the arc between the two selected nodes, which the keyboard can reach."""
    if len(arcs := w.session.selection.arcs) == 1:
        return arcs[0]
    if len(w.picked) != 2:
        return None
    first, second = w.picked
    return next(((a, b) for a, b in ((first, second), (second, first)) if a in w.net.nodes[b].parents), None)


def reverse_arc(w: Workspace) -> None:
    if (arc := picked_arc(w)) and edit(w.session, "Reverse arc", edits.reverse_arc, *arc):
        w.session.select(Selection(arcs=((arc[1], arc[0]),)))


def _states_to_keep(w: Workspace) -> Sequence[Action]:
    if (arc := picked_arc(w)) is None:
        return [Action("", "Select an arc first", lambda w: None, enabled=lambda w: False)]

    def remove(w: Workspace, state: str) -> None:
        edit(w.session, "Remove arc", edits.remove_arc, *arc, keep=state)

    parent = w.net.nodes[arc[0]]
    states = parent.states[:_MOST_STATES_OFFERED]
    return [Action("", menu_text(f"{parent.title} = {state}"), partial(remove, state=state)) for state in states]


def _color(text: str, color: str) -> Action:
    def run(w: Workspace) -> None:
        net = edits.set_color(w.net, w.picked, color)
        for number in w.session.selection.groups:
            net = edits.set_group(net, number, color=color)
        w.document.apply("Change colour", net)

    return Action(f"color_{text.lower()}", text, run, enabled=has_selection)


def arrange(w: Workspace) -> None:
    from bnstudio.editor import layout
    from bnstudio.gui.dialogs.waiting import run_with_progress

    def apply(arranged: Network) -> None:
        if arranged.nodes is w.net.nodes:
            w.document.apply("Arrange", w.net.replace(diagram=arranged.diagram))
            w.canvas.fit()
        else:
            w.session.tell("The network changed while it was being arranged, so it was left as it is.")

    run_with_progress(w.window, w.session, "Arranging…", partial(layout.arrange, w.net), apply)


def _sizes(w: Workspace) -> dict[str, tuple[float, float]]:
    """As they are drawn now, which differs between bars and ovals."""
    boxes = {name: w.canvas.scene.box(name) for name in w.picked}
    return {name: (box.width(), box.height()) for name, box in boxes.items()}


def _align(edge: str, text: str) -> Action:
    def run(w: Workspace) -> None:
        w.document.edit("Align", alignment.align, w.picked, edge, _sizes(w))

    return Action(f"align_{edge}", text, run, enabled=picked_nodes(2))


def _distribute(axis: str, text: str) -> Action:
    def run(w: Workspace) -> None:
        w.document.edit("Distribute", alignment.distribute, w.picked, axis, _sizes(w))

    return Action(f"distribute_{axis}", text, run, enabled=picked_nodes(3))


MENU = Menu(
    "&Network",
    (
        Menu(
            "&Tool",
            (
                _tool("select", "&Select", "V", "cursor-default-outline", "Select and move"),
                _tool("chance", "&Chance", "C", "ellipse-outline", "Click the canvas to add a chance node"),
                _tool(
                    "deterministic",
                    "&Deterministic",
                    "D",
                    "circle-double",
                    "Click the canvas to add a deterministic node",
                ),
                _tool("arc", "&Arc", "A", "arrow-top-right", "Drag from a parent to a child"),
            ),
        ),
        Action("add_chance", "Add &chance node", lambda w: w.canvas.naming.add_node(), "N", canvas_keys=True),
        Action(
            "add_deterministic",
            "Add &deterministic node",
            lambda w: w.canvas.naming.add_node(True),
            "Shift+N",
            canvas_keys=True,
        ),
        Action("add_note", "Add &note", lambda w: w.canvas.naming.add_note()),
        None,
        Action(
            "connect",
            "C&onnect selected nodes",
            connect,
            "L",
            tip="Draw an arc to the node selected last from each of the others",
            enabled=picked_nodes(2),
            canvas_keys=True,
        ),
        Action("reverse_arc", "&Reverse arc", reverse_arc, tip="By Bayes' rule: no belief changes", enabled=picked_arc),
        Menu("Remove arc, &keeping the rows for", _states_to_keep),
        None,
        Action("group", "&Group in a frame", lambda w: w.canvas.naming.add_group(), "Ctrl+G", enabled=picked_nodes()),
        Menu("Colo&ur", (*(_color(text, color) for text, color in COLORS.items()), None, _color("None", ""))),
        Menu(
            "A&lign",
            (
                _align("left", "&Left edges"),
                _align("centre", "&Centres, in a column"),
                _align("right", "&Right edges"),
                None,
                _align("top", "&Top edges"),
                _align("middle", "&Middles, in a row"),
                _align("bottom", "&Bottom edges"),
                None,
                _distribute("horizontal", "Distribute &horizontally"),
                _distribute("vertical", "Distribute &vertically"),
            ),
        ),
        Action(
            "arrange", "&Arrange", arrange, "Ctrl+L", "sitemap-outline", "Lay the diagram out automatically", has_nodes
        ),
    ),
)
