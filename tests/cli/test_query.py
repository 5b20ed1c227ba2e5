import json

import pytest

from bnstudio import Network, Node
from tests.networks import restaurant

S = ["s0", "s1"]


def test_all_beliefs(cli, saved):
    answer = json.loads(cli("query", saved(restaurant()), "-e", "L=good", "--json").stdout)
    assert list(answer["beliefs"]) == ["L", "Q", "C", "N"]
    assert answer["beliefs"]["N"]["low"] == pytest.approx(0.312)
    assert answer["approximate"] is False


def test_many_beliefs(cli, saved):
    links = (Node.chance(f"n{i}", S, [f"n{i - 1}"], [0.99, 0.01, 0.01, 0.99]) for i in range(1, 200))
    path = saved(Network([Node.chance("n0", S), *links]))
    beliefs = json.loads(cli("query", path, "-e", "n0=s0", "--json").stdout)["beliefs"]
    assert [belief["s0"] for belief in beliefs.values()] == pytest.approx([0.5 + 0.98**i / 2 for i in range(200)])


@pytest.mark.parametrize("options", [[], ["--order", "Q, C,L"], ["--order", "min-weight", "--no-prune"]])
def test_each_marginal(cli, saved, options):
    lines = cli("query", saved(restaurant()), "N", "L", *options).stdout.splitlines()
    assert [line.split() for line in lines[2:5]] == [
        ["N", "low", "0.4452"],
        ["N", "high", "0.5548"],
        ["L", "bad", "0.4"],
    ]


def test_a_joint(cli, saved):
    answer = json.loads(cli("query", saved(restaurant()), "L", "N", "--joint", "--json").stdout)
    assert answer["joint"][2] == {"states": ["good", "low"], "probability": pytest.approx(0.6 * 0.312)}


def test_explain(cli, saved):
    arguments = ("query", saved(restaurant()), "N", "--order", "L,C,Q")
    text = cli(*arguments, "--explain").stdout
    assert "τ1(Q, C, N) = Σ[L]" in text
    assert text.split()[-4:] == ["low", "0.4452", "high", "0.5548"]
    assert r"\sum_{\textrm{L}}" in cli(*arguments, "--format", "latex").stdout
    (derivation,) = json.loads(cli(*arguments, "--explain", "--json").stdout)["derivations"]
    assert derivation["steps"][0]["fill_edges"] == [["Q", "N"]]


def test_no_prune_keeps_barren_nodes(cli, saved):
    assert "sum out N" not in cli("query", saved(restaurant()), "L", "--explain").stdout
    assert "sum out N" in cli("query", saved(restaurant()), "L", "--explain", "--no-prune").stdout


def test_too_large_prints_what_it_can_and_offers_sampling(cli, saved, monkeypatch):
    monkeypatch.setenv("BNSTUDIO_MEMORY_GB", "0.00001")
    roots = [Node.chance(f"r{i}", S, table=[0.4, 0.6]) for i in range(11)]
    path = saved(Network([*roots, Node.chance("wide", S, [root.name for root in roots])]))
    result = cli("query", path)
    assert result.returncode == 1
    assert "r10" in result.stdout
    assert "wide" not in result.stdout
    assert "No exact answer for wide" in result.stderr
    assert "--approximate" in result.stderr
    assert cli("query", path, "wide", "--approximate").stdout.startswith("Approximate")


def test_an_estimate_comes_with_its_error(cli, saved):
    answer = json.loads(cli("query", saved(restaurant()), "N", "--approximate", "--samples", 4000, "--json").stdout)
    assert answer["approximate"] is True
    assert 0 < abs(answer["beliefs"]["N"]["low"] - 0.4452) < 4 * answer["errors"]["N"]["low"] < 0.04


@pytest.mark.parametrize("options", [[], ["--explain"], ["--joint"], ["--approximate"]])
def test_impossible_findings(cli, saved, options):
    path = saved(Network([Node.chance("A", S, table=[1, 0]), Node.chance("B", S)]))
    result = cli("query", path, "B", "-e", "A=s1", *options)
    assert result.returncode == 1
    assert "impossible" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["n"], "Did you mean 'N'"),
        (["N", "--order", "minfill"], "Did you mean 'min-fill'"),
        (["N", "--order", "Q,X"], "no node 'X'"),
        (["--joint"], "Name the nodes"),
        (["N", "--seed", "1"], "needs --approximate"),
        (["N", "--joint", "--approximate"], "does not go with"),
    ],
)
def test_mistakes_get_one_line(cli, saved, options, message):
    result = cli("query", saved(restaurant()), *options)
    assert result.returncode != 0
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
