import itertools
import math
import random

import pytest

from bnstudio import ModelError
from bnstudio.graph.moral import MoralGraph
from bnstudio.graph.ordering import HEURISTICS, CostedGraph, greedy_order, searched_order, total_cells

RESTAURANT = ["L", "Q", "LQC", "LCN"], {"L": 2, "Q": 3, "C": 2, "N": 2}


def random_scopes(seed, count=14, most_states=4):
    dice = random.Random(seed)
    sizes = {variable: dice.randint(2, most_states) for variable in range(count)}
    return [dice.sample(range(count), dice.randint(1, 4)) for _ in range(count)], sizes


def cost_by_definition(edges, sizes, variable, heuristic):
    around = [other for other in sizes if frozenset((variable, other)) in edges]
    missing = [pair for pair in itertools.combinations(around, 2) if frozenset(pair) not in edges]
    return missing, {
        "min-neighbors": len(around),
        "min-weight": math.prod(sizes[other] for other in around),
        "min-fill": len(missing),
        "weighted-min-fill": sum(sizes[a] * sizes[b] for a, b in missing),
    }[heuristic]


@pytest.mark.parametrize(
    ("heuristic", "costs"),
    list(zip(HEURISTICS, [(3, 2, 3, 2), (12, 4, 12, 4), (1, 0, 1, 0), (6, 0, 6, 0)], strict=True)),
)
def test_first_step_costs_of_the_restaurant(heuristic, costs):
    assert tuple(CostedGraph(*RESTAURANT, heuristic).costs.values()) == costs


def test_the_moral_graph_marries_parents():
    assert MoralGraph(*RESTAURANT).edges() == [("L", "Q"), ("L", "C"), ("L", "N"), ("Q", "C"), ("C", "N")]


@pytest.mark.parametrize("heuristic", HEURISTICS)
@pytest.mark.parametrize("seed", range(10))
def test_every_step_follows_the_definition(seed, heuristic):
    scopes, sizes = random_scopes(seed)
    graph, left = CostedGraph(scopes, sizes, heuristic), dict(sizes)
    edges = {frozenset(pair) for scope in scopes for pair in itertools.combinations(scope, 2)}
    for variable in greedy_order(scopes, sizes, heuristic):
        costs = {other: cost_by_definition(edges, left, other, heuristic)[1] for other in left}
        missing, _ = cost_by_definition(edges, left, variable, heuristic)
        assert graph.costs == costs
        assert variable == min(costs, key=costs.get)
        assert graph.fill_edges(variable) == missing
        edges |= set(map(frozenset, missing))
        graph.eliminate(variable)
        del left[variable]
    assert not left


@pytest.mark.parametrize("find", [greedy_order, searched_order])
def test_stages_come_in_turn_and_the_rest_is_kept(find):
    order = find(*RESTAURANT, stages=[["L", "C"], ["Q"]])
    assert (set(order[:2]), order[2:]) == ({"L", "C"}, ["Q"])


def test_the_search_repeats_itself_and_beats_the_heuristics():
    scopes, sizes = random_scopes(1, count=110, most_states=6)
    order = searched_order(scopes, sizes)
    assert order == searched_order(scopes, sizes)
    greedy = [total_cells(scopes, sizes, greedy_order(scopes, sizes, heuristic)) for heuristic in HEURISTICS]
    assert total_cells(scopes, sizes, order) < min(greedy)


def test_the_search_crosses_a_grid_in_one_front():
    side = 14
    sizes = dict.fromkeys(itertools.product(range(side), repeat=2), 2)
    scopes = [[cell for cell in [(r - 1, c), (r, c - 1), (r, c)] if cell in sizes] for r, c in sizes]
    graph = MoralGraph(scopes, sizes)
    assert max(len(graph.eliminate(cell)) for cell in searched_order(scopes, sizes)) <= side + 1


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_a_star_and_a_chain_need_no_fill(heuristic):
    sizes = dict.fromkeys(range(5000), 2)
    for scopes in ([(0, leaf) for leaf in range(1, 5000)], list(itertools.pairwise(sizes))):
        assert total_cells(scopes, sizes, greedy_order(scopes, sizes, heuristic)) == 4 * 4999 + 2


def test_an_unknown_heuristic_gets_a_suggestion():
    with pytest.raises(ModelError, match="Did you mean 'min-fill'"):
        greedy_order(*RESTAURANT, "minfill")
