"""The Analyse menu."""

from bnstudio.gui.actions.base import Action, Menu, picked_nodes

MENU = Menu(
    "&Analyse",
    (
        Action(
            "target",
            "&Target",
            lambda w: w.session.toggle_targets(w.picked),
            "T",
            tip="Ask about the selected nodes in the Bayes-Ball, Query and Insight panels",
            enabled=picked_nodes(),
            checked=lambda w: w.picked and set(w.picked) <= set(w.session.targets),
            canvas_keys=True,
        ),
        Action(
            "clear_targets", "&Clear targets", lambda w: w.session.set_targets(()), enabled=lambda w: w.session.targets
        ),
    ),
)
