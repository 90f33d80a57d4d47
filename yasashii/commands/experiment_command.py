import argparse
from pathlib import Path

from yasashii.models.defaults import DEFAULT_LENGTH, EXPERIMENT


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a corpus folder from `yasashii run`")
    parser.add_argument(
        "--snow",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="SNOW T15 or T23, for the Y+N systems (default: the folder's own copy, if any)",
    )
    parser.add_argument(
        "--length",
        type=int,
        default=DEFAULT_LENGTH,
        metavar="N",
        help="a summary's budget in characters (default: %(default)s)",
    )
    parser.add_argument(
        "--compare", metavar="OTHER", help="also train on this corpus folder, and compare by paired bootstrap"
    )


def run(arguments: argparse.Namespace) -> None:
    from yasashii.models.comparison import compare_corpora
    from yasashii.models.experiment import run_experiment
    from yasashii.models.tables import comparison_lines, experiment_lines

    options = {"snow": arguments.snow, "length": arguments.length}
    # First, so that a wrong OTHER is refused before any training.
    comparison = arguments.compare and compare_corpora(arguments.folder, arguments.compare, **options)
    results = run_experiment(arguments.folder, **options)
    print(*experiment_lines(results), sep="\n")
    if comparison:
        print("", *comparison_lines(comparison), sep="\n")
    pairs = sum(results.sentence_pairs.values())
    print(f"\nTrained on {results.articles['train']:,} articles and {pairs:,} sentence pairs.")
    print(f"Models, results.json, outputs/ and examples.txt are in {Path(arguments.folder, EXPERIMENT)}")
