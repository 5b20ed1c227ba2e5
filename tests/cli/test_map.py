import json

import pytest

import bnstudio as bn
from tests.networks import restaurant


@pytest.fixture
def model(tmp_path):
    bn.save(restaurant(), tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize("method", ["max-sum", "max-product"])
def test_the_mpe_and_a_marginal_map(cli, model, method):
    assert "0.108" in cli("map", model, "--method", method).stdout
    answer = json.loads(cli("map", model, "N", "-e", "L=bad", "--method", method, "--json").stdout)
    assert answer["assignment"] == {"N": "low"}


def test_top(cli, model):
    lines = cli("map", model, "N", "--top", 5).stdout.splitlines()
    assert [line.split()[-2:] for line in lines] == [["1", "2"], ["0.5548", "0.4452"], ["high", "low"]]
    ranked = json.loads(cli("map", model, "--top", 99, "--json").stdout)["top"]
    assert (len(ranked), sum(each["probability"] for each in ranked)) == (24, pytest.approx(1))


def test_explain(cli, model):
    text = cli("map", model, "--explain", "--order", "N,C,Q,L", "--method", "max-product").stdout
    assert "τ1(L, C) = max[N] P(N | L, C)" in text
    assert text.index("best N") < text.index("Traceback") < text.index("0.108", text.index("Result"))


def test_compare(cli, model):
    assert "likeliest alone" in cli("map", model, "L", "N", "--compare").stdout
    comparison = json.loads(cli("map", model, "L", "N", "--compare", "--json").stdout)["comparison"]
    assert comparison["marginal MAP"]["probability"] == pytest.approx(0.6 * 0.688)
