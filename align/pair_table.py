"""A sparse table of numbers about couples of a regular and an easy word."""

from dataclasses import dataclass

import numpy as np

from yasashii.align.arrays import F32, Floats, Ints

PARTNERS = 24  # easy words kept for each regular word


@dataclass(frozen=True)
class PairTable:
    words: Ints  # [regular word, n]: rows of its easy partners, padded with 0
    strengths: Ints  # [regular word, n, measure], in 255ths

    def write(self, regular: Ints, columns: Ints, out: Floats) -> None:
        """Fill `out` [measure, regular term, easy term]. `columns` gives each word's easy term, or -1."""
        found = columns.take(self.words.take(regular, 0))
        entries = (found.ravel() >= 0).nonzero()[0]
        places = entries // found.shape[1] * out.shape[2] + found.take(entries)
        strengths = self.strengths.take(regular, 0).reshape(-1, len(out)).take(entries, 0) * F32(1 / 255)
        for plane, values in zip(out, strengths.T, strict=True):
            plane.ravel()[places] = values


def strongest_pairs(size: int, regular: Ints, easy: Ints, strengths: Floats) -> PairTable:
    """The table of these couples, whose `strengths` [couple, measure] run from 0 to 1, for `size` words."""
    order = np.lexsort((easy, -strengths.sum(1), regular))
    rank = np.arange(len(order)) - regular[order].searchsorted(regular[order])
    kept, rank = order[rank < PARTNERS], rank[rank < PARTNERS]
    words = np.zeros((size, PARTNERS), np.uint16)
    packed = np.zeros((size, PARTNERS, strengths.shape[1]), np.uint8)
    words[regular[kept], rank] = easy[kept]
    packed[regular[kept], rank] = np.round(255 * strengths[kept])
    return PairTable(words, packed)
