"""`bnstudio render`: a picture of the diagram, without a display."""

from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.options import evidence_options, load_model, read_evidence, tell

_DRAWINGS = ("dot", "tikz")  # formats of formats.io that are pictures too


@click.command(short_help="Draw the diagram as SVG, PNG, PDF, DOT or TikZ.")
@click.argument("file")
@click.argument("out")
@evidence_options
@click.option("--target", "targets", multiple=True, metavar="NODE", help="Show the Bayes-Ball marks for this target.")
@click.option("--ovals", is_flag=True, help="Draw textbook ovals instead of belief bars.")
@click.option("--dark", is_flag=True, help="Use the dark colours.")
def command(file: str, out: str, targets: tuple[str, ...], ovals: bool, dark: bool, **evidence: Any) -> None:
    """Draw FILE as the editor shows it. OUT ends in .svg, .png or .pdf, or for plain ovals in .dot or .tex."""
    from pathlib import Path

    from bnstudio.editor.layout import with_positions
    from bnstudio.formats.io import FORMATS
    from bnstudio.gui import pictures
    from bnstudio.gui.headless import picture_of

    suffix = Path(out).suffix.lower()
    drawing = any(suffix in FORMATS[name].suffixes for name in _DRAWINGS)
    if not drawing and suffix not in pictures.PICTURE_TITLES:
        raise click.UsageError(f"'{out}' must end in .svg, .png, .pdf, .dot or .tex.")
    if drawing and (targets or dark):
        raise click.UsageError("--target and --dark are for .svg, .png and .pdf pictures.")
    net = load_model(file, out)
    net = with_positions(net.replace(evidence=read_evidence(net, **evidence), muted=None))
    if drawing:
        tell(bn.save(net, out))
    else:
        picture, notices = picture_of(net, targets, ovals, dark)
        tell([*notices, *pictures.save_picture(picture, Path(out), suffix)])
