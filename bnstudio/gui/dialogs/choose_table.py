"""Choosing a data file to read or write."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bnstudio.files import suffix_of
from bnstudio.gui.dialogs.choose_file import choose_to_read, choose_to_write, name_filter

_READ = {"Text": (".csv", ".tsv", ".txt", ".gz"), "Excel": (".xlsx", ".xlsm", ".xls", ".ods"), "Parquet": (".parquet",)}
_WRITTEN = (".csv", ".tsv", ".xlsx", ".parquet")
_SUFFIXES = [suffix for suffixes in _READ.values() for suffix in suffixes]
DATA_FILTER = name_filter("Data", _SUFFIXES)


def is_data(path: Path) -> bool:
    """Going by its name; a .txt or a .gz may as well hold a model."""
    return suffix_of(path) in {*_SUFFIXES} - {".txt", ".gz"}


def choose_data(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    choose_to_read(parent.window(), title, [DATA_FILTER, *map(name_filter, _READ, _READ.values())], chosen)


def choose_table_name(parent: QWidget, title: str, suggested: Path, chosen: Callable[[Path], object]) -> None:
    choose_to_write(parent.window(), title, "CSV, TSV, Excel or Parquet", _WRITTEN, suggested, chosen)
