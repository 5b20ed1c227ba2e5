import numpy as np
import pytest

from bnstudio import FileError, Network, Node
from bnstudio.editor import clipboard, removal
from bnstudio.editor.layout import with_positions
from bnstudio.model import edits
from tests.brute_force import joint, marginal
from tests.networks import random_network, restaurant


@pytest.mark.parametrize("seed", range(5))
def test_a_whole_network_pasted_into_itself_is_an_independent_twin(seed):
    net = with_positions(random_network(seed, size=4))
    pasted = clipboard.paste(net, clipboard.copy(net, net.nodes))
    np.testing.assert_allclose(joint(pasted.network), np.multiply.outer(joint(net), joint(net)))
    assert len(set(pasted.network.diagram.positions.values())) == 8


def test_copies_keep_their_outside_parents_colours_groups_and_notes():
    net = edits.add_group(edits.set_color(with_positions(restaurant()), ["C"], "#102030"), "Group", ["C", "N"])
    pasted = clipboard.duplicate(edits.add_note(net, "note", (0, 0)), ["N", "C"], [0])
    new = pasted.network
    assert (pasted.nodes, pasted.notes) == (("C2", "N2"), (1,))
    assert (new.nodes["C2"].parents, new.nodes["N2"].parents) == (("L", "Q"), ("L", "C2"))
    assert (new.diagram.colors["C2"], new.diagram.groups[1].members) == ("#102030", ("C2", "N2"))


def test_an_outside_parent_is_reconnected_by_name_or_averaged_out():
    data = clipboard.copy(restaurant(), ["C"])
    target = Network([Node.chance("L", ["good", "bad"]), Node.chance("Q", ["other"])])
    new = clipboard.paste(target, data, at=(7, 9)).network
    assert new.nodes["C"].parents == ("L",) and new.diagram.positions["C"] == (7, 9)
    assert new.nodes["C"].rows[:, 0] == pytest.approx([0.44, 0.51]) and new.nodes["C"].distribution.flags is None


def test_an_unknown_prior_flags_the_rows():
    net = edits.set_rows(restaurant(), "L", [0.3, 0.4])
    assert clipboard.paste(Network(), clipboard.copy(net, ["C"])).network.nodes["C"].distribution.flags.all()
    assert removal.delete(net, ["C"]).nodes["N"].distribution.flags.all()


def test_other_text_is_refused():
    with pytest.raises(FileError):
        clipboard.paste(restaurant(), b"0.3\t0.7")


def test_deleting_computes_priors_even_if_a_table_downstream_is_unfinished():
    net = edits.remove_arc(restaurant(), "L", "N", keep="bad")
    unfinished = edits.add_node(net, Node.chance("Z", ["a", "b"], table=[0.1, 0.1]))
    for new in (removal.delete(unfinished, ["C"]), removal.delete(unfinished, arcs=[("C", "N")])):
        assert new.nodes["N"].rows[0] == pytest.approx(marginal(net, ["N"]))
        assert new.nodes["N"].distribution.flags is None


def test_merging_the_states_of_a_root_keeps_the_rest_of_the_joint():
    net = restaurant()
    for new in (removal.merge_states(net, "Q", ["bad", "good"]), removal.set_states(net, ["Q"], ["yes", "no"])):
        np.testing.assert_allclose(marginal(new, "LCN"), marginal(net, "LCN"))
