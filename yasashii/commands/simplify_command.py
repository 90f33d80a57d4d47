import argparse
import gc
import re
import sys
from pathlib import Path

from yasashii.models.defaults import DEFAULT_LENGTH, EXPERIMENT

_USUAL_FOLDERS = ("corpora/nhk", "corpora/sample")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("article", nargs="?", default="-", metavar="FILE", help="plain text (default: stdin)")
    parser.add_argument(
        "--model",
        "--corpus",
        metavar="PATH",
        help="a corpus folder on which `yasashii experiment` has run, or a model file "
        f"(default: {', else '.join(_USUAL_FOLDERS)})",
    )
    parser.add_argument(
        "--length",
        type=int,
        default=DEFAULT_LENGTH,
        metavar="N",
        help="write 70-100%% of N characters (default: %(default)s)",
    )
    for name in ("include", "avoid"):
        parser.add_argument(
            f"--{name}",
            type=re.compile(r"(?<!\d)[,，]|[,，](?!\d)|、").split,
            action="extend",
            default=[],
            metavar="WORDS",
            help=f"words to {name}, separated by commas; may be repeated",
        )
    parser.add_argument(
        "--encoding", metavar="NAME", help="such as cp932 (default: recognised from the file)"
    )
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--trace", action="store_true", help="also show where each phrase came from")
    shape.add_argument("--json", action="store_true", help="print the output and its trace as JSON")


def run(arguments: argparse.Namespace) -> None:
    from yasashii.files import json_line
    from yasashii.models.simplifier import Simplifier, read_article

    model = arguments.model
    if model is None:
        model = next((each for each in _USUAL_FOLDERS if Path(each, EXPERIMENT).is_dir()), _USUAL_FOLDERS[0])
        print(f"Using the models in {model}", file=sys.stderr)
    gc.disable()  # one article makes little garbage, and searching the models for it is slow
    try:
        result = Simplifier(model).simplify(
            read_article(arguments.article, arguments.encoding),
            length=arguments.length,
            include=arguments.include,
            avoid=arguments.avoid,
        )
    finally:
        gc.enable()
    print(json_line(result).decode().rstrip() if arguments.json else result.output)
    if arguments.trace:
        print()
        for phrase in result.phrases:
            place = "{}:{}-{}".format(*phrase.regular)
            print(
                f"{place:<11}{phrase.text}" + (f" ← {phrase.source}" if phrase.kind == "paraphrase" else "")
            )
    for note in result.notes:
        print(f"Note: {note}.", file=sys.stderr)
