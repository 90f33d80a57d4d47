"""Signs that a pair, or a sentence of it, should not be trained on."""

from collections.abc import Sequence

import numpy as np

from yasashii.align.words import WORD, Kind, Sentence
from yasashii.text.quantities import contradicts, quantities, supports

MIN_RELATEDNESS = 0.2
_MIN_SENTENCES = 3  # fewer say too little to call an article rewritten


def is_unrelated(regular: Sequence[Sentence], easy: Sequence[Sentence]) -> bool:
    return relatedness(regular, easy) < MIN_RELATEDNESS


def relatedness(regular: Sequence[Sentence], easy: Sequence[Sentence]) -> float:
    """The share of the easy article's words, weighted by rarity, that the regular one has too."""
    ours, theirs = (np.frombuffer(b"".join([s.words for s in side]), WORD) for side in (regular, easy))
    theirs = theirs[theirs["kind"] > Kind.FUNCTION]
    keys = np.sort(ours["key"])
    shared = keys.take(keys.searchsorted(theirs["key"]), mode="clip") == theirs["key"]
    weights = theirs["rarity"]
    return float(weights[shared].sum() / weights.sum()) if len(weights) else 0.0


def number_conflicts(
    regular: Sequence[Sentence], easy: Sequence[Sentence], links: Sequence[Sequence[int]]
) -> tuple[list[int], int]:
    """The easy rows that contradict their sources, and how many of them state a number found nowhere."""
    claims = [quantities(sentence.folded) for sentence in easy]
    rows, unfounded = [], 0
    everywhere = None
    for row, sources in enumerate(links):
        if not (claims[row] and sources):
            continue
        stated = [quantity for source in sources for quantity in quantities(regular[source].folded)]
        if all(claim in stated for claim in claims[row]):
            continue
        restated = [
            claim for other, its in zip(claims, links, strict=True) if {*its} & {*sources} for claim in other
        ]
        if wrong := [claim for claim in claims[row] if contradicts(claim, stated, restated)]:
            rows.append(row)
            everywhere = everywhere or [
                quantity for sentence in regular for quantity in quantities(sentence.folded)
            ]
            unfounded += any(
                not any(q.unit == claim.unit and supports(q, claim) for q in everywhere) for claim in wrong
            )
    return rows, unfounded


def is_rewritten(links: Sequence[Sequence[int]], unfounded: int) -> bool:
    """A running story is updated in place: its figures change, and earlier details go."""
    unsourced = sum(not sources for sources in links) / len(links)
    return len(links) >= _MIN_SENTENCES and (
        unfounded >= 2 or unsourced >= 0.5 or (unfounded > 0 and unsourced >= 0.25)
    )
