import gzip

import pytest

import bnstudio as bn
from bnstudio import files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Größe;Café\nmäßig;été\n", "âge,état\n5,né\n", "a,b\n1,2\n", "price\n5 €\n"])
def test_text_reads_the_same_in_every_usual_encoding(text, encoding):
    assert files.decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["≥5", "x,→,±µ", "年齢,性別"])
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert files.decode(text.encode()) == text


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    files.write_bytes(path := tmp_path / "model.json", b"old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(bn.FileError, match="No space left"):
        files.write_bytes(path, b"new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("model.json", b"old")]


def test_the_size_limit_holds_after_unzipping(tmp_path):
    (path := tmp_path / "small.gz").write_bytes(gzip.compress(bytes(10_000)))
    with pytest.raises(bn.TooLarge, match="limit"):
        files.read_bytes(path, limit=9_999)
