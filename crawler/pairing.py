"""Which Easy page goes with which regular page, and in which version."""

import datetime
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from yasashii.crawler.addresses import Side, clean_link, easy_url, identify
from yasashii.crawler.articles import JAPAN, Article
from yasashii.crawler.store import Entry
from yasashii.records import Drop, Pair


class Version(msgspec.Struct, eq=False, gc=False):
    """A page that gave an article. Only this much of it stays in memory."""

    side: Side
    id: str
    name: str  # where the user can find it
    digest: str
    published: str
    time: str  # when the page had this text, in the form of `published`; empty if unknown


def pair_pages(
    versions: Iterable[Version], entries: Iterable[Entry], load: Callable[[str], Article]
) -> Iterator[Pair | Drop]:
    """Pairs by date and id, so that their order does not depend on how the pages were kept.

    Every page that is in no pair gives a drop.
    """
    listed: dict[str, list[Entry]] = {}
    for entry in entries:
        listed.setdefault(entry.id, []).append(entry)
    easy: list[Version] = []
    regular: dict[str, list[Version]] = {}
    for version in versions:
        if version.side == "regular":
            regular.setdefault(version.id, []).append(version)
            continue
        if not version.published and version.id in listed:
            version.published = listed[version.id][0].published
        easy.append(version)

    def story(version: Version) -> tuple[str, str]:
        return version.published[:10], version.id

    taken: set[str] = set()
    used: set[Version] = set()
    for (date, id), group in itertools.groupby(sorted(easy, key=story), story):
        copies = list(group)
        ranked = _nearest_first(copies, min(version.published for version in copies))
        # A version may have lost its link, or name a page that is gone.
        choices = [
            (page, link) for page in ranked for link in _links(load(page.digest), listed.get(id, []), date)
        ]
        found = next(((page, link) for page, link in choices if _id_of(link) in regular), None)
        chosen = found[0] if found else ranked[0]
        yield from (_other_version(page) for page in ranked if page is not chosen)
        if not found:
            detail = f"{choices[0][1]} is missing" if choices else "it links to no regular article"
            reason = "no_regular_page" if choices else "no_link"
            yield Drop("parse", "page", id, reason, f"{chosen.name}: {detail}")
            continue
        link = found[1]
        sources = _nearest_first(regular[_id_of(link)], chosen.published)
        source = sources[0]
        if len(sources) > 1:
            source = next((page for page in sources if _same_day(load(page.digest).url, link)), source)
        used.add(source)
        # NHK has given one id to two stories. The earlier keeps it.
        pair_id = f"{id}-{date.replace('-', '')}" if id in taken else id
        taken.add(pair_id)
        yield _pair(pair_id, id, date, link, load(source.digest), load(chosen.digest))

    for id in sorted(regular):
        linked = not used.isdisjoint(regular[id])
        for page in regular[id]:
            if not linked:
                yield Drop("parse", "page", id, "no_easy_page", f"{page.name}: no Easy page links to it")
            elif page not in used:
                yield _other_version(page)


def _links(easy: Article, entries: Sequence[Entry], date: str) -> list[str]:
    """The page's own link, then the listing's. An entry of another date may be another story."""
    listed = [clean_link(entry.regular_url) for entry in reversed(entries) if entry.published[:10] == date]
    return [link for link in [easy.link, *listed] if link]


def _id_of(link: str) -> str:
    address = identify(link)
    return address.id if address and address.side == "regular" else ""


def _same_day(url: str, link: str) -> bool:
    """A reused id has another date in its address. NHK ONE's addresses have none, and so match any."""
    return len({*re.findall(r"/html/(\d{8})/", f"{url} {link}")}) < 2


def _nearest_first(versions: Sequence[Version], published: str) -> list[Version]:
    def seconds(time: str) -> float:
        return datetime.datetime.fromisoformat(time).replace(tzinfo=JAPAN).timestamp()

    def order(version: Version) -> tuple[float, str, str, str]:
        known = version.time and published
        distance = abs(seconds(version.time) - seconds(published)) if known else float("inf")
        return distance, version.time, version.digest, version.name

    return sorted(versions, key=order) if len(versions) > 1 else list(versions)


def _other_version(page: Version) -> Drop:
    return Drop("parse", "page", page.id, "other_version", f"{page.name}: another copy of this page was used")


def _pair(id: str, easy_id: str, date: str, link: str, regular: Article, easy: Article) -> Pair:
    return Pair(
        id,
        regular.body.sentences,
        easy.body.sentences,
        date=date or None,
        regular_title=regular.title or None,
        easy_title=easy.title or None,
        regular_url=link,
        easy_url=easy.url or easy_url(easy_id, date),
        regular_paragraphs=regular.body.paragraphs,
        easy_paragraphs=easy.body.paragraphs,
        subheadings=regular.body.subheadings,
    )
