"""Choosing a data file to read or write."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bnstudio.gui.dialogs.choose_file import choose_to_read, choose_to_write, name_filter

_READ = {"Text": (".csv", ".tsv", ".txt", ".gz"), "Excel": (".xlsx", ".xlsm", ".xls", ".ods"), "Parquet": (".parquet",)}
_WRITTEN = (".csv", ".tsv", ".xlsx", ".parquet")


def choose_data(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    everything = name_filter("Data", [suffix for suffixes in _READ.values() for suffix in suffixes])
    choose_to_read(parent.window(), title, [everything, *map(name_filter, _READ, _READ.values())], chosen)


def choose_table_name(parent: QWidget, title: str, suggested: Path, chosen: Callable[[Path], object]) -> None:
    choose_to_write(parent.window(), title, "CSV, TSV, Excel or Parquet", _WRITTEN, suggested, chosen)
