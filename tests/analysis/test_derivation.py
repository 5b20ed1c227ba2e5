import math
import re
from itertools import pairwise

import numpy as np
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.graph.ordering import HEURISTICS
from tests import brute_force
from tests.networks import bare, random_evidence, random_network, restaurant


def test_the_restaurant_in_both_orders():
    good, bad = (bn.derive(restaurant(), ["N"], order=list(order)) for order in ("QCL", "LCQ"))
    assert [step.output.variables for step in good.steps] == [("L", "C"), ("L", "N"), ("N",)]
    assert [step.output.variables for step in bad.steps] == [("Q", "C", "N"), ("Q", "N"), ("N",)]
    assert str(good.steps[0].formula) == "τ1(L, C) = Σ[Q] P(Q) · P(C | L, Q)"
    assert good.steps[0].output.grid().rows[0] == ("bad", "low", pytest.approx(0.2 * 0.95 + 0.8 * 0.4))
    assert (good.steps[0].fill_edges, bad.steps[0].fill_edges) == ((), (("Q", "N"),))
    assert bad.steps[1].graph() == (("Q", "C", "N"), (("Q", "C"), ("Q", "N"), ("C", "N")))
    assert bad.steps[2].eliminated == ("L", "C")
    assert good.result.table == pytest.approx([0.4452, 0.5548])


def test_the_restaurant_s_cost_table():
    assert bn.derive(restaurant(), ["N"]).steps[0].cost_grid().rows == [
        ("L", 3, 12, 1, 6, ""),
        ("Q", 2, 4, 0, 0, "chosen"),
        ("C", 3, 12, 1, 6, ""),
        ("N", 2, 4, 0, 0, "not a candidate"),
    ]


def test_max_sum_shows_maximisers_and_traceback():
    derivation = bn.derive(restaurant(), ["L", "N"], {"C": "low"}, method="max-sum", order=list("QNL"))
    assert [str(step.formula) for step in derivation.steps[:2]] == [
        "τ1(L) = ln Σ[Q] exp(ln P(Q) + ln P(C = low | L, Q))",
        "τ2(L) = max[N] (ln P(N | L, C = low))",
    ]
    grid = derivation.steps[1].output.grid()
    assert list(grid.headers) == ["L", "logarithm", "best N"]
    assert grid.rows == [("bad", pytest.approx(math.log(0.6)), "high"), ("good", pytest.approx(math.log(0.8)), "high")]
    assert derivation.traceback == ((2, "L", "good", {}), (1, "N", "high", {"L": "good"}))


def lookup(factor, states):
    rows = factor.grid(10**6).rows
    wanted = tuple(states[name] for name in factor.variables)
    return next(row[len(wanted) :] for row in rows if row[: len(wanted)] == wanted)


@pytest.mark.parametrize("seed", range(36))
def test_every_step_does_what_it_says(seed):
    net, method = random_network(seed, noisy=0.4, max_parents=4), ["sum-product", "max-product", "max-sum"][seed % 3]
    evidence, targets = random_evidence(net, seed), list(net.nodes)[:3]
    derivation = bn.derive(net, targets, evidence, method=method, order=HEURISTICS[seed % 4], prune=False)
    value = math.exp if method == "max-sum" else float
    steps = (*derivation.steps, derivation.last)
    for step, following in pairwise(steps):
        costs = step.costs()
        assert costs[step.variable] == min(costs[name] for name in step.candidates)
        kept = {edge for edge in step.graph().edges if step.variable not in edge}
        assert set(following.graph().edges) == kept | set(step.fill_edges)
        assert not kept & set(step.fill_edges)

        *states, shown = step.output.grid().rows[-1][: len(step.output.variables) + 1]
        given = dict(zip(step.output.variables, states, strict=True))
        products = {
            state: math.prod(value(lookup(factor, given | {step.variable: state})[0]) for factor in step.inputs)
            for state in net.nodes[step.variable.split("#")[0]].states
        }
        assert value(shown) == pytest.approx((sum if step.operation == "sum" else max)(products.values()))

    table = brute_force.marginal(net, targets, evidence)
    if table.sum() == 0:
        assert "impossible" in derivation.text()
    elif method == "sum-product":
        assert np.allclose(derivation.result.table, table / table.sum())
    else:
        assert derivation.result.probability == pytest.approx(table.max() / table.sum())
        for choice in derivation.traceback:
            assert lookup(steps[choice.step].output, choice.given)[1] == choice.state


def test_an_order_too_large_to_run_can_be_inspected():
    net = bare(" ".join(f"hub>x{i}" for i in range(60)))
    derivation = bn.derive(net, ["x0"], order=["hub"], prune=False)
    first = derivation.steps[0]
    assert isinstance(derivation.obstacle, bn.TooLarge)
    assert (first.output.cells, len(first.fill_edges)) == (2**60, 60 * 59 // 2)
    assert first.inputs[0].grid().rows == [("s0", 0.5), ("s1", 0.5)]
    assert "without numbers" in derivation.text()
    with pytest.raises(bn.TooLarge):
        first.output.grid()


def test_an_unfinished_network_has_structure_and_no_numbers():
    derivation = bn.derive(Network([Node.chance("A", ["a", "b"], table=[0.3, 0.4])]), None)
    assert "sums to 0.7" in derivation.text()
    with pytest.raises(bn.UnfinishedModel):
        derivation.steps[0].inputs[0].grid()


def test_numbers_too_small_for_a_float_are_still_shown():
    signs = [Node.chance(f"s{i}", ["a", "b"], table=[1e-100, 1]) for i in range(5)]
    derivation = bn.derive(Network(signs), [], {sign.name: "a" for sign in signs}, prune=False)
    assert re.fullmatch(r"1e-500|10e-501", derivation.last.output.grid().rows[0][0])


def test_a_long_table_is_cut():
    grid = bn.derive(restaurant(), ["N"], order=list("LCQ")).steps[0].output.grid(5)
    assert (len(grid.rows), grid.caption) == (5, "τ1(Q, C, N): the first 5 of 12 rows")


def test_names_stay_text():
    name = r"<b>50%_$x$ | \input{y} [a](b)"
    net = Network([Node.chance(name, ["[*a", "b&\n#c"]), Node.chance("B", ["u", "v"], [name])])
    derivation = bn.derive(net, None)
    assert "<b>" not in derivation.steps[0].formula.html()

    markdown = derivation.markdown()
    assert r"\<b\>50%\_\$x\$ \| \\input{y} \[a\](b)" in markdown
    assert not re.search(r"[<$*\[_]|^#c", re.sub(r"\\.", "", markdown), re.MULTILINE)

    latex = derivation.latex()
    assert r"\textless{}b\textgreater{}50\%\_\$x\$ \textbar{} \textbackslash{}input\{y\}" in latex
    assert "\n{[}{*}a &" in latex  # a bare [ or * would join the \\ before it
    assert latex.isascii()
    assert r"\input" not in latex
