"""The picture that the canvas would show of a model, made with no window and no display."""

import sys
from collections.abc import Sequence

from PySide6.QtWidgets import QApplication

from bnstudio.editor.belief_source import Answer, BeliefSource
from bnstudio.editor.marks import finding_marks, merged, target_marks, unfinished_marks
from bnstudio.errors import TooLarge, UnfinishedModel
from bnstudio.gui import theme
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.canvas.scene import Scene
from bnstudio.model.network import Network


def picture_of(
    net: Network, targets: Sequence[str] = (), ovals: bool = False, dark: bool = False
) -> tuple[Picture, list[str]]:
    """With the beliefs under `net.evidence`, and Bayes-Ball's marks if there are targets. Also says what is missing."""
    layers = [unfinished_marks(net), finding_marks(net)]
    if targets := net.checked_names(targets):
        from bnstudio.analysis.relevance import bayes_ball
        from bnstudio.editor.ball_marks import ball_marks

        layers = [ball_marks(net, bayes_ball(net, targets, net.evidence)), *layers, target_marks(targets)]
    answer = Answer(net) if ovals or not net.nodes else BeliefSource().answer(net)
    if answer.error and not isinstance(answer.error, UnfinishedModel | TooLarge):
        raise answer.error
    if QApplication.instance() is None:  # fonts need one; elsewhere than on Linux only the native platform has them
        QApplication(["bnstudio", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    colors = theme.DARK if dark else theme.LIGHT
    picture = Picture(Scene(net, ovals), answer.beliefs, answer.baseline, merged(layers), colors=colors)
    return picture, [f"The picture lacks some bars. {answer.error}"] if answer.error else []
