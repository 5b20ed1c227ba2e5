"""Whatever happens to a file, it opens as a model or is refused with one of our errors."""

import random
import re

import pytest

import bnstudio as bn
from tests.formats.models import SUFFIXES, furnished
from tests.formats.texts import ALL, UNBBAYES

PIECES = [b"", b"-1", b"0", b"1e999", b"nan", b"99999999999999999999", b"\xff", b"\0", b"#9", b"/*", b"\n", b"null"]
PIECES += [bytes([sign]) for sign in b'"{}()[]<>;,|=%&\\ ']


def mutated(data, rng):
    parts = re.findall(rb"[\w.]+|\s+|.", data, re.DOTALL)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, span = rng.randrange(len(parts)), rng.choice([0, 1, 1, 1, 5, 30])
        parts[at : at + span] = [
            rng.choice([rng.choice(PIECES), rng.choice(parts), b"".join(parts[at : at + span]) * 2])
        ]
    return b"".join(parts)


@pytest.mark.parametrize("suffix", ["json", *SUFFIXES])
@pytest.mark.filterwarnings("error")
def test_mutations(read, tmp_path, suffix):
    bn.save(furnished(), tmp_path / f"farm.{suffix}")
    written = (tmp_path / f"farm.{suffix}").read_bytes()
    rng, outcomes = random.Random(7), set()
    typed = [ALL[suffix].encode() if suffix in ALL else written] + [UNBBAYES.encode()] * (suffix == "xmlbif")
    for original in [written, *typed] * 150:
        try:
            outcomes.add(type(read(mutated(original, rng)).network))
        except bn.Error:
            outcomes.add(bn.Error)
    assert outcomes == {bn.Network, bn.Error}
