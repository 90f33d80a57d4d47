import argparse
import logging

from yasashii.commands.store_options import add_store_option, print_totals
from yasashii.crawler.defaults import DEFAULT_DELAY, DEFAULT_TIMEOUT


def configure(parser: argparse.ArgumentParser) -> None:
    # A shortened option such as --out must never be taken for the statement --outside-japan.
    parser.allow_abbrev = False
    parser.epilog = "The articles are NHK's copyright: keep the store to yourself."
    add_store_option(parser)
    parser.add_argument("--quiet", action="store_true", help="show no progress")

    gate = parser.add_argument_group("NHK's access gate (no statement is made unless you ask)")
    gate.add_argument("--cookies", metavar="FILE", help="your own browser's cookies, in Netscape format")
    gate.add_argument("--outside-japan", action="store_true", help="state to NHK that you are outside Japan")

    what = parser.add_argument_group("what to fetch")
    what.add_argument("--wayback", action="store_true", help="read the Wayback Machine instead of NHK")
    what.add_argument("--release", metavar="FILE", help="exactly the articles of this corpus release")
    what.add_argument("--since", metavar="YYYY-MM-DD", help="the first date of the Easy articles")
    what.add_argument("--until", metavar="YYYY-MM-DD", help="their last date")
    what.add_argument("--limit", type=int, metavar="N", help="fetch N articles at most in this run")
    what.add_argument("--refresh", action="store_true", help="fetch stored pages again, as new versions")
    what.add_argument("--retry-failed", action="store_true", help="also ask for pages that failed for good")

    network = parser.add_argument_group("network")
    network.add_argument(
        "--delay",
        type=float,
        default=DEFAULT_DELAY,
        metavar="SECONDS",
        help="the pause between requests to a host, which also scales the backoff (default: %(default)g)",
    )
    network.add_argument(
        "--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS", help="default: %(default)g"
    )
    network.add_argument("--mirror", metavar="URL", help="send https://HOST/PATH to URL/HOST/PATH")


def run(arguments: argparse.Namespace) -> None:
    from yasashii.crawler.crawl import crawl

    log, handler = logging.getLogger("yasashii.crawler"), logging.StreamHandler()
    log.setLevel(logging.WARNING if arguments.quiet else logging.INFO)
    log.addHandler(handler)
    try:
        summary = crawl(
            arguments.store,
            cookies=arguments.cookies,
            outside_japan=arguments.outside_japan,
            wayback=arguments.wayback,
            release=arguments.release,
            since=arguments.since,
            until=arguments.until,
            limit=arguments.limit,
            refresh=arguments.refresh,
            retry_failed=arguments.retry_failed,
            mirror=arguments.mirror,
            delay=arguments.delay,
            timeout=arguments.timeout,
        )
    finally:
        log.removeHandler(handler)
    print(f"fetched {summary.easy_pages:,} Easy and {summary.regular_pages:,} regular pages")
    print_totals(arguments.store, "failed", summary.failures)
