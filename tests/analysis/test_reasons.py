"""Explanations are checked against the definition of an active path, which the ball never uses."""

from itertools import pairwise

import pytest

import bnstudio as bn
from bnstudio.analysis.replay import Replay
from bnstudio.model.findings import Do
from tests import brute_force
from tests.networks import bare, random_evidence, random_network

ASIA = bare(
    "Asia>TB TB>Either Cancer>Either Smoker>Cancer Smoker>Bronchitis Either>XRay Either>Dyspnoea Bronchitis>Dyspnoea",
    deterministic=["Either"],
)
SHACHTER = bare("1>2 3>2 3>6 5>6 5>4")


def random_questions(count):
    for seed in range(count):
        net = random_network(seed, size=11, deterministic=0.3, noisy=0)
        targets = list(net.nodes)[: 1 + seed % 2]
        yield bn.bayes_ball(net, targets, random_evidence(net, seed, seed % 6))


def closed_at(result, path):
    """The inner nodes that block a path."""
    closed = []
    for before, node, after in zip(path, path[1:], path[2:], strict=False):
        head_to_head = {before, after} <= set(result.net.nodes[node].parents)
        opened = result.dag.descendant_set([node]) & (result.observed | result.soft)
        if node in result.intervened or (not opened if head_to_head else node in result.determined):
            closed.append(node)
    return closed


def test_reasons_agree_with_the_sets_and_with_the_definition():
    active = blocked = 0
    for result in random_questions(120):
        for node in result.net.nodes:
            why = result.why(node)
            relevance, finding = why.about("relevance"), why.about("finding")
            assert relevance.matters == (node not in result.irrelevant)
            assert why.about("table").matters == (node in result.requisite_nodes)
            assert bool(finding and finding.matters) == (node in result.requisite_observations)
            for reason in why.reasons:
                assert set(reason.arcs) <= set(result.net.arcs)
                if reason.matters:
                    assert reason.paths[0][0] in result.targets
                    assert reason.paths[0][-1] == node
                    assert set(reason.openers) <= result.requisite_observations
            if relevance.matters:
                path = relevance.paths[0]
                assert len(set(path)) == len(path)
                assert not closed_at(result, path)
                assert path[0] not in result.determined
                active += 1
            elif node not in result.determined:
                for path, blocker in zip(relevance.paths, relevance.blockers, strict=False):
                    assert blocker == closed_at(result, path)[0]
                    blocked += 1
    assert min(active, blocked) > 100


def test_what_blocks_bronchitis():
    reason = bn.bayes_ball(ASIA, "Cancer", ["Asia", "Smoker", "XRay"]).why("Bronchitis").reasons[0]
    assert str(reason) == (
        "Why is Bronchitis irrelevant?\n"
        "Every path from Cancer is blocked. One path is blocked at Smoker, which is observed. "
        "Another meets head to head at Dyspnoea, which is not observed."
    )
    assert reason.blockers == ("Smoker", "Dyspnoea")


def test_an_active_path_names_the_finding_that_opens_it():
    reason = bn.bayes_ball(ASIA, "Cancer", ["XRay"]).why("Asia").reasons[0]
    assert reason.text == (
        "The path Cancer → Either ← TB ← Asia is active. "
        "It meets head to head at Either, whose descendant XRay is observed."
    )
    assert set(reason.arcs) == {("Cancer", "Either"), ("TB", "Either"), ("Asia", "TB"), ("Either", "XRay")}


def test_independence_comes_with_its_reason():
    assert bn.independent(ASIA, "TB", ["Cancer", "Smoker"])
    answer = bn.independent(ASIA, "TB", ["Cancer", "Smoker"], ["Dyspnoea"])
    assert not answer
    assert answer.reasons[0].paths[0] == ("TB", "Either", "Cancer")
    assert bn.independent(ASIA, "XRay", "Dyspnoea", ["TB", "Cancer"]).reasons[0].blockers == ("Either",)
    with pytest.raises(bn.ModelError, match="at least one node"):
        bn.independent(ASIA, "TB", [])


def test_separating_sets_are_minimal_and_found_whenever_one_exists():
    found = 0
    for seed in range(150):
        net = random_network(seed, size=8, deterministic=0.3 * (seed % 2), noisy=0)
        first, second, *others = net.nodes
        given = {n: f for n, f in random_evidence(net, seed, seed % 3).items() if n in others}

        def separates(nodes, net=net, first=first, second=second, given=given):
            hard = {name: None for name in nodes if not isinstance(given.get(name), Do)}
            return second in bn.bayes_ball(net, first, given | hard).irrelevant

        separator = bn.separating_set(net, first, second, given)
        if separator is None:
            assert not any(separates(n for i, n in enumerate(others) if mask >> i & 1) for mask in range(64))
        else:
            assert separates(separator)
            assert not any(separates(set(separator) - {name}) for name in separator)
            found += bool(separator)
    assert found > 15


def test_the_requisite_network_gives_the_same_answer():
    smaller = 0
    for seed in range(120):
        net = random_network(seed)
        evidence, targets = random_evidence(net, seed, 3), list(net.nodes)[: 1 + seed % 2]
        if brute_force.joint(net, evidence).any():
            part = bn.requisite_network(net, targets, evidence)
            kept = {name: evidence[name] for name in part.evidence}
            expected = brute_force.posterior(net, targets, evidence)
            assert brute_force.posterior(part, targets, kept) == pytest.approx(expected)
            smaller += len(part.nodes) < len(net.nodes)
    assert smaller > 50


def test_the_replay_on_shachters_graph_ends_in_the_right_marks():
    replay = Replay(bn.bayes_ball(SHACHTER, "6", ["2", "5"]))
    start, end = replay.frame(0), replay.frame(len(replay))
    assert (start.visited, [visit.node for visit in start.schedule]) == (set(), ["6"])
    assert (end.top, end.bottom, end.visited, end.schedule) == (set("1236"), set("136"), set("12356"), ())
    sentences = [replay.sentence(step) for step in range(len(replay) + 1)]
    assert "5 is observed, so it blocks the ball from its child 6." in sentences
    assert "2 is observed, so it bounces the ball from its parent 3 back up to its parents." in sentences


def test_each_frame_follows_from_the_one_before():
    for result in random_questions(40):
        replay = Replay(result)
        frames = [replay.frame(step) for step in range(len(replay) + 1)]
        for before, after in pairwise(frames):
            assert after.move.visit == before.schedule[0]
            assert after.schedule == before.schedule[1:] + after.move.scheduled
        assert frames[-1].top == result.requisite_nodes
        assert result.net.nodes.keys() - frames[-1].bottom == result.irrelevant


def test_the_simple_version_stops_where_it_first_repeats():
    for result in random_questions(40):
        replay = Replay(result, marks=False)
        sent = [visit for move in replay.moves[:-1] for visit in move.scheduled]
        assert len(set(sent)) == len(sent)
        assert replay.repeats == bool(set(sent) & set(replay.moves[-1].scheduled))
        end = replay.frame(len(replay))
        assert (end.top, end.bottom, bool(end.schedule)) == (set(), set(), replay.repeats)
