import tracemalloc

import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.inference.execution import execute
from tests.networks import bare, restaurant


def left_by(plan):
    return [set(step.output) for step in plan.steps]


def star(leaves):
    return bare(" ".join(f"hub>x{i}" for i in range(leaves)))


def test_the_restaurant_in_both_orders():
    good, bad = (bn.plan(restaurant(), ["N"], order=list(order)) for order in ("QCL", "LCQ"))
    assert left_by(good) == [{"C", "L"}, {"N", "L"}, {"N"}]
    assert left_by(bad) == [{"Q", "C", "N"}, {"Q", "N"}, {"N"}]
    assert (good.order, good.width, good.largest_factor) == (("Q", "C", "L"), 2, 12)
    assert (bad.width, bad.largest_factor) == (3, 24)
    assert good.operations == 12 * 2 + 8 * 2 + 4 * 2 + 2


def test_an_order_may_name_targets_and_pruned_and_observed_nodes():
    assert bn.plan(restaurant(), ["C"], {"L": "bad"}, order=list("NLCQ")).order == ("Q",)


def test_what_an_order_leaves_out_follows_by_min_fill():
    assert bn.plan(bare("A>B B>C C>D D>E"), ["E"], order=["C"]).order == ("C", "A", "B", "D")


def test_sums_come_before_maxima():
    plan = bn.plan(restaurant(), ["L", "N"], order=list("NCLQ"), maximize=True)
    assert [(step.variable, step.operation) for step in plan.steps] == list(
        zip("CQNL", ["sum", "sum", "max", "max"], strict=True)
    )


@pytest.mark.parametrize(
    ("order", "message"),
    [("minfill", "Did you mean 'min-fill'"), (["Q", "q"], "no node 'q'"), (["Q", "C", "Q"], "'Q' twice")],
)
def test_bad_orders(order, message):
    with pytest.raises(bn.ModelError, match=message):
        bn.plan(restaurant(), ["N"], order=order)


def test_pruning_can_be_turned_off():
    assert bn.plan(restaurant(), ["C"], {"L": "bad"}).pruned == ("L", "N")
    assert bn.plan(restaurant(), ["C"], {"L": "bad"}, prune=False).pruned == ()


def test_an_order_with_auxiliary_variables_can_be_given_back():
    causes = [Node.chance(f"c{i}", ["yes", "no"]) for i in range(9)]
    effect = Node.noisy_max("e", ["yes", "no"], [cause.name for cause in causes], [0.5] * 9)
    net = Network([*causes, effect, Node.chance("e#1", ["yes", "no"], ["e"])])
    order = bn.plan(net, ["e#1"]).order
    assert len(set(order) - set(net.nodes)) == 8
    assert bn.plan(net, ["e#1"], order=order[::-1]).order == order[::-1]
    assert bn.plan(net, ["c0"], order=order).order == ()


def test_a_ruinous_order_is_planned_and_never_run():
    plan = bn.plan(star(1500), ["x0"], order=["hub", *star(1500).nodes.keys() - {"hub"}], prune=False)
    assert (plan.width, plan.largest_factor, plan.affordable) == (1500, 2**1501, False)
    with pytest.raises(bn.TooLarge, match=r"e\+452 bytes"):
        execute(plan)


@pytest.mark.parametrize("maximize", [False, True])
def test_a_run_stays_within_its_plan_s_memory(maximize):
    plan = bn.plan(star(20), ["x0"], order=["hub"], prune=False, maximize=maximize)
    tracemalloc.start()
    execute(plan, in_logs=maximize, retain=maximize)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.7 * plan.memory < peak < 1.05 * plan.memory
