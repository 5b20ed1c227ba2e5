"""Is J independent of L given K, and what would separate them?"""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bnstudio.analysis.relevance import independent, separating_set
from bnstudio.editor.ball_marks import reason_marks
from bnstudio.editor.marks import Badge, Marks, NodeMark, Tone, merged
from bnstudio.editor.selection import renamed_nodes, surviving
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import button, column, icon_button, label, row, rule
from bnstudio.gui.widgets.node_picker import NodePicker
from bnstudio.model.network import Network

_SETS: dict[str, tuple[str, Tone]] = {
    "J": ("Is J", "accent"),
    "L": ("independent of L", "violet"),
    "K": ("given K?", "muted"),
}


class IndependenceView(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.sets: dict[str, tuple[str, ...]] = dict.fromkeys(_SETS, ())
        self.pickers = {key: NodePicker(session, f"Add a node to {key}…") for key in _SETS}
        layout = column(spacing=6)
        for key, picker in self.pickers.items():
            picker.edited.connect(partial(self._set, key))
            take = icon_button(
                "selection-drag", f"Make the selected nodes {key}", partial(self._take, key), "Use selection"
            )
            layout.addLayout(row(label(_SETS[key][0], "heading", wrap=False), None, take))
            layout.addWidget(picker)
        self.verdict, self.reason = label(role="lead"), label()
        self.separate = button("Find a minimal set that separates them", self._separate)
        self.setLayout(column(layout, rule(), self.verdict, self.reason, row(self.separate, None), spacing=10))
        session.document.changed.connect(self._follow)

    def show_answer(self) -> Marks:
        for key, picker in self.pickers.items():
            picker.show_names(self.sets[key])
        layers = [
            Marks(dict.fromkeys(names, NodeMark((Badge(key, _SETS[key][1], "top-right"),), shaded=key == "K")))
            for key, names in self.sets.items()
        ]
        first, second, given = self.sets.values()
        answer = independent(self.session.net, first, second, given) if first and second else None
        self.verdict.setVisible(answer is not None)
        self.separate.setVisible(answer is not None and not answer.holds)
        if answer is None:
            self.reason.setText("Put a node in J and one in L. Only K counts as observed here, not the findings.")
        else:
            self.verdict.setText(answer.statement)
            self.reason.setText("\n\n".join(reason.text for reason in answer.reasons))
            layers += map(reason_marks, answer.reasons)
        return merged(layers)

    def _set(self, key: str, names: tuple[str, ...]) -> None:
        """A node is in one set at most."""
        taken = set(names)
        for other in self.sets:
            self.sets[other] = names if other == key else tuple(n for n in self.sets[other] if n not in taken)
        self.changed.emit()

    def _take(self, key: str) -> None:
        self._set(key, self.session.selection.nodes)

    def _separate(self) -> None:
        found = separating_set(self.session.net, *self.sets.values())
        if found is None:
            self.session.tell("No nodes added to K can separate these two, as with the two ends of an arc.")
        else:
            self._set("K", self.sets["K"] + found)

    def _follow(self, old: Network, new: Network) -> None:
        renamed = renamed_nodes(old, new)
        for key, names in self.sets.items():
            self.sets[key] = () if self.session.document.opening else surviving(names, new, renamed)
