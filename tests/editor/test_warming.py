import threading

import pytest

from bnstudio import progress
from bnstudio.editor import warming
from bnstudio.editor.belief_source import BeliefSource
from bnstudio.errors import Cancelled
from tests.networks import random_network, restaurant


@pytest.fixture
def endless_compile(monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(warming, "_load", release.wait)
    warming.start()
    yield
    release.set()
    warming.wait()


def test_a_small_model_has_its_beliefs_while_the_kernels_compile(endless_compile):
    answer = BeliefSource().answer(restaurant().replace(evidence={"L": "good"}))
    assert answer.beliefs["N"]["low"] == pytest.approx(0.312)
    assert answer.baseline["N"]["low"] == pytest.approx(0.4452)


def test_a_large_model_says_what_it_waits_for_and_can_be_cancelled(endless_compile):
    said = []
    monitor = progress.Monitor(lambda what, fraction: (said.append(what), monitor.cancel()))
    with monitor, pytest.raises(Cancelled):
        BeliefSource().answer(random_network(0, size=300))
    assert "engine" in said[0]
