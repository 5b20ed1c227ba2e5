import json

import polars as pl

import bnstudio as bn
from bnstudio.files import bundled
from tests.learning import iris

IRIS, FLOWERS, ASIA = (bundled(f"samples/{name}") for name in ("iris.json", "iris.csv", "asia.json"))


def test_iris_is_fitted_classified_and_checked(cli, tmp_path):
    train, test, model, out = (tmp_path / name for name in ("train.csv", "test.csv", "fitted.json", "out.csv"))
    for frame, path in zip(iris.split(), (train, test), strict=True):
        frame.write_csv(path, separator=";", decimal_comma=True)
    report = json.loads(cli("fit", IRIS, train, "-o", model, "--json").stdout)
    assert report["tables"]["species"]["counts"] == [[43, 39, 38]]
    assert bn.load(model).nodes["sepal length (cm)"].table[0].tolist() == [17 / 43, 26 / 43, 0, 0]
    assert cli("predict", model, test, "--target", "species", "-o", out).returncode == 0
    assert pl.read_csv(out)["species"].to_list() == iris.PREDICTED
    assert "22 of 30 right" in cli("validate", model, test, "-t", "species").stdout


def test_a_new_model_is_cross_validated(cli, tmp_path):
    model = tmp_path / "new.json"
    cuts = ("--cut", "width:3", "--cut", "petal length (cm)=2.5,4.9")
    assert cli("new", FLOWERS, "-t", "species", "--structure", "tan", *cuts, "-o", model).returncode == 0
    net = bn.load(model)
    assert net.nodes["petal length (cm)"].states == ("below 2.5", "2.5 to 4.9", "4.9 or more")
    assert len(net.arcs) == 7 and len(net.diagram.positions) == 5
    run = cli("validate", model, FLOWERS, "-t", "species", "-k", 5, "--prior", "uniform", "--json")
    result = json.loads(run.stdout)
    assert result["accuracy"] > 0.9 and len(result["fold_accuracies"]) == 5 and result["roc"]["setosa"]["area"] == 1


def test_columns_and_values_are_settled_by_options(cli, tmp_path):
    data = tmp_path / "cases.csv"
    data.write_text("smokes,Asia\n>=1,no\n0,no\n9,no\n")
    failed = cli("fit", ASIA, data, "--column", "smokes=Smoker")
    assert failed.returncode == 1 and failed.stderr.startswith("bnstudio: Row 2 of cases.csv, column 'smokes': '>=1'")
    values = ("--value", "Smoker:>=1=yes", "--value", "Smoker:0=no", "--value", "Smoker:9=")
    run = cli("fit", ASIA, data, "--column", "smokes=Smoker", *values, "--json")
    assert json.loads(run.stdout)["tables"]["Smoker"]["counts"] == [[1, 1]] and "Nothing was saved" in run.stderr


def test_samples_go_to_a_file_or_to_standard_output(cli, tmp_path):
    printed = cli("sample", ASIA, "-n", 50, "-e", "XRay=yes", "--seed", 1).stdout
    cli("sample", ASIA, "-n", 50, "-e", "XRay=yes", "--seed", 1, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == printed
    assert pl.read_csv(printed.encode())["XRay"].to_list() == ["yes"] * 50
    assert ".xlsx" in cli("sample", ASIA, "-n", 1, "-o", tmp_path / "out.doc").stderr


def test_the_data_is_never_overwritten(cli, tmp_path):
    data = tmp_path / "cases.csv"
    data.write_text("Smoker\nyes\n")
    assert "would replace the data" in cli("predict", ASIA, data, "-t", "Cancer", "-o", data).stderr
    assert data.read_text() == "Smoker\nyes\n"


def test_a_fit_replaces_a_native_model_but_never_an_imported_one(cli, tmp_path):
    data, imported, native = (tmp_path / name for name in ("cases.csv", "asia.xdsl", "asia.json"))
    data.write_text("Smoker\nyes\n")
    for path in imported, native:
        bn.save(bn.load(ASIA), path)
    before = imported.read_bytes()
    assert "would replace the model" in cli("fit", imported, data, "-o", imported).stderr
    assert imported.read_bytes() == before
    assert "no folder" in cli("fit", native, data, "-o", tmp_path / "absent" / "a.json").stderr
    cli("fit", native, data, "-o", native)
    assert bn.load(native).nodes["Smoker"].table.tolist() == [1, 0]
