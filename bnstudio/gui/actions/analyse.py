"""The Analyse menu."""

from bnstudio.editor.selection import toggled
from bnstudio.gui.actions.base import Action, Menu, Workspace, has_nodes, picked_nodes, show_panel


def assume(w: Workspace) -> None:
    w.session.set_assumed(toggled(w.session.assumed, w.picked))
    w.session.panel_requested.emit("ball")


MENU = Menu(
    "&Analyse",
    (
        Action(
            "target",
            "&Target",
            lambda w: w.session.toggle_targets(w.picked),
            "T",
            tip="Ask about the selected nodes in the Bayes-Ball, Query, Insight and Elimination panels",
            enabled=picked_nodes(),
            checked=lambda w: w.picked and set(w.picked) <= set(w.session.targets),
            canvas_keys=True,
        ),
        Action(
            "assume",
            "Treat as &observed",
            assume,
            "O",
            tip="For Bayes-Ball only: count the selected nodes as observed, without choosing their states",
            enabled=picked_nodes(),
            checked=lambda w: w.picked and set(w.picked) <= set(w.session.assumed),
            canvas_keys=True,
        ),
        Action(
            "clear_targets", "&Clear targets", lambda w: w.session.set_targets(()), enabled=lambda w: w.session.targets
        ),
        None,
        Action("ask_ball", "What is relevant? (&Bayes-Ball)", show_panel("ball"), enabled=has_nodes),
        Action("ask_query", "Joint probability, &MPE and MAP", show_panel("query"), enabled=has_nodes),
        Action("ask_insight", "What drove this, and what &next?", show_panel("insight"), enabled=has_nodes),
        Action("ask_elimination", "Step through an &elimination", show_panel("elimination"), enabled=has_nodes),
    ),
)
