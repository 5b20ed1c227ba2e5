"""What a user would try on engines and results without reading further."""

import pickle

import numpy as np
import pytest

import bnstudio as bn
from tests.networks import restaurant

FINDINGS = {"N": "low"}


def test_beliefs_act_as_a_dict():
    beliefs = bn.Engine(restaurant()).beliefs(None, ["L"])
    assert dict(beliefs) == {"L": pytest.approx({"bad": 0.4, "good": 0.6})}
    assert (beliefs.get("L"), beliefs.get("Q"), beliefs.get("nothing", 1)) == (beliefs["L"], None, 1)


def test_a_posterior_turns_into_a_dict_or_an_array():
    assert dict(bn.query(restaurant(), "L")) == pytest.approx({"bad": 0.4, "good": 0.6})
    joint = bn.query(restaurant(), np.array(["L", "Q"]), order=np.array(["N", "C"]))
    assert dict(joint)["good", "normal"] == np.asarray(joint)[1, 1] == pytest.approx(0.3)
    with pytest.raises(bn.ModelError, match="not a combination"):
        joint[0]


def test_an_engine_pickles():
    engine = bn.Engine(restaurant())
    assert pickle.loads(pickle.dumps(engine)).beliefs(FINDINGS) == engine.beliefs(FINDINGS)


@pytest.mark.parametrize("ask", [bn.query, bn.map_query, bn.plan, bn.derive])
def test_findings_in_the_place_of_targets_are_refused(ask):
    with pytest.raises(bn.ModelError, match="look like findings"):
        ask(restaurant(), FINDINGS)


def test_other_slips_are_named(monkeypatch):
    with pytest.raises(bn.ModelError, match="Give a Network"):
        bn.Engine("restaurant.json")
    with pytest.raises(bn.ModelError, match="made of nodes"):
        bn.Network([("L", "C")])
    with pytest.raises(bn.DataError, match="finite weight"):
        bn.Engine(restaurant()).batch([[-1] * 4], [np.nan])
    monkeypatch.setenv("BNSTUDIO_MEMORY_GB", "8GB")
    with pytest.raises(bn.Error, match="BNSTUDIO_MEMORY_GB"):
        bn.Engine(restaurant())
