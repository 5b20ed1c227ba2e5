"""Bytes to and from disk: bounded reads, atomic writes, and the files that ship with the program."""

import gzip
import os
import shutil
import zlib
from pathlib import Path

from bnstudio import limits
from bnstudio.display import byte_size
from bnstudio.errors import FileError, TooLarge

PathLike = str | os.PathLike[str]


def bundled(relative: str) -> Path:
    """A path under `resources/` or `samples/`, which lie inside an installed package and beside a checked-out one."""
    package = Path(__file__).parent
    return (package if (package / "samples").is_dir() else package.parent) / relative


def suffix_of(path: PathLike) -> str:
    """In lower case, and looking past .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_bytes(path: PathLike, limit: int = limits.MAX_FILE_BYTES) -> bytes:
    """The content of a file, unzipped if it is gzipped."""
    try:
        with Path(path).open("rb") as raw:
            size = os.fstat(raw.fileno()).st_size  # 0 for a pipe
            if raw.peek(2)[:2] == b"\x1f\x8b":
                size = len(data := gzip.GzipFile(fileobj=raw).read(limit + 1))
            elif size <= limit:
                size = len(data := raw.read(size or limit + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    if size > limit:
        raise TooLarge(f"{path} holds more than the limit of {byte_size(limit)}.", size, limit)
    return data


def decode(data: bytes) -> str:
    import charset_normalizer

    # Symbols such as ≥ look like garbage to the library's scoring, so valid UTF-8 must win whatever its score.
    matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise FileError("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)


def write_bytes(path: PathLike, data: bytes) -> None:
    """Replace a file all at once, gzipped if its name ends in .gz. A failure leaves the old file whole."""
    target = Path(path).resolve()  # write through a symbolic link, not over it
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    if target.suffix.lower() == ".gz":
        data = gzip.compress(data, compresslevel=6, mtime=0)
    try:
        if target.exists() and not target.is_file():
            raise FileError(f"Cannot write {path}: it is not a regular file.")
        if target.exists() and not os.access(target, os.W_OK):
            raise FileError(f"Cannot write {path}: the file is read-only.")
        stream = draft.open("xb")
        try:
            with stream:
                if target.exists():
                    shutil.copymode(target, draft)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror or error}.") from error
