import bnstudio as bn
from bnstudio.graph.ordering import HEURISTICS
from tests.networks import bare, restaurant


def test_every_order_has_a_row():
    comparison = bn.compare_orders(restaurant(), ["N"], own=list("LCQ"))
    assert list(comparison.plans) == [*HEURISTICS, "search", "own"]
    assert [row[1:3] for row in comparison.grid().rows] == [(2, "12")] * 5 + [(3, "24")]


def test_a_ruinous_order_is_marked():
    net = bare(" ".join(f"hub>x{i}" for i in range(100)))
    comparison = bn.compare_orders(net, None, own=["hub"])
    assert comparison.grid().rows[-1][-1] == "too large to run"
    assert comparison.plans[comparison.best].width == 1


def test_it_shows_what_pruning_saves():
    pruned, whole = (bn.compare_orders(restaurant(), ["L"], prune=prune).grid().caption for prune in (True, False))
    assert (pruned, whole) == ("0 variables to eliminate, 3 tables pruned", "3 variables to eliminate, 0 tables pruned")
