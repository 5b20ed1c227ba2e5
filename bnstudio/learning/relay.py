"""A monitor for a part of some work, which is cancelled together with the whole."""

from collections.abc import Callable

from bnstudio.progress import Monitor


def relay(whole: Monitor, on_progress: Callable[[str, float | None], object] | None) -> Monitor:
    part = Monitor(on_progress)
    part.flag = whole.flag
    return part
