"""In how many training articles each n-gram stood: on the regular side, on both, and on the easy side."""

import zlib
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from yasashii.models.content import Floats, words_of
from yasashii.models.sari import ORDERS, ngrams

Gram = tuple[str, ...]
_KEY, _COUNT = np.dtype("<u4"), np.dtype("<u2")


class GramCounts(msgspec.Struct, gc=False):
    """Packed arrays of hashes, since a million strings would be slow to load."""

    keys: bytes  # sorted
    counts: bytes  # three for each key

    def of(self, grams: Sequence[Gram]) -> Floats:
        keys, wanted = np.frombuffer(self.keys, _KEY), _hashes(grams)
        counts = np.zeros((len(grams), 3))
        if keys.size:
            places = np.searchsorted(keys, wanted).clip(max=keys.size - 1)
            known = keys[places] == wanted
            counts[known] = np.frombuffer(self.counts, _COUNT).reshape(-1, 3)[places[known]]
        return counts


def grams_of(text: str) -> list[Gram]:
    """The n-gram types that SARI counts."""
    words = [word.surface for word in words_of(text)]
    return [gram for order in ORDERS for gram in ngrams(words, order)]


def count_grams(articles: Iterable[tuple[str, str]]) -> GramCounts:
    """From the regular and the easy text of each article."""
    found = []
    for pair in articles:
        regular, easy = (_hashes(grams_of(text)) for text in pair)
        found.append((regular, np.intersect1d(regular, easy), easy))
    sides = [np.unique(np.concatenate(side), return_counts=True) for side in zip(*found, strict=True)]
    (regular, uses), _, (easy, _) = sides
    keys = np.union1d(regular[uses > 1], easy)  # most n-grams occur once, and say nothing
    counts = np.zeros((len(keys), 3), _COUNT)
    for column, (side, uses) in enumerate(sides):
        _, here, there = np.intersect1d(keys, side, assume_unique=True, return_indices=True)
        counts[here, column] = uses[there].clip(max=np.iinfo(_COUNT).max)
    return GramCounts(keys.astype(_KEY).tobytes(), counts.tobytes())


def _hashes(grams: Sequence[Gram]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(" ".join(gram).encode()) for gram in grams], np.uint32)
