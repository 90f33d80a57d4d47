import argparse

from yasashii.commands.build_options import add_build_options, print_outcome, setting_changes
from yasashii.commands.options import add_worker_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Settings that are not given stay as the folder's manifest has them."
    parser.add_argument("folder", metavar="DIR", help="a folder with pairs.jsonl and alignments.jsonl")
    add_build_options(parser)
    add_worker_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from yasashii.build.stage import build_corpora
    from yasashii.parallel import Workers

    outcome = build_corpora(
        arguments.folder,
        snow=arguments.snow,
        corrections=arguments.corrections,
        workers=Workers(arguments.jobs, arguments.scheduler),
        **setting_changes(arguments),
    )
    print_outcome(outcome)
