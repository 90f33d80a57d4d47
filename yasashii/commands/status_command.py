import argparse

from yasashii.commands.store_options import add_store_option


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the page store, as with --store")
    add_store_option(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> None:
    import msgspec

    from yasashii.crawler.status import status

    store = arguments.file or arguments.store
    found = status(store)
    if arguments.json:
        print(msgspec.json.encode(found).decode())
        return
    print(f"{store}: {found.pairs:,} pairs")
    print(f"  {found.easy_pages:,} Easy pages, of which {found.easy_without_link:,} name no regular article")
    print(f"  {found.regular_pages:,} regular pages")
    print(f"  {found.further_versions:,} further versions of changed pages")
    print(f"  {found.not_yet_fetched:,} listed articles not yet fetched")
    if found.newest_page:
        print(f"  newest page: {found.newest_page}")
    if found.pairs_by_month:
        print("\npairs by month")
    for month, pairs in found.pairs_by_month.items():
        print(f"  {month}  {pairs:5,}")
    if found.failures:
        print("\nfailures by reason")
    for failure in found.failures:
        code = f" (status {failure.status})" if failure.status else ""
        print(f"  {failure.pages:5,}  {failure.side:7}  {failure.reason}: {failure.meaning}{code}")
