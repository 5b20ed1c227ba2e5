import json
import math

import pytest

import bnstudio as bn
from tests import brute_force
from tests.networks import bare, restaurant


@pytest.fixture
def answer(cli):
    """The JSON of a command, which must also print as text."""

    def run(*args):
        text, data = cli(*args), cli(*args, "--json")
        assert (text.returncode, text.stderr, data.returncode) == (0, "", 0)
        assert text.stdout
        return json.loads(data.stdout)

    return run


def test_ball_takes_findings_with_and_without_states(saved, answer):
    path = saved(bare("1>2 3>2 3>6 5>6 5>4"))
    data = answer("ball", path, "6", "-e", "2", "-e", "5=s0", "--trace", "--why", "4")
    assert data["irrelevant"] == ["2", "4", "5"]
    assert data["requisite_nodes"] == ["1", "2", "3", "6"]
    assert data["requisite_observations"] == ["2", "5"]
    assert {move["node"] for move in data["moves"] if move["marked_top"]} == set("1236")
    assert data["why"]["4"][0]["blockers"] == ["5"]


def test_ball_checks_independence_and_separates(saved, answer):
    path = saved(restaurant())
    data = answer("ball", path, "Q", "--independent-of", "L", "--separate-from", "N", "--simple")
    assert (data["independence"]["holds"], data["separating_set"]) == (True, ["L", "C"])
    assert answer("ball", path, "Q", "--separate-from", "C")["separating_set"] is None


def test_ball_extracts_the_requisite_part_but_never_over_the_model(saved, cli, tmp_path):
    path = saved(restaurant())
    assert cli("ball", path, "C", "-e", "L=good", "--extract", tmp_path / "part.json").returncode == 0
    part = bn.load(tmp_path / "part.json")
    assert list(part.nodes) == ["L", "Q", "C"]
    assert brute_force.posterior(part, ["C"], part.evidence) == pytest.approx([0.44, 0.56])
    assert cli("ball", path, "C", "--extract", path).returncode == 1
    assert len(bn.load(path).nodes) == 4


def test_ball_suggests_a_name(saved, cli):
    run = cli("ball", saved(bare("Rain>Wet")), "Wet", "-e", "rian")
    assert (run.returncode, run.stderr) == (1, "bnstudio: The network has no node 'rian'. Did you mean 'Rain'?\n")


def test_check_fails_on_a_bad_row_or_expectation_but_not_on_a_warning(saved, cli):
    def with_expectation(text):
        return restaurant().replace(cases=[bn.Case("Downtown", {"L": "good"}, [text])])

    assert cli("check", saved(with_expectation("P(N = low) < 0.4"))).returncode == 0
    failed = cli("check", saved(with_expectation("P(N = low) > 0.6")))
    assert (failed.returncode, "but it is 0.312" in failed.stdout) == (1, True)
    unfilled = cli("check", saved(bare("A>B")))
    assert (unfilled.returncode, "never filled in" in unfilled.stdout) == (0, True)
    broken = with_expectation("P(N = low) < 0.4").with_nodes(bn.Node.chance("L", ["bad", "good"], table=[0.3, 0.4]))
    run = cli("check", saved(broken), "--json")
    assert (run.returncode, json.loads(run.stdout)["problems"][0]["node"]) == (1, "L")


def test_the_analyses_of_the_restaurant(saved, answer):
    path = saved(restaurant().replace(cases=[bn.Case("Unknown"), bn.Case("Downtown", {"L": "good"})]))
    compared = answer("compare", path, "N")
    assert [compared[case]["N"]["low"] for case in ("Unknown", "Downtown")] == pytest.approx([0.4452, 0.312])
    (impact,) = answer("impact", path, "N", "low", "--case", "Downtown")["impacts"]
    assert impact["change"] == pytest.approx(0.312 - 0.4452)
    (best,) = answer("next", path, "N", "L", "Q", "--top", "1")["ranking"]
    assert (best["node"], best["outcomes"][1]["belief"]["low"]) == ("L", pytest.approx(0.312))
    assert answer("sensitivity", path, "N", "low", "--do", "L=good")["entries"][0]["derivative"] == pytest.approx(0.56)
    strengths = {(arc["parent"], arc["child"]): arc["strength"] for arc in answer("strength", path, "-e", "L=good")}
    assert strengths["Q", "C"] == pytest.approx(0.7)
    measure = answer("conflict", path, "-e", "L=good", "-e", "N=low")["measure"]
    assert measure == pytest.approx(math.log(0.4452 / 0.312))


def test_conflict_names_findings_and_tables(saved, answer):
    net = restaurant().with_nodes(bn.Node.deterministic("Rent", ["low", "high"], ["L"], ["low", "high"]))
    data = answer("conflict", saved(net), "-e", "N=low", "-e", "L=good", "-e", "Rent!=high")
    assert data == {"possible": False, "findings": ["L", "Rent"], "tables": ["Rent"]}
