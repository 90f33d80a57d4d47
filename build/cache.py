"""Each article's results, on disk: this run streams them, and the next reuses them."""

import hashlib
import os
import struct
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from yasashii.build.articles import Content, Facts, Job, derive
from yasashii.files import naming_faults
from yasashii.parallel import Workers, progress

_HEADER = struct.Struct("<16sIII")  # key, the sizes of the facts and the content, their checksum
_FACTS = msgspec.msgpack.Decoder(Facts)
_CONTENT = msgspec.msgpack.Decoder(Content)


class ArticleCache:
    """Appends to `stream` the results in use, copying those that `earlier` holds undamaged."""

    def __init__(self, earlier: BinaryIO, stream: BinaryIO, code: str) -> None:
        self._earlier = earlier
        self._stream = stream
        self._code = code.encode()
        self._known = dict(_index(earlier))

    def fill(self, jobs: Iterable[tuple[str, str, Job]], workers: Workers) -> list[int]:
        """Store each job's result, and return their handles in order."""
        handles: list[int] = []
        waiting: deque[tuple[int, bytes]] = deque()

        def missing() -> Iterator[tuple[str, str, Job]]:
            for placed in progress(jobs, "build"):
                key = hashlib.sha256(self._code + msgspec.msgpack.encode(placed[2])).digest()[:16]
                handles.append(self._stream.tell())
                if not self._copy(key):
                    waiting.append((len(handles) - 1, key))
                    yield placed

        for facts, content in workers.map(derive, missing()):
            position, key = waiting.popleft()
            handles[position] = self._stream.tell()
            body = facts + content
            self._stream.write(_HEADER.pack(key, len(facts), len(content), zlib.crc32(body)) + body)
        self._stream.flush()
        return handles

    def facts(self, handle: int) -> Facts:
        _, facts_size, _, _ = _HEADER.unpack(_read(self._stream, handle, _HEADER.size))
        return _FACTS.decode(_read(self._stream, handle + _HEADER.size, facts_size))

    def content(self, handle: int) -> Content:
        _, facts_size, size, _ = _HEADER.unpack(_read(self._stream, handle, _HEADER.size))
        return _CONTENT.decode(_read(self._stream, handle + _HEADER.size + facts_size, size))

    def _copy(self, key: bytes) -> bool:
        if key not in self._known:
            return False
        header = _read(self._earlier, self._known[key], _HEADER.size)
        _, facts_size, content_size, checksum = _HEADER.unpack(header)
        body = _read(self._earlier, self._known[key] + _HEADER.size, facts_size + content_size)
        if zlib.crc32(body) != checksum:
            return False
        self._stream.write(header + body)
        return True


@contextmanager
def open_cache(path: Path, code: str) -> Iterator[ArticleCache]:
    """Results that this block does not use are gone afterwards, so the cache cannot grow stale."""
    path.touch()
    following = path.with_suffix(".next")
    try:
        with naming_faults(path), path.open("rb") as earlier, following.open("w+b") as stream:
            yield ArticleCache(earlier, stream, code)
        following.replace(path)
    finally:
        following.unlink(missing_ok=True)


def _read(stream: BinaryIO, offset: int, size: int) -> bytes:
    return os.pread(stream.fileno(), size, offset)


def _index(stream: BinaryIO) -> Iterator[tuple[bytes, int]]:
    end = os.fstat(stream.fileno()).st_size
    offset = 0
    while offset + _HEADER.size <= end:
        key, facts_size, content_size, _ = _HEADER.unpack(_read(stream, offset, _HEADER.size))
        following = offset + _HEADER.size + facts_size + content_size
        if following <= end:
            yield key, offset
        offset = following
