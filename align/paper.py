"""The published method: Maximum Alignment (Song and Roth) as Sugai et al. apply it, with Viterbi phrases."""

import numpy as np

from yasashii.align.arrays import Floats, padded_runs
from yasashii.align.hmm import Lattice
from yasashii.align.phrase_links import phrase_records
from yasashii.align.side import Side
from yasashii.align.similarity import Comparison
from yasashii.records import PhraseLink


def maximum_alignment(regular: Side, easy: Side, vectors: Floats) -> Floats:
    """[easy, regular]: each word's best cosine in the other sentence, averaged over words, then both ways."""
    sides = regular, easy
    keys, firsts, types = zip(*(np.unique(side.words["key"], True, True) for side in sides), strict=True)
    ours, theirs = (
        vectors.take(side.words["vector"][first], 0) for side, first in zip(sides, firsts, strict=True)
    )
    cosines = ours @ theirs.T
    cosines[keys[0][:, None] == keys[1]] = 1  # unknown words have no vector

    def mean_best(cosines: Floats, other: int, own: int) -> Floats:
        best = cosines.take(types[other][padded_runs(sides[other].sentence_bounds)], 0).max(0)
        bounds = sides[own].sentence_bounds
        means: Floats = np.add.reduceat(best.take(types[own], 1), bounds[:-1], 1) / (bounds[1:] - bounds[:-1])
        return means

    return (mean_best(cosines, 0, 1).T + mean_best(cosines.T.copy(), 1, 0)) / 2


def viterbi_phrases(comparison: Comparison, lattice: Lattice) -> list[PhraseLink]:
    """One source at most for each easy phrase, scored by its emission."""
    path = lattice.viterbi()
    step, couple = (path >= 0).nonzero()
    state = path[step, couple]
    odds = lattice.emissions[step, couple, state]
    regular, easy = lattice.regular_phrases[couple, state], lattice.easy_phrases[step, couple]
    return phrase_records(comparison, regular, easy, odds / (1 + odds))
