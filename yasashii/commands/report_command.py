import argparse
import sys

from yasashii.commands.options import add_worker_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Open DIR/report/index.html in a browser. It needs no server and no network."
    parser.add_argument("folder", metavar="DIR", help="a corpus folder from `yasashii run`")
    add_worker_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from yasashii.build.report.stage import write_report
    from yasashii.parallel import Workers

    report = write_report(arguments.folder, workers=Workers(arguments.jobs, arguments.scheduler))
    state = "written" if report.changed else "up to date"
    print(f"{report.page}: {state} ({report.articles:,} articles, {report.judged:,} sentences judged)")
    print(f"open {report.page.absolute().as_uri()}")
    for note in report.notes:
        print(f"note: {note}", file=sys.stderr)
