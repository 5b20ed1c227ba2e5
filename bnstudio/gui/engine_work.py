"""Work for a worker thread that needs the compiled engine of the model as it is now."""

from collections.abc import Callable
from typing import Any, TypeVar

from bnstudio.gui.session import Session
from bnstudio.model.problems import require_finished

T = TypeVar("T")


def with_engine(session: Session, analysis: Callable[..., T], *args: Any, **kw: Any) -> Callable[[], T]:
    """Call this on the GUI thread, and its result, which is `analysis(engine, ...)`, on a worker."""
    source, net = session.live.source, session.net

    def work() -> T:
        require_finished(net)
        return analysis(source.engine(net), *args, **kw)

    return work
