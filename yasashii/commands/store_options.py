"""What the commands that work on a page store share."""

import argparse
from collections.abc import Mapping

from yasashii.crawler.defaults import DEFAULT_STORE


def add_store_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", default=DEFAULT_STORE, metavar="FILE", help="default: %(default)s")


def print_totals(store: str, what: str, reasons: Mapping[str, int]) -> None:
    from yasashii.crawler.status import status

    if reasons:
        print(f"{what}: " + ", ".join(f"{count:,} {reason}" for reason, count in reasons.items()))
    print(f"{store} holds {status(store).pairs:,} pairs")
