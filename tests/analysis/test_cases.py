import pytest

import bnstudio as bn
from tests import brute_force
from tests.networks import random_evidence, random_network, restaurant


@pytest.mark.parametrize("seed", range(12))
def test_compared_cases_agree_with_enumeration(seed):
    net = random_network(seed)
    evidence = {f"case {i}": random_evidence(net, 10 * seed + i, 3) for i in range(4)}
    comparison = bn.compare_cases(net.replace(cases=[bn.Case(*each) for each in evidence.items()]), ["n1", "n0"])
    grid = comparison.grid()
    assert grid.headers == ("node", "state", *evidence)
    for column, findings in enumerate(evidence.values(), 2):
        cells = [row[column] for row in grid.rows if row[0] == "n0"]
        joint = brute_force.marginal(net, ["n0"], findings)
        assert cells == (pytest.approx(joint / joint.sum()) if joint.any() else [None] * len(joint))


def test_expectations_hold_or_fail_and_rounding_never_decides():
    expectations = ["P(N = low) > 0.6", "P(N = low) >= 0.312", "P(N = low) <= 31.2%", "P(N = low) < 0.312"]
    checks = bn.check_expectations(restaurant().replace(cases=[bn.Case("Downtown", {"L": "good"}, expectations)]))
    assert [check.passed for check in checks.checks] == [False, True, True, False]
    assert not checks
    assert str(checks.failures[0]) == "The case 'Downtown' expects P(N = low) > 0.6, but it is 0.312."


def test_an_impossible_case_fails():
    net = bn.Network([bn.Node.chance("A", ["x", "y"], table=[0, 1])])
    (failure,) = bn.check_expectations(net, [bn.Case("Odd", {"A": "x"}, ["P(A = x) >= 0"])]).failures
    assert failure.probability is None


def test_an_unknown_case_gets_a_suggestion():
    with pytest.raises(bn.ModelError, match="Did you mean 'Downtown'"):
        bn.compare_cases(restaurant().replace(cases=[bn.Case("Downtown")]), cases=["down town"])
