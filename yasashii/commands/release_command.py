import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The file holds addresses, digests, offsets, links and splits. `yasashii restore` reads it."
    )
    parser.add_argument("folder", metavar="DIR", help="a corpus folder")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="gzipped if it ends in .gz; - for standard output (default: DIR/release.jsonl.gz)",
    )


def run(arguments: argparse.Namespace) -> None:
    from yasashii.build.release import release
    from yasashii.files import message_stream, output_name

    summary = release(arguments.folder, arguments.output)
    state = "" if summary.written else "up to date, "
    articles = f"{summary.articles:,} article{'' if summary.articles == 1 else 's'}"
    print(
        f"{output_name(summary.path)}: {state}{articles}, without the text",
        file=message_stream(summary.path),
    )
