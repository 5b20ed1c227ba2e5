"""`bnstudio [FILE]`: the editor."""

from pathlib import Path

import click


@click.command("edit")
@click.argument("file", required=False, type=click.Path(path_type=Path))
def command(file: Path | None) -> None:
    """Open the editor. This is what runs when no command is given."""
    from bnstudio.gui.app import run

    run(file)
