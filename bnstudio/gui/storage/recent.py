"""The files last opened or saved, newest first, shared by all windows."""

from pathlib import Path

from bnstudio.gui.settings import settings

_KEY = "files/recent"
_MOST = 10


def paths() -> list[Path]:
    stored = settings().value(_KEY) or []
    return [Path(name) for name in ([stored] if isinstance(stored, str) else stored)]  # an INI file unwraps one item


def add(path: Path) -> None:
    _store([path, *(other for other in paths() if other != path)])


def remove(path: Path) -> None:
    _store([other for other in paths() if other != path])


def clear() -> None:
    settings().remove(_KEY)


def folder_text(path: Path) -> str:
    """The folder of a file, with ~ for the home folder."""
    folder, home = path.parent, Path.home()
    return str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder)


def _store(kept: list[Path]) -> None:
    settings().setValue(_KEY, [str(path) for path in kept[:_MOST]])
