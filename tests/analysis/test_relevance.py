import dataclasses

import networkx as nx
import numpy as np
import pytest

import bnstudio as bn
from bnstudio.model.distributions import Table
from tests import brute_force
from tests.networks import bare, random_evidence, random_network

SHACHTER = bare("1>2 3>2 3>6 5>6 5>4")
COINS = bare("Coin1>Prize Coin2>Prize", deterministic=["Prize"])


@pytest.mark.parametrize(
    ("net", "target", "observed", "irrelevant", "tables", "observations"),
    [
        (SHACHTER, "6", "2 5", "2 4 5", "1 2 3 6", "2 5"),
        (COINS, "Coin1", "", "Coin2", "Coin1", ""),
        (COINS, "Coin1", "Prize", "Prize", "Coin1 Coin2 Prize", "Prize"),
        (COINS, "Prize", "Coin1 Coin2", "Coin1 Coin2 Prize", "Prize", "Coin1 Coin2"),
        (bare("A>D D>X D>Y", deterministic=["D"]), "X", "A", "A D Y", "D X", "A"),
        (bare("A>D D>X D>Y"), "X", "A", "A", "D X", "A"),
    ],
)
def test_worked_examples(net, target, observed, irrelevant, tables, observations):
    result = bn.bayes_ball(net, [target], observed.split())
    assert result.irrelevant == set(irrelevant.split())
    assert result.requisite_nodes == set(tables.split())
    assert result.requisite_observations == set(observations.split())


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_networkx_without_deterministic_nodes(seed):
    net = random_network(seed, size=12, deterministic=0, noisy=0)
    graph = nx.DiGraph(net.arcs)
    graph.add_nodes_from(net.nodes)
    target, *others = net.nodes
    observed = set(others[: seed % 5])
    separated = {name for name in others[seed % 5 :] if nx.is_d_separator(graph, target, name, observed)}
    assert bn.bayes_ball(net, target, observed).irrelevant == separated | observed


def test_what_is_not_requisite_cannot_change_the_answer():
    checked = 0
    for seed in range(150):
        net = random_network(seed, deterministic=0.35)
        evidence, target = random_evidence(net, seed, 3), next(iter(net.nodes))
        if not brute_force.joint(net, evidence).any():
            continue
        result, answer = bn.bayes_ball(net, [target], evidence), brute_force.posterior(net, [target], evidence)
        rng = np.random.default_rng(seed)
        redrawn = net.with_nodes(
            *(
                dataclasses.replace(node, distribution=Table(rng.dirichlet([1] * len(node.states), node.row_count)))
                for name, node in net.nodes.items()
                if name not in result.requisite_nodes
            )
        )
        kept = {n: f for n, f in evidence.items() if n in result.requisite_observations | result.intervened}
        assert brute_force.posterior(redrawn, [target], kept) == pytest.approx(answer)
        for name in result.irrelevant - {target}:
            pair = brute_force.posterior(net, [target, name], evidence)
            assert pair == pytest.approx(np.outer(answer, pair.sum(axis=0)))
        checked += 1
    assert checked > 80


def test_a_soft_finding_opens_a_collider_and_blocks_nothing():
    net = bare("A>C B>C C>D")
    result = bn.bayes_ball(net, "A", {"C": {"s0": 1, "s1": 4}})
    assert (result.irrelevant, result.requisite_observations) == (set(), {"C"})
    assert bn.bayes_ball(net, "A", {"C": {"s0"}}).irrelevant == {"C", "D"}


def test_an_intervention_cuts_the_arcs_into_its_node():
    result = bn.bayes_ball(bare("A>B B>C"), "A", {"B": bn.do("s0"), "C": None})
    assert (result.requisite_nodes, result.requisite_observations) == ({"A"}, set())


def test_determined_nodes():
    net = bare("A>D D>E B>F D>F", deterministic=["D", "E", "F", "Constant"], lone=["Constant"])
    assert bn.bayes_ball(net, [], ["A"]).determined == {"A", "D", "E", "Constant"}


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(bn.Error, match="Did you mean 'Prize'"):
        bn.bayes_ball(COINS, "Coin1", ["prise"])
