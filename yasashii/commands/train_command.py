import argparse

from yasashii.commands.input_options import add_input_options, input_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pairs", metavar="PAIRS", help="a file of article pairs, or - for standard input")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL.npz")
    parser.add_argument(
        "--labels",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="sentence or phrase labels, or a corrections file, to add to the shipped labels",
    )
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from yasashii.align.training import train
    from yasashii.files import message_stream, output_name

    summary = train(
        arguments.pairs, arguments.output, labels=arguments.labels, options=input_options(arguments)
    )
    labels = f"{summary.labelled_articles:,} labelled articles and {summary.phrase_items:,} phrase items"
    if summary.fitted_afresh:
        scorers = f"fitted the scorers to {labels}"
    elif summary.labelled_articles or summary.phrase_items:
        scorers = f"adapted the shipped scorers to {labels}"
    else:
        scorers = "kept the shipped scorers, as no labels fit these pairs"
    print(
        f"Learned {summary.words:,} words from {summary.pairs:,} pairs and {scorers} "
        f"-> {output_name(arguments.output)}",
        file=message_stream(arguments.output),
    )
