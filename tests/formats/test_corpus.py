"""Other people's files, where they are at hand."""

import json

import pytest

import bnstudio as bn
from bnstudio.formats.io import AmbiguousOrder

CAUSES = ("noisy-MAX", "decision", "utility", "disconnected", "continuous", "MARKOV", "all zero", "temporal")


def test_real_files_give_their_priors_or_their_cause(corpus):
    for name, expected in json.loads((corpus / "formats/expected.json").read_bytes()).items():
        path = corpus / "formats" / name
        if "refuse" in expected:
            with pytest.raises(bn.FileError) as refusal:
                bn.load(path)
            causes = [cause for cause in CAUSES if cause in expected["refuse"]]
            assert causes and all(cause in str(refusal.value).partition(". ")[2] for cause in causes), name
            continue
        try:
            net = bn.load(path)
        except AmbiguousOrder:
            assert expected["may_refuse"]
            net = bn.load(path, uai_order="agrum")
        assert (len(net.nodes), len(net.arcs)) == (expected["nodes"], expected["arcs"]), name
        assert net.evidence == expected.get("saved_evidence", net.evidence), name
        beliefs = bn.Engine(net).beliefs()
        for node, prior in expected["priors"].items():
            assert beliefs.array(node) == pytest.approx(prior, abs=1e-5), (name, node)


def test_the_standard_networks_open_without_a_problem(corpus):
    paths = sorted((corpus / "networks").glob("*.bif.gz"))
    assert len(paths) == 24
    for path in paths:
        loaded = bn.read(path)
        assert loaded.network.nodes and not loaded.notices and not bn.problems(loaded.network), path.name
