"""JSON Lines in two steps, so that a line can be named without being decoded."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from yasashii.errors import InputError
from yasashii.files import MAX_RECORD_BYTES, StrPath

T = TypeVar("T")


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
