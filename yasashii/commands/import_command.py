import argparse

from yasashii.commands.options import add_worker_options
from yasashii.commands.store_options import add_store_option, print_totals


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a saved page, a folder or archive of them, or a WARC file",
    )
    add_store_option(parser)
    add_worker_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from yasashii.crawler.importing import import_pages
    from yasashii.parallel import Workers

    summary = import_pages(
        arguments.sources, arguments.store, workers=Workers(arguments.jobs, arguments.scheduler)
    )
    print(f"added {summary.added:,} pages; {summary.already_stored:,} were already stored")
    print_totals(arguments.store, "skipped", summary.skipped)
