"""Structural edits against the brute-force joint, on seeded random networks of all three node kinds."""

import numpy as np
import pytest

from bnstudio import Error, ModelError, Network, Node, problems
from bnstudio.model import edits
from bnstudio.model.states import PRESETS
from tests.brute_force import joint, marginal
from tests.networks import random_evidence, random_network

seeded = pytest.mark.parametrize("seed", range(25))


def same(a, b):
    np.testing.assert_allclose(a, b, atol=1e-12)


def flagged(net):
    return [name for name, node in net.nodes.items() if node.distribution.flags is not None]


@seeded
def test_a_new_arc_changes_no_probability_and_its_removal_restores_every_number(seed):
    net = random_network(seed, size=6)
    for parent, child in zip(net.dag.order, net.dag.order[2:], strict=False):
        if (parent, child) not in net.arcs:
            added = edits.add_arc(net, parent, child)
            same(joint(added), joint(net))
            assert edits.remove_arc(added, parent, child) == net


@seeded
def test_removing_an_arc_averages_or_slices_the_table(seed):
    net = random_network(seed)
    for parent, child in net.arcs:
        prior, node = marginal(net, [parent]), net.nodes[child]
        table = np.moveaxis(node.table, node.parents.index(parent), -1)
        averaged = edits.remove_arc(net, parent, child, prior)
        same(averaged.nodes[child].table, table @ prior)
        kept = edits.remove_arc(net, parent, child, keep=net.nodes[parent].states[-1])
        same(kept.nodes[child].table, table[..., -1])
        assert kept.nodes[child].kind == node.kind
        assert not flagged(averaged) + flagged(kept)


@seeded
def test_reversing_an_arc_keeps_the_joint(seed):
    net = random_network(seed)
    for parent, child in net.arcs:
        if any(other != child and net.dag.path(other, child) for other in net.dag.children[parent]):
            with pytest.raises(ModelError, match="cycle"):
                edits.reverse_arc(net, parent, child)
        else:
            turned = edits.reverse_arc(net, parent, child)
            assert (child, parent) in turned.arcs
            assert not any(problem.blocks_inference for problem in problems(turned))
            same(joint(turned), joint(net))


@seeded
def test_reordering_renaming_and_adding_states_keep_the_joint_with_findings(seed):
    net = random_network(seed, size=6)
    net = net.replace(evidence=random_evidence(net, seed, 3))
    before = joint(net, net.evidence)
    for axis, (name, node) in enumerate(net.nodes.items()):
        new = edits.reorder_parents(edits.reorder_states(net, name, node.states[::-1]), name, node.parents[::-1])
        new = edits.rename_node(edits.rename_state(new, name, "s0", "first"), name, "renamed")
        same(np.flip(joint(new, new.evidence), axis), before)
        assert not flagged(new)
        grown = edits.add_state(net, name, "extra", 1)
        same(np.delete(joint(grown, grown.evidence), 1, axis), before)
        assert set(flagged(grown)) == set(net.dag.children[name])
        shrunk = edits.remove_state(grown, name, "extra")
        assert (shrunk.nodes, shrunk.evidence) == (net.nodes, net.evidence)


@seeded
def test_merging_states_sums_the_node_and_averages_its_children(seed):
    net = random_network(seed)
    for name, node in net.nodes.items():
        prior = marginal(net, [name])
        if len(node.states) > 2 and prior[0] + prior[2] > 0:
            new = edits.merge_states(net, name, ["s0", "s2"], "both", prior)
            same(new.nodes[name].rows[:, 0], node.rows[:, 0] + node.rows[:, 2])
            for child in net.dag.children[name]:
                axis = net.nodes[child].parents.index(name)
                old = np.moveaxis(net.nodes[child].table, axis, 0)
                expected = (prior[0] * old[0] + prior[2] * old[2]) / (prior[0] + prior[2])
                same(new.nodes[child].table.take(0, axis), expected)


@seeded
def test_a_change_of_kind_keeps_the_table_or_flags_it(seed):
    net = random_network(seed)
    for name, node in net.nodes.items():
        for kind in ("chance", "deterministic", "noisy-max"):
            new = edits.set_kind(net, name, kind).nodes[name]
            assert new.kind == kind and not len(new.bad_rows)
            assert (new.distribution.flags is None) == np.allclose(new.rows, node.rows, atol=1e-9)


def test_an_expanded_noisy_max_is_recognised_again():
    parents = [Node.chance(name, ["yes", "no"], table=[0.5, 0.5]) for name in "AB"]
    links = [[[0.5, 0.3, 0.2], [0, 0, 1]], [[0.1, 0.6, 0.3], [0, 0, 1]]]
    net = Network([*parents, Node.noisy_max("C", ["bad", "mild", "none"], ["A", "B"], links, [0.01, 0.04, 0.95])])
    back = edits.set_kind(edits.set_kind(net, "C", "chance"), "C", "noisy-max").nodes["C"].distribution
    same(back.parameters, net.nodes["C"].distribution.parameters)
    assert back.flags is None


@seeded
def test_any_run_of_edits_leaves_a_finished_network_and_the_original_untouched(seed):
    rng, start = np.random.default_rng(seed), random_network(seed)
    net = edits.save_case(start.replace(evidence=random_evidence(start, seed, 4)), "case")

    def pick(options):
        return list(options)[rng.integers(len(options))]

    for step in range(60):
        a, b = pick(net.nodes), pick(net.nodes)
        states, arc = net.nodes[a].states, pick(net.arcs or [(a, b)])
        edit, *arguments = pick(
            [
                (edits.add_arc, a, b),
                (edits.remove_arc, *arc),
                (edits.reverse_arc, *arc),
                (edits.move_arc, arc, (a, arc[1])),
                (edits.move_arc, arc, (arc[0], a)),
                (edits.add_state, a, f"t{step}", 0),
                (edits.remove_state, a, pick(states)),
                (edits.merge_states, a, [pick(states), pick(states)]),
                (edits.set_states, [a, b], pick(PRESETS)),
                (edits.set_kind, a, pick(["chance", "deterministic", "noisy-max"])),
                (edits.set_formula, a, pick(["AND", "MAX", "XOR"])),
                (edits.rename_node, a, f"node {step}"),
                (edits.mute_finding, a, True),
            ]
        )
        try:
            net = edit(net, *arguments)
        except Error as error:
            # A refusal is about the request, never about what the edit itself built.
            assert not any(word in str(error) for word in ("shape", "flag", "In the case", "ranking", "no state"))
            assert edit is edits.set_formula or "The formula" not in str(error)
        assert not any(problem.blocks_inference for problem in problems(net))
    assert start == random_network(seed)
