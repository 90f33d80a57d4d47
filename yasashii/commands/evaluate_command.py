import argparse

import msgspec

from yasashii.records import Record

_TITLES = {
    "wrong": "easy sentences wrong",
    "f1": "F1",
    "calibration_error": "expected calibration error",
    "error_rate": "alignment error rate",
    "same": "share given the same sources",
    "kappa": "Cohen's kappa",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="LABELS", help="sentence or phrase labels, or a corrections file")
    parser.add_argument(
        "second", metavar="ALIGNMENTS", help="alignments or a corpus folder; or other labels, for kappa"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(arguments: argparse.Namespace) -> None:
    from yasashii.align.evaluation import evaluate

    result = evaluate(arguments.first, arguments.second)
    if arguments.json:
        print(msgspec.json.encode(result).decode())
        return
    _show("Sentence links, with 95% intervals", result.sentences)
    _show("Phrase links, with 95% intervals", result.phrases)
    _show("Agreement", result.agreement)
    if result.unmatched:
        print(
            f"Left out {result.unmatched:,} labelled records: the other file lacks them, or has another text"
        )


def _show(heading: str, scores: Record | None) -> None:
    if scores:
        print(heading)
        for name, figure in msgspec.to_builtins(scores).items():
            text = (
                "{value:.3f}  ({low:.3f} to {high:.3f})".format(**figure)
                if isinstance(figure, dict)
                else figure
            )
            print(f"  {_TITLES.get(name, name):30}{text}")
