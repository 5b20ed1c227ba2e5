"""What follows an edit besides the joint: flags, formulas, findings, cases, intervals and the diagram."""

import numpy as np
import pytest

from bnstudio import ModelError, Network, Node, TooLarge, do
from bnstudio.model import edits
from bnstudio.model.distributions import Flag
from tests.networks import bare, restaurant


def gate(formula="A or B"):
    parents = [Node.chance(name, ["yes", "no"], table=[0.25, 0.75]) for name in "ABX"]
    return Network([*parents, Node.deterministic("C", ["yes", "no"], ["A", "B"], formula=formula)])


def furnished():
    net = edits.set_color(edits.move_nodes(restaurant(), {"Q": (1, 2)}), ["Q"], "#112233")
    net = edits.save_case(edits.add_group(net, "Food", ["Q"]), "good", {"Q": do("good"), "L": "bad"})
    net = edits.set_expectations(net, "good", ["P(Q = good) > 0.5", "P(N = low) < 0.9"])
    return edits.mute_finding(edits.set_finding(net, "Q", {"good", "normal"}), "Q", True)


def test_an_edit_that_changes_nothing_returns_the_same_network():
    net = furnished()
    for same in (
        edits.rename_node(net, "Q", "Q"),
        edits.remove_nodes(net, []),
        edits.move_nodes(net, {"Q": (1, 2)}),
        edits.set_color(net, ["L"], ""),
        edits.set_details(net, "Q", label=""),
        edits.set_finding(net, "L", None),
        edits.mute_finding(net, "Q", True),
        edits.set_states(net, ["L"], ["bad", "good"]),
        edits.set_rows(net, "L", [0.4, 0.6]),
        edits.mark_reviewed(net, "L"),
        edits.rename_case(net, "good", "good"),
    ):
        assert same is net
    assert edits.move_nodes(net, {"L": (0, 0)}).nodes is net.nodes
    assert edits.add_arc(net, "Q", "N").nodes["C"] is net.nodes["C"]


def test_mentions_follow_a_new_name_and_go_with_the_node():
    net = edits.rename_state(edits.rename_node(furnished(), "Q", "Food"), "Food", "good", "fine")
    assert net.muted == {"Food": {"fine", "normal"}}
    assert net.cases[0].evidence == {"Food": do("fine"), "L": "bad"}
    assert str(net.cases[0].expectations[0]) == "P(Food = fine) > 0.5"
    assert (net.diagram.colors, net.diagram.groups[0].members) == ({"Food": "#112233"}, ("Food",))
    net = edits.remove_nodes(net, ["Food"])
    assert (net.muted, net.diagram.groups, net.diagram.positions, len(net.cases[0].expectations)) == ({}, (), {}, 1)
    assert net.nodes["C"].rows[0, 0] == pytest.approx(0.2 * 0.95 + 0.5 * 0.4 + 0.3 * 0.4)


def test_cases_notes_and_groups():
    net = edits.apply_case(edits.rename_case(furnished(), "good", "best"), "best")
    assert (net.evidence, net.muted) == ({"Q": do("good"), "L": "bad"}, {})
    assert len(edits.save_case(edits.clear_findings(net), "best").cases[0].expectations) == 2
    assert edits.remove_case(net, "best").cases == ()
    noted = edits.set_note(edits.add_note(net, "a", (0, 0)), 0, text="b")
    assert noted.diagram.notes[0].text == "b" and edits.remove_notes(noted, [0]) == net
    assert edits.set_group(net, 0, members=["L", "C"]).diagram.groups[0].members == ("L", "C")
    assert edits.remove_groups(net, [0]).diagram.groups == ()


@pytest.mark.parametrize(("arc", "reason"), [("LC", "already"), ("NQ", "cycle: Q → C → N → Q"), ("LL", "own parent")])
def test_a_refused_arc_says_why(arc, reason):
    with pytest.raises(ModelError, match=reason):
        edits.check_arc(restaurant(), *arc)


def test_an_arc_past_the_table_limit_is_refused_unless_the_node_is_noisy():
    net = Network(Node.chance(name, map(str, range(300))) for name in "ABC")
    with pytest.raises(TooLarge, match=r"27,000,000 cells.*noisy-MAX"):
        edits.check_arc(edits.add_arc(net, "A", "C"), "B", "C")
    assert edits.add_arc(edits.add_arc(edits.set_kind(net, "C", "noisy-max"), "A", "C"), "B", "C").arcs


def test_guessed_rows_are_flagged_until_they_are_set_or_reviewed():
    net = edits.remove_arc(restaurant(), "C", "N")
    assert net.nodes["N"].distribution.flags.tolist() == [Flag.INVENTED] * 2
    net = edits.set_rows(net, "N", [0.3, 0.4], [1])
    assert net.nodes["N"].distribution.flags.tolist() == [Flag.INVENTED, Flag.NONE]
    assert net.nodes["N"].bad_rows.tolist() == [1]
    assert edits.mark_reviewed(net, "N").nodes["N"].distribution.flags is None


def test_an_unfilled_table_stays_uniform_and_unfilled():
    net = edits.add_state(edits.add_state(bare("A>B"), "A", "s2"), "B", "s2")
    assert (net.nodes["B"].rows == 1 / 3).all() and (net.nodes["B"].distribution.flags == Flag.UNFILLED).all()


def test_a_formula_is_kept_while_it_gives_the_outcomes():
    net = gate("A == yes or B")
    assert edits.rename_node(net, "B", "Blood (mg)").nodes["C"].formula == "A == yes or `Blood (mg)`"
    assert edits.rename_nodes(net, {"A": "B", "B": "A"}).nodes["C"].formula == "B == yes or A"
    assert edits.rename_state(net, "A", "yes", "<5").nodes["C"].formula == 'A == "<5" or B'
    assert edits.set_states(net, ["A", "B", "C"], ["absent", "present"]).nodes["C"].formula == "A == present or B"
    assert edits.move_arc(net, ("B", "C"), ("X", "C")).nodes["C"].formula == "A == yes or X"
    assert edits.add_arc(gate("OR"), "X", "C").nodes["C"].formula == "A or B"
    grown = edits.add_state(net, "A", "maybe").nodes["C"].distribution
    assert (grown.formula, grown.outcomes[4:].tolist(), grown.flags[4:].all()) == ("A == yes or B", [0, 1], True)
    assert edits.set_outcomes(net, "C", "no", [0]).nodes["C"].formula == ""


def test_a_formula_keeps_its_meaning_when_the_false_state_moves():
    net = edits.rename_state(edits.rename_state(gate(), "A", "yes", "up"), "A", "no", "down")
    node = edits.reorder_states(net, "A", ["down", "up"]).nodes["C"]
    assert node.formula == '(A != "down") or (B != "no")'
    assert node.distribution.outcomes.tolist() == [0, 1, 0, 0]


def test_a_deterministic_node_becomes_chance_only_if_the_lost_parent_mattered():
    node = edits.remove_nodes(gate(), ["B"]).nodes["C"]
    assert (node.kind, node.rows.tolist()) == ("chance", [[1, 0], [0.25, 0.75]])
    assert edits.remove_nodes(gate("not A"), ["B"]).nodes["C"].formula == "not A"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("no maybe yes", "yes no", [0.9, 0.1]),
        ("false true", "yes no", [0.9, 0.1]),
        ("yes no", "low medium high", [0.9, 0, 0.1]),
        ("s0 s1 s2", "low medium high", [0.1, 0.3, 0.6]),
        ("none mild severe", "present absent", [0.9, 0.1]),
    ],
)
def test_a_preset_matches_states_by_meaning(old, new, expected):
    table = [0.1, 0.9] if len(old.split()) == 2 else [0.1, 0.3, 0.6]
    net = edits.set_states(Network([Node.chance("A", old.split(), table=table)]), ["A"], new.split())
    np.testing.assert_allclose(net.nodes["A"].rows[0], expected)


def test_intervals_follow_their_states():
    net = Network([Node.chance("A", list("abc"), table=[0.2, 0.2, 0.6], intervals=[(0, 1), (1, 2), (2, 3)])])
    assert edits.merge_states(net, "A", ["b", "c"]).nodes["A"].intervals == ((0, 1), (1, 3))
    assert edits.add_state(net, "A", "d").nodes["A"].state_of_number(3) == "c"
    node = edits.remove_state(net, "A", "a").nodes["A"]
    assert node.intervals == ((1, 2), (2, 3)) and node.rows[0] == pytest.approx([0.25, 0.75])
    with pytest.raises(ModelError, match="'b' is between"):
        edits.merge_states(net, "A", ["a", "c"])


def test_noisy_parameters_and_ranking():
    net = edits.set_noisy_leak(edits.set_noisy_link(edits.set_kind(gate(), "C", "noisy-max"), "C", "A", 0.8), "C", 0.1)
    assert net.nodes["C"].rows[:, 0] == pytest.approx([1, 1 - 0.2 * 0.9, 1, 0.1])
    assert edits.set_ranking(net, "C", ["no", "yes"]).nodes["C"].distribution.links[0][1].tolist() == [1, 0]


def test_unique_names_count_on():
    assert [edits.unique_name({"A", "A2", "N09"}, stem) for stem in ("B", "A", "A2", "N09")] == ["B", "A3", "A3", "N10"]


def test_a_formula_keeps_its_meaning_when_the_nodes_own_false_state_moves():
    net = edits.rename_state(edits.rename_state(gate(), "C", "yes", "up"), "C", "no", "down")
    node = edits.reorder_states(net, "C", ["down", "up"]).nodes["C"]
    assert node.formula.startswith('"up" if') and node.distribution.outcomes.tolist() == [1, 1, 1, 0]
