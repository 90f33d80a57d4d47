"""Reading records, and writing files that appear whole or not at all."""

import fcntl
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from yasashii.errors import InputError, YasashiiError

StrPath = str | os.PathLike[str]
T = TypeVar("T")

MAX_RECORD_BYTES = 16 << 20


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its name only once the block has ended well."""
    target = Path(path)
    if target.exists() and not target.is_file():  # such as /dev/stdout, which must not be replaced
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the rerun takes over whatever a killed run left.
    partial = target.with_name(f".{target.name}.partial")
    with partial.open("ab") as stream:
        try:
            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise YasashiiError(f"{path}: another run is writing this file") from None
        try:
            stream.seek(0)
            stream.truncate()
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            partial.replace(target)
        except BaseException as error:
            partial.unlink(missing_ok=True)
            if isinstance(error, OSError) and error.errno and not error.filename:
                error.filename = str(path)
            raise


def json_line(record: object) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def write_records(path: StrPath, records: Iterable[object]) -> int:
    """Write JSON Lines, and return how many."""
    count = 0
    with atomic_write(path) as stream:
        for record in records:
            stream.write(json_line(record))
            count += 1
    return count


def write_json(path: StrPath, value: object) -> None:
    with atomic_write(path) as stream:
        stream.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def numbered_lines(path: StrPath) -> Iterator[tuple[int, bytes]]:
    with Path(path).open("rb") as stream:
        for number, raw in enumerate(iter(lambda: stream.readline(MAX_RECORD_BYTES + 1), b""), 1):
            if len(raw) > MAX_RECORD_BYTES:
                raise InputError(f"{path}:{number}", f"a record may hold {MAX_RECORD_BYTES >> 20} MB at most")
            if line := raw.removeprefix(b"\xef\xbb\xbf").strip():
                yield number, line


def decode_record(data: bytes, kind: type[T], place: object) -> T:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        newer = " (written by a newer yasashii?)" if "`$.format`" in str(error) else ""
        raise InputError(place, f"{error}{newer}") from None


def numbered_records(path: StrPath, kind: type[T]) -> Iterator[tuple[int, T]]:
    """Stream a UTF-8 JSON Lines file as checked records, each with its line number."""
    return ((number, decode_record(line, kind, f"{path}:{number}")) for number, line in numbered_lines(path))


def read_records(path: StrPath, kind: type[T]) -> Iterator[T]:
    return (record for _, record in numbered_records(path, kind))


def file_digest(path: StrPath) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def refuse_overwrite(output: StrPath, *inputs: StrPath) -> None:
    """Stop a slip of the hand from replacing an input with its own result."""
    target = Path(output)
    if target.is_file() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(output, "this is also an input; choose another output file")
