"""Adds the program to the application menu of a Linux desktop, by the freedesktop.org Desktop Entry Specification."""

import re
import sys
from pathlib import Path

import platformdirs

from bnstudio import files
from bnstudio.errors import FileError


def install() -> Path:
    """For this user and this installation. Returns the path of the entry."""
    data = platformdirs.user_data_path()
    icon, entry = data / "icons/hicolor/scalable/apps/bnstudio.svg", data / "applications/bnstudio.desktop"
    text = files.bundled("resources/bnstudio.desktop").read_text("utf-8")
    # The desktop's PATH seldom holds a virtual environment.
    text = text.replace("Exec=bnstudio", f"Exec={_quoted(sys.executable)} -P -m bnstudio")
    for path, content in ((icon, files.bundled("resources/bnstudio.svg").read_bytes()), (entry, text.encode())):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"Cannot make {path.parent}: {error.strerror}.") from error
        files.write_bytes(path, content)
    return entry


def _quoted(argument: str) -> str:
    """Escaped twice: as an argument of Exec, and then as a string value."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%") + '"'
