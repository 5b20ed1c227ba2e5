"""The stated limits on size. Anything past one is refused before it is allocated."""

import contextlib
import os

from bnstudio.errors import Error

MAX_NODES = 200_000
MAX_STATES = 10_000
MAX_TABLE_CELLS = 20_000_000
MAX_FILE_BYTES = 256 * 2**20  # of a model, after unzipping
MAX_NESTING = 100
MAX_IMPLIED_CELLS = 3 * MAX_TABLE_CELLS  # in all the tables that a file implies but does not spell out

MAX_SEARCH_OPERATIONS = 3 * 10**9  # a count and not a time, so that every machine gives the same outcome

MAX_DATA_BYTES = 512 * 2**20  # of a file, after unzipping
MAX_DATA_CELLS = 200_000_000
MAX_DATA_COLUMNS = 20_000

DEFAULT_MEMORY_GB = 4.0


def memory_limit() -> int:
    """The bytes that one inference may allocate; the variable BNSTUDIO_MEMORY_GB overrides the default."""
    setting = os.environ.get("BNSTUDIO_MEMORY_GB") or DEFAULT_MEMORY_GB
    with contextlib.suppress(ValueError, OverflowError):
        if (limit := int(float(setting) * 2**30)) > 0:
            return limit
    raise Error(f"BNSTUDIO_MEMORY_GB must be a number of gigabytes above 0, such as 8 or 0.5, not {setting!r}.")
