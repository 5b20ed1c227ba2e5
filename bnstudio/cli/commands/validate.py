"""bnstudio validate"""

from typing import TYPE_CHECKING, Any

import click

import bnstudio as bn
from bnstudio.cli.data_options import fit_options, given, mapping_options, progress_line, take_mapping
from bnstudio.cli.options import json_option, load_model, print_json, tell

if TYPE_CHECKING:
    from bnstudio.learning.scores import Validation


@click.command("validate")
@click.argument("file")
@click.argument("data")
@click.option("-t", "--target", required=True, metavar="NODE", help="The node to predict.")
@click.option("-k", "--folds", type=click.IntRange(2), metavar="K", help="Cross-validate, fitting anew for each fold.")
@click.option("--keep", multiple=True, metavar="NODE", help="Leave this table alone, as if it were locked.")
@fit_options
@mapping_options
@json_option
def command(
    file: str, data: str, target: str, folds: int | None, keep: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Check how well a model predicts a node.

    Without --folds, the model is scored as it is, so DATA should be held out from its fit. The JSON also has the
    ROC and calibration curves.
    """
    net = load_model(file)
    with progress_line():
        mapping = take_mapping(net, data, options)
        if folds:
            result = bn.cross_validate(net, mapping, target, folds, keep=keep, **given(options))
        elif keep or given(options):
            raise click.UsageError("The options for fitting need --folds: without it, nothing is fitted.")
        else:
            result = bn.evaluate(net, mapping, target)
    tell(result.notices)
    if as_json:
        print_json(_as_dict(result))
    else:
        click.echo(result)


def _as_dict(result: "Validation") -> dict[str, object]:
    import numpy as np

    def plain(curve: object) -> dict[str, object]:
        return {name: np.asarray(value).tolist() for name, value in vars(curve).items()}

    states = result.target.states
    scores = ("correct", "unanswered", "accuracy", "baseline", "log_loss", "brier", "fold_accuracies")
    return {
        "target": result.target.name,
        "states": states,
        "rows": result.row_count,
        **{name: getattr(result, name) for name in scores},
        "confusion": result.confusion.tolist(),
        "roc": {state: plain(result.roc(state)) for state in states},
        "calibration": {state: plain(result.calibration(state)) for state in states},
    }
