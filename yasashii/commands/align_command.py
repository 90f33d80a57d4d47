import argparse

from yasashii.commands.input_options import add_input_options, input_options
from yasashii.commands.options import add_aligner_options, add_worker_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pairs", metavar="PAIRS", help="a file of article pairs, or - for standard input")
    parser.add_argument("-o", "--output", required=True, metavar="ALIGNMENTS.jsonl")
    add_aligner_options(parser)
    add_worker_options(parser)
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from yasashii.align.stage import align_file
    from yasashii.files import message_stream, output_name
    from yasashii.parallel import Workers

    summary = align_file(
        arguments.pairs,
        arguments.output,
        method=arguments.method or "default",
        model=arguments.model,
        vectors=arguments.vectors,
        workers=Workers(arguments.jobs, arguments.scheduler),
        options=input_options(arguments),
    )
    print(
        f"Aligned {summary.pairs:,} pair{'' if summary.pairs == 1 else 's'} "
        f"({summary.unrelated:,} unrelated, {summary.rewritten:,} rewritten): "
        f"{summary.easy_sentences:,} easy sentences, {summary.unlinked:,} with no source "
        f"-> {output_name(arguments.output)}",
        file=message_stream(arguments.output),
    )
