"""Layout by Graphviz's dot (Gansner, Koutsofios, North and Vo, 1993).

dot holds the GIL and cannot be interrupted, so larger graphs go to a child process, which runs this file as a script.
"""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Sequence

Pairs = Sequence[Sequence[float]]

_POINTS_PER_INCH = 72
_PATIENCE_SECONDS = 20
_POLL_SECONDS = 0.02
_ONE_AT_A_TIME = threading.Lock()  # Graphviz keeps global state


def dot_centres(sizes: Pairs, links: Pairs, in_process: bool) -> list[tuple[float, float]] | None:
    """The centres of boxes with these sizes, or None if dot failed or took too long."""
    from bnstudio import progress  # not at the top, where it would make the child load numpy

    progress.check()
    if in_process:
        with _ONE_AT_A_TIME:
            return _run_dot(sizes, links)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    command, no_console = [sys.executable, "-P", __file__], getattr(subprocess, "CREATE_NO_WINDOW", 0)
    pipe, answer = subprocess.PIPE, []
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, creationflags=no_console) as child:
        talk = threading.Thread(target=lambda: answer.append(child.communicate(json.dumps([sizes, links]).encode())))
        talk.start()
        try:
            while talk.is_alive() and time.monotonic() < deadline:
                talk.join(_POLL_SECONDS)
                progress.check()
        finally:
            child.kill()
            talk.join()
    return None if child.returncode else [(x, y) for x, y in json.loads(answer[0][0])]


def _run_dot(sizes: Pairs, links: Pairs) -> list[tuple[float, float]]:
    import pygraphviz

    # Boxes are known by number and have no label, so no text of the user's reaches Graphviz and no font is loaded.
    lines = ['digraph { splines=none; nodesep=0.45; ranksep=0.8; nslimit=4; node [shape=box, fixedsize=true, label=""]']
    for box, (width, height) in enumerate(sizes):
        lines.append(f"{box} [width={width / _POINTS_PER_INCH:.3f}, height={height / _POINTS_PER_INCH:.3f}]")
    lines += [f"{parent} -> {child}" for parent, child in links]
    graph = pygraphviz.AGraph(string="\n".join([*lines, "}"]))
    try:
        graph.layout("dot")
        places = [graph.get_node(box).attr["pos"].split(",") for box in range(len(sizes))]
    finally:
        graph.close()
    return [(float(x), -float(y)) for x, y in places]


if __name__ == "__main__":
    json.dump(_run_dot(*json.load(sys.stdin)), sys.stdout)
