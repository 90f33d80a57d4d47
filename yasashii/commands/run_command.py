import argparse

from yasashii.commands.build_options import add_build_options, print_outcome, setting_changes
from yasashii.commands.input_options import add_input_options, input_options
from yasashii.commands.options import add_aligner_options, add_worker_options
from yasashii.crawler.defaults import DEFAULT_STORE
from yasashii.inputs.options import InputOptions
from yasashii.locations import SAMPLE_NAME, default_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With no SOURCE, a folder keeps the source and settings in its manifest; "
        "a new one uses the page store or, if there is none, the sample."
    )
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help=f"a page store, saved pages, a file of pairs, - for standard input, or the word {SAMPLE_NAME}",
    )
    parser.add_argument(
        "-o", "--out", metavar="DIR", help="the corpus folder (default: corpora/nhk, or corpora/sample)"
    )
    parser.add_argument("--store", default=DEFAULT_STORE, metavar="FILE", help="default: %(default)s")
    parser.add_argument("--stop-after", choices=["parse", "align", "build"], default="build")
    parser.add_argument("--print-out", action="store_true", help="only print which folder would be used")
    add_aligner_options(parser)
    add_worker_options(parser)
    add_input_options(parser)
    add_build_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.print_out:
        print(arguments.out or default_folder(arguments.source, arguments.store))
        return
    from yasashii import pipeline
    from yasashii.parallel import Workers

    options = input_options(arguments)
    outcome = pipeline.run(
        arguments.source,
        arguments.out,
        method=arguments.method,
        model=arguments.model,
        vectors=arguments.vectors,
        options=None if options == InputOptions() else options,
        snow=arguments.snow,
        corrections=arguments.corrections,
        stop_after=arguments.stop_after,
        store=arguments.store,
        workers=Workers(arguments.jobs, arguments.scheduler),
        **setting_changes(arguments),
    )
    print(f"source: {outcome.origin}; method: {outcome.manifest.method}")
    print_outcome(outcome, arguments.stop_after)
