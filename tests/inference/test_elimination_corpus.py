"""The 24 standard networks, against answers from other tools."""

import json
import math

import pytest

import bnstudio as bn

NETWORKS = """alarm andes asia barley cancer child diabetes earthquake hailfinder hepar2 insurance link mildew munin
munin1 munin2 munin3 munin4 pathfinder pigs sachs survey water win95pts"""


@pytest.mark.parametrize("name", NETWORKS.split())
def test_posteriors_and_mpe(corpus, name):
    expected = json.loads((corpus / "networks/expected.json").read_text())[name]
    net, evidence = bn.load(corpus / f"networks/{name}.bif.gz"), expected["evidence"]
    for target, belief in expected["posteriors"].items():
        posterior = bn.query(net, [target], evidence)
        assert {state: posterior[state] for state in belief} == pytest.approx(belief, abs=1e-9)

    ranked = bn.map_top(net, None, evidence, 3)
    assert ranked[0].log_evidence == pytest.approx(expected["log_evidence"], abs=1e-6)
    for each in ranked:
        assert each.log_joint == pytest.approx(log_joint(net, each.assignment | evidence), abs=1e-6)
    if name == "diabetes":
        # The recorded value is not the maximum: the assignment whose value was just multiplied out beats it.
        assert ranked[0].log_joint >= expected["mpe_log_joint"] - 1e-6
    else:
        assert ranked[0].log_joint == pytest.approx(expected["mpe_log_joint"], abs=1e-6)


def log_joint(net, states):
    total = 0
    for node in net.nodes.values():
        row = node.table[tuple(net.nodes[parent].index(states[parent]) for parent in node.parents)]
        total += math.log(row[node.index(states[node.name])] / row.sum())
    return total
