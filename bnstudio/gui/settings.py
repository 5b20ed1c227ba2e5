"""What the window remembers between runs."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings


def settings() -> QSettings:
    """In the platform's usual place, or in the folder that BNSTUDIO_STATE_DIR names."""
    if folder := os.environ.get("BNSTUDIO_STATE_DIR"):
        return QSettings(str(Path(folder) / "settings.ini"), QSettings.Format.IniFormat)
    return QSettings("bnstudio", "bnstudio")
