import pytest

import bnstudio as bn


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes from a file whose name says nothing of its format."""

    def run(content, **options):
        path = tmp_path / "model"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return bn.read(path, **options)

    return run
