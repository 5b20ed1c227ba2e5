"""Synthetic data: samples from a network, as a data frame."""

import numpy as np
import polars as pl

from bnstudio import progress
from bnstudio.errors import DataError
from bnstudio.inference.sampling import forward_sample
from bnstudio.learning.table import check_size
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network


def sample(
    net: Network, rows: int, evidence: Evidence | None = None, *, seed: int | None = 0, blanks: float = 0.0
) -> pl.DataFrame:
    """Independent, exact samples given the findings, with an `Enum` column for each node.

    Each cell is blanked with the probability `blanks`; the cells that stay are those of the same seed without blanks.
    """
    if not 0 <= blanks <= 1:
        raise DataError(f"The share of blanks is from 0 to 1, such as 0.15, not {blanks}.")
    if isinstance(rows, int):
        check_size("this sample", rows, len(net.nodes))
    codes = forward_sample(net, rows, evidence, seed=seed)
    rng = np.random.default_rng(None if seed is None else [seed, 1])
    columns = {}
    for name, node in net.nodes.items():
        progress.check()
        dtype = pl.Enum(node.states)
        indices = pl.Series(codes.pop(name))
        if blanks:
            indices = indices.set(pl.Series(rng.random(rows) < blanks), None)
        columns[name] = pl.Series(node.states, dtype=dtype).gather(indices)
    return pl.DataFrame(columns)
