"""Opening and saving, against pyAgrum: `scripts/bench formats [NETWORK]...`.

Both programs read the same unzipped file: the published one for BIF, and pyAgrum's own export for the other formats.
"""

import argparse
import gzip
import statistics
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyagrum

import bnstudio as bn
from benchmarks import networks
from benchmarks.harness import print_table
from bnstudio.editor.layout import with_positions

SUFFIXES = ("bif", "bifxml", "net", "xdsl", "uai")
SMALLEST_BIF = 200_000  # bytes


def milliseconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of a few runs."""
    return 1000 * min(timeit.repeat(work, "gc.enable()", number=1, repeat=repeats))


def compare(bif: Path) -> dict[str, tuple[float, float]]:
    """Our time and pyAgrum's for each format that pyAgrum can read back."""
    times, model = {}, bn.to_pyagrum(bn.load(bif))
    for suffix in SUFFIXES:
        path = bif.with_suffix(f".{suffix}")
        try:
            if suffix != "bif":
                pyagrum.saveBN(model, str(path), allowModificationWhenSaving=True)
            theirs = milliseconds(partial(pyagrum.loadBN, str(path)))
        except pyagrum.GumException:
            continue
        times[suffix] = milliseconds(partial(bn.load, path, uai_order="agrum")), theirs
    return times


def native(bif: Path) -> tuple[float, float]:
    net, path = with_positions(bn.load(bif)), bif.with_suffix(".json")
    saving = milliseconds(partial(bn.save, net, path))
    return milliseconds(partial(bn.load, path)), saving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NETWORK", help="By default, those whose BIF is over 200 kB.")
    chosen = parser.parse_args().names
    ratios: dict[str, list[float]] = {suffix: [] for suffix in SUFFIXES}
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen or networks.NAMES:
            bif = Path(folder, f"{name}.bif")
            if bif.write_bytes(gzip.decompress(networks.path(name).read_bytes())) < SMALLEST_BIF and not chosen:
                continue
            times = compare(bif)
            for suffix, (ours, theirs) in times.items():
                ratios[suffix].append(theirs / ours)
            cells = ["{:.0f} / {:.0f}".format(*times[suffix]) if suffix in times else "-" for suffix in SUFFIXES]
            rows.append([name, *cells, "{:.0f}, {:.0f}".format(*native(bif))])
    means = (f"{statistics.geometric_mean(found):.1f}×" if found else "-" for found in ratios.values())
    rows.append(["times as fast, geometric mean", *means, ""])
    title = "Milliseconds to open, bnstudio / pyAgrum (a dash where it cannot)"
    print_table(title, ["network", *SUFFIXES, "native: open, save"], rows)


if __name__ == "__main__":
    main()
