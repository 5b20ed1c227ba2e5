"""Every edit of a network, as a function from the old network to a new one.

The new one shares whatever the edit left alone, and an edit that changes nothing returns the network it was given.
"""

from bnstudio.model.edits.arcs import add_arc, check_arc, move_arc, remove_arc, reorder_parents, reverse_arc
from bnstudio.model.edits.drawing import (
    add_group,
    add_note,
    move_nodes,
    remove_groups,
    remove_notes,
    set_color,
    set_group,
    set_note,
)
from bnstudio.model.edits.findings import (
    apply_case,
    clear_findings,
    mute_finding,
    remove_case,
    rename_case,
    save_case,
    set_case_notes,
    set_expectations,
    set_finding,
)
from bnstudio.model.edits.kinds import set_kind
from bnstudio.model.edits.nodes import add_node, remove_nodes, rename_node, rename_nodes, set_details, unique_name
from bnstudio.model.edits.states import add_state, merge_states, remove_state, rename_state, reorder_states, set_states
from bnstudio.model.edits.tables import (
    mark_reviewed,
    set_formula,
    set_noisy_leak,
    set_noisy_link,
    set_outcomes,
    set_ranking,
    set_rows,
)

__all__ = [
    "add_arc",
    "add_group",
    "add_node",
    "add_note",
    "add_state",
    "apply_case",
    "check_arc",
    "clear_findings",
    "mark_reviewed",
    "merge_states",
    "move_arc",
    "move_nodes",
    "mute_finding",
    "remove_arc",
    "remove_case",
    "remove_groups",
    "remove_nodes",
    "remove_notes",
    "remove_state",
    "rename_case",
    "rename_node",
    "rename_nodes",
    "rename_state",
    "reorder_parents",
    "reorder_states",
    "reverse_arc",
    "save_case",
    "set_case_notes",
    "set_color",
    "set_details",
    "set_expectations",
    "set_finding",
    "set_formula",
    "set_group",
    "set_kind",
    "set_noisy_leak",
    "set_noisy_link",
    "set_note",
    "set_outcomes",
    "set_ranking",
    "set_rows",
    "set_states",
    "unique_name",
]
