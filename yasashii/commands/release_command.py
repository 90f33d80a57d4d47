import argparse
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The file holds addresses, digests, offsets, links and splits. `yasashii restore` reads it."
    )
    parser.add_argument("folder", metavar="DIR", help="a corpus folder")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="gzipped if it ends in .gz (default: DIR/release.jsonl.gz)"
    )


def run(arguments: argparse.Namespace) -> None:

    from yasashii.build.release import release

    output = "-" if arguments.output == "/dev/stdout" else arguments.output
    summary = release(arguments.folder, output)
    state = "" if summary.written else "up to date, "
    print(
        f"{summary.path}: {state}{summary.articles:,} articles without their text",
        file=sys.stderr if output == "-" else sys.stdout,
    )
