"""The worked example: two sepal measurements in whole centimetres, 120 flowers to fit and 30 to classify."""

import polars as pl

from bnstudio.files import bundled

SPECIES = ["setosa", "versicolor", "virginica"]
TEST_ROWS = [1, 14, 20, 21, 37, 41, 48, 52, 57, 58, 71, 74, 87, 88, 90, 91, 92, 99, 102, 103]
TEST_ROWS += [106, 107, 116, 121, 124, 129, 130, 140, 144, 149]
PREDICTED = [SPECIES[int(digit)] for digit in "000000020111101211210221222220"]


def split():
    flowers = pl.read_csv(bundled("samples/iris.csv"))
    return flowers.filter(~pl.int_range(150).is_in(TEST_ROWS)), flowers[TEST_ROWS]
