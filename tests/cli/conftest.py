import pytest

import bnstudio as bn


@pytest.fixture
def saved(tmp_path):
    def save(net):
        bn.save(net, tmp_path / "model.json")
        return tmp_path / "model.json"

    return save
