"""Add pages that were saved by other means to a page store."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from yasashii.crawler.addresses import easy_url
from yasashii.crawler.articles import PageError
from yasashii.crawler.attempts import Attempt, utc_stamp
from yasashii.crawler.defaults import DEFAULT_STORE
from yasashii.crawler.pages import read_page
from yasashii.crawler.saved import saved_address, saved_pages
from yasashii.crawler.store import GOOD, Reply, Store, is_store, open_store
from yasashii.crawler.warc import FoundPage, is_warc, warc_pages
from yasashii.errors import InputError, YasashiiError
from yasashii.files import StrPath
from yasashii.inputs.folders import files_under
from yasashii.parallel import Workers, progress

_EVERY_CORE = Workers()
_WARC_NAME = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_FROM_HOST = re.compile(r"(?:^|/)((?:\w+\.)+nhk(?:\.or\.jp)?/[^?#]*)")


@dataclass(frozen=True)
class ImportSummary:
    added: int
    already_stored: int
    skipped: dict[str, int]  # files that hold no article, by reason


def import_pages(
    sources: StrPath | Sequence[StrPath], store: StrPath = DEFAULT_STORE, *, workers: Workers = _EVERY_CORE
) -> ImportSummary:
    """Add the articles in saved pages, folders and archives of them, or WARC files. Nothing is replaced."""
    paths = [Path(sources)] if isinstance(sources, str | PathLike) else list(map(Path, sources))
    for path in paths:
        if not path.exists():
            raise InputError(path, "there is no such file or folder")
        if is_store(path):
            raise InputError(path, "this is a database, not saved pages; name the page store with --store")
    added = known = 0
    skipped: Counter[str] = Counter()
    with ExitStack() as stack:
        opened: Store | None = None
        found = progress((page for path in paths for page in _found(path)), "import")
        for result in workers.map(_judged, found, batch_size=16):
            if isinstance(result, str):
                skipped[result] += 1
                continue
            # Only now, so that a mistaken import leaves no empty store for `make` to build from.
            opened = opened or stack.enter_context(open_store(store, create=True))
            if _holds(opened, result):
                known += 1
            else:
                opened.add(*result)
                added += 1
    if not added + known:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common()) or "no pages"
        raise YasashiiError(f"{', '.join(map(str, paths))}: found no article to import ({reasons})")
    return ImportSummary(added, known, dict(skipped.most_common()))


def _found(path: Path) -> Iterator[FoundPage]:
    if is_warc(path):
        yield from warc_pages(path)
        return
    for name, data, fault in saved_pages(path):
        yield FoundPage(name, data, failure="unreadable" if fault else "")
    if path.is_dir():
        for name in filter(_WARC_NAME.search, files_under(path)):
            yield from warc_pages(path / name)


def _judged(page: FoundPage) -> Attempt | str:
    if page.failure:
        return page.failure
    try:
        article = read_page(page.data)
    except PageError as error:
        return error.reason
    side, id = saved_address(page.name, article.side, article.id)
    if by_address := _FROM_HOST.search(page.name):
        url = f"https://{by_address[1]}"
    else:
        url = article.url or (easy_url(id, article.date) if side == "easy" else page.name)
    reply = Reply(side, id, url, page.name, utc_stamp(page.time), 200, GOOD, "", article.date, article.link)
    return Attempt(reply, page.data)


def _holds(store: Store, page: Attempt) -> bool:
    """The same bytes at a new time are worth a row: the time decides which version `parse` takes."""
    digest = hashlib.sha256(page.body).hexdigest()
    return any(
        old.outcome == GOOD and old.digest == digest and page.reply.time in ("", old.time)
        for old in store.history(page.reply.side, page.reply.id)
    )
