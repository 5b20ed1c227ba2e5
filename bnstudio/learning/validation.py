"""Checks how well a network predicts a node: on held-out data, or by cross-validation."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from bnstudio import progress
from bnstudio.display import counted
from bnstudio.errors import DataError, ModelError
from bnstudio.learning import records
from bnstudio.learning.fitting import FitOptions, fit_rows
from bnstudio.learning.mapping import DataMapping, map_data
from bnstudio.learning.prediction import answer
from bnstudio.learning.scores import Validation
from bnstudio.learning.table import BLANK, rows_in_words
from bnstudio.model.distributions import Table
from bnstudio.model.network import Network


def evaluate(net: Network, data: Any, target: str | Sequence[str], **options: Any) -> Validation:
    """Score the network as it is, on data that it was not fitted to. Takes the options of `map_data`."""
    mapping = map_data(net, data, **options)
    target, actual = _labels(mapping, target)
    answers = answer(net, mapping.codes, (target,), actual != BLANK)
    return _validation(mapping, target, actual, answers.states[target], answers.posteriors[target], None, ())


def cross_validate(net: Network, data: Any, target: str | Sequence[str], folds: int = 10, **options: Any) -> Validation:
    """Predict each row from a fit to the other folds, which are stratified and drawn from `seed`.

    Takes the options of `fit_report`. Rows whose target is blank take part in every fit.
    """
    settings, reading = FitOptions.split(options)
    mapping = map_data(net, data, **reading)
    target, actual = _labels(mapping, target)
    labelled = np.random.default_rng(settings.seed).permutation(np.flatnonzero(actual != BLANK))
    if not 2 <= folds <= len(labelled):
        raise DataError(
            f"With {counted(len(labelled), 'row')} to predict, there can be from 2 to as many folds, not {folds}."
        )
    fold_of = np.full(len(actual), -1)
    fold_of[labelled[np.argsort(actual[labelled], kind="stable")]] = np.arange(len(labelled)) % folds

    unfitted = net if settings.prior == "current" else _forgetting(mapping, net.checked_names(settings.keep))
    predicted = np.full(len(actual), BLANK)
    probabilities = np.full((len(actual), len(net.nodes[target].states)), np.nan)
    warnings: list[str] = []
    outer = progress.current()
    for fold in range(folds):
        with _fold_monitor(outer, fold, folds):
            report = fit_rows(unfitted, mapping, np.flatnonzero(fold_of != fold), settings)
            held = np.flatnonzero(fold_of == fold)
            answers = answer(report.network, mapping.codes[held], (target,), np.ones(len(held), bool))
        predicted[held], probabilities[held] = answers.states[target], answers.posteriors[target]
        warnings = warnings or [f"In fold {fold + 1}: {warning}" for warning in report.warnings]
    return _validation(mapping, target, actual, predicted, probabilities, fold_of, warnings)


def _fold_monitor(outer: progress.Monitor, fold: int, folds: int) -> progress.Monitor:
    def tell(what: str, fraction: float | None) -> None:
        if outer.on_progress:
            outer.on_progress(f"Fold {fold + 1} of {folds}. {what}", fold / folds)

    return outer.part(tell)


def _forgetting(mapping: DataMapping, keep: Sequence[str]) -> Network:
    """Uniform tables wherever the data has the whole family: present numbers may come from the held-out rows."""
    net = mapping.net
    seen = {name for name, column in records.cells_of(net, mapping.codes).items() if (column != BLANK).any()}
    return net.with_nodes(
        *(
            dataclasses.replace(node, distribution=Table(np.full(node.rows.shape, 1 / len(node.states))))
            for node in net.nodes.values()
            if node.kind == "chance"
            and not node.locked
            and node.name not in keep
            and seen >= {node.name, *node.parents}
        )
    )


def _labels(mapping: DataMapping, target: str | Sequence[str]) -> tuple[str, np.ndarray]:
    names = mapping.net.checked_names(target)
    if len(names) != 1:
        raise ModelError("Name one node to validate.")
    mapping.require_settled()
    actual = records.cells_of(mapping.net, mapping.codes)[names[0]]
    if (actual == BLANK).all():
        raise DataError(
            f"There are no values of '{names[0]}' in {mapping.table.source} to check the predictions against."
        )
    return names[0], actual


def _validation(
    mapping: DataMapping,
    target: str,
    actual: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray,
    fold_of: np.ndarray | None,
    warnings: Sequence[str],
) -> Validation:
    known, numbers = actual != BLANK, mapping.table.row_numbers
    ruled_out = known & (probabilities[np.arange(len(actual)), actual] == 0)
    notices = [*mapping.notices, *warnings]
    for rows, what in (
        (~known, f"Not scored, since '{target}' is blank"),
        (known & (predicted == BLANK), "Impossible in the model, so counted as wrong (a prior avoids this)"),
        (ruled_out, "The actual state had probability 0, so the log loss is infinite (a prior avoids this)"),
    ):
        if rows.any():
            notices.append(f"{what}: {rows_in_words(numbers[rows])}.")
    return Validation(
        mapping.net.nodes[target],
        numbers[known],
        actual[known],
        predicted[known],
        probabilities[known],
        None if fold_of is None else fold_of[known],
        tuple(notices),
    )
