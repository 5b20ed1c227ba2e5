"""Runs a measurement in a process of its own, under caps on time and memory, and prints tables. For Linux and macOS."""

import inspect
import itertools
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

_START_UP_SECONDS = 60


@dataclass
class Outcome:
    values: list[Any] = field(default_factory=list)  # all that was returned or yielded before any failure
    failure: str = ""


def capped(
    function: Callable[..., Any], *args: Any, seconds: float, gigabytes: float = 6, start: str = "spawn"
) -> Outcome:
    """Call a module's function in a new process. If it is a generator, each value that it yields has `seconds`."""
    context: Any = multiprocessing.get_context(start)
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(sender, function, args, gigabytes))
    process.start()
    sender.close()
    outcome, allowed = Outcome(), float(_START_UP_SECONDS)
    try:
        while receiver.poll(allowed):
            kind, value = receiver.recv()
            allowed = seconds
            if kind == "end":
                outcome.failure = value
                break
            if kind == "value":
                outcome.values.append(value)
        else:
            outcome.failure = f"over {seconds:g} s"
    except EOFError:
        outcome.failure = "crashed"
    finally:
        process.kill()
        process.join()
    return outcome


def _serve(sender: Connection, function: Callable[..., Any], args: tuple[Any, ...], gigabytes: float) -> None:
    if sys.platform == "linux":  # macOS ignores or refuses this limit
        resource.setrlimit(resource.RLIMIT_DATA, (int(gigabytes * 2**30),) * 2)
    sender.send(("started", None))
    try:
        result = function(*args)
        for value in result if inspect.isgenerator(result) else [result]:
            sender.send(("value", value))
        sender.send(("end", ""))
    except Exception as error:
        no_memory = isinstance(error, MemoryError) or "bad_alloc" in str(error)
        sender.send(("end", "out of memory" if no_memory else type(error).__name__))


def timed(function: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    """The seconds that a call takes, and its result."""
    start = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - start, result


def peak_bytes() -> int:
    """The most memory that this process has held."""
    if sys.platform == "linux":  # where ru_maxrss would count the parent's too
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def print_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in itertools.chain([headers, ["---"] * len(headers)], rows):
        print("|", " | ".join(cells), "|", flush=True)
