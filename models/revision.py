"""A second look at a summary of translated sentences, as a whole.

The summarizer judges a sentence before translation and beside one neighbour, so it sees neither how well
the sentence came out nor that it repeats a distant one. The reviser gives each n-gram a chance of being in
the easy article, and swaps sentences while the expected SARI rises.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from yasashii.models.content import Floats, words_of
from yasashii.models.gram_counts import Gram, GramCounts, grams_of
from yasashii.models.regression import fit_logistic
from yasashii.models.sari import ORDERS
from yasashii.models.summarizer import least_length
from yasashii.models.units import units_of

_KINDS = 2 * len(ORDERS)  # of n-gram: by order, added or kept from the source
_MOST_NEWCOMERS = 30
_COHESION = 0.005  # the summarizer's cohesion score, in points of SARI


class Offer(NamedTuple):
    """An article, and the translations that its summary may be made of, in the article's order."""

    sentences: Sequence[str]
    salience: dict[str, float]
    rows: Sequence[int]  # the sentence that each text translates
    texts: Sequence[str]
    importance: Floats  # of each text, and
    cohesion: Floats  # between them, as `best_summary` takes it


class Reviser(msgspec.Struct, gc=False):
    counts: GramCounts
    weights: list[dict[str, float]]  # by kind
    unreached: list[float]  # by kind, the n-grams of an easy article that no translation offers

    def revise(
        self, offer: Offer, chosen: list[int], budget: int, allowed: Callable[[list[int]], bool] = bool
    ) -> list[int]:
        """Steepest ascent from `chosen`, through summaries that fit the budget and are `allowed`."""
        if not chosen or not any(self.weights):
            return chosen
        grams = _OfferedGrams(offer, self.counts)
        weights = np.array([[each.get(name, 0.0) for name in grams.names] for each in self.weights])
        chances = (1 + np.tanh((grams.features * weights[grams.kinds]).sum(axis=1) / 2)) / 2
        wanted = np.bincount(grams.kinds, chances, _KINDS) + self.unreached
        lengths = list(map(len, offer.texts))
        least = min(least_length(budget), sum([lengths[item] for item in chosen]))

        def merit(items: list[int]) -> float:
            held = grams.held[items].any(axis=0)
            made, right = (np.bincount(grams.kinds[held], each, _KINDS) for each in (None, chances[held]))
            overlap = 2 * right / np.maximum(made + wanted, 1)
            wrongly_deleted = (wanted - right)[1::2] / np.maximum(grams.in_source - made[1::2], 1)
            cohesion = offer.cohesion[[0, *(item + 1 for item in items[:-1])], items].sum()
            sari = (overlap.sum() + (1 - wrongly_deleted).clip(0).sum()) / (3 * len(ORDERS))
            return float(sari + _COHESION * cohesion)

        newcomers = np.argsort(-offer.importance, kind="stable")[:_MOST_NEWCOMERS].tolist()
        while True:
            rivals = [
                items
                for items in _swaps(chosen, newcomers)
                if least <= sum([lengths[item] for item in items]) <= budget and items and allowed(items)
            ]
            if (best := max([chosen, *rivals], key=merit)) is chosen:
                return chosen
            chosen = best


def train_reviser(counts: GramCounts, articles: Iterable[tuple[Offer, str]]) -> Reviser:
    """From offers with their easy articles, which neither `counts` nor the translator may have seen."""
    rows: list[list[dict[str, float]]] = [[] for _ in range(_KINDS)]
    labels: list[list[bool]] = [[] for _ in range(_KINDS)]
    unreached = []
    for offer, reference in articles:
        grams, wanted = _OfferedGrams(offer, counts), set(grams_of(reference))
        for gram, kind, values in zip(grams.grams, grams.kinds, grams.features.tolist(), strict=True):
            rows[kind].append(dict(zip(grams.names, values, strict=True)))
            labels[kind].append(gram in wanted)
        missed = Counter(map(grams.kind_of, wanted.difference(grams.grams)))
        unreached.append([missed[kind] for kind in range(_KINDS)])
    weights = [fit_logistic(*data, 1.0) for data in zip(rows, labels, strict=True)]
    return Reviser(counts, weights, np.mean(unreached or [[0] * _KINDS], axis=0).tolist())


def _swaps(chosen: list[int], newcomers: list[int]) -> Iterator[list[int]]:
    others = [item for item in newcomers if item not in chosen]
    for out, into in ((1, 0), (0, 1), (1, 1), (1, 2), (2, 1)):
        for gone in itertools.combinations(chosen, out):
            rest = [item for item in chosen if item not in gone]
            yield from (sorted([*rest, *added]) for added in itertools.combinations(others, into))


class _OfferedGrams:
    """The n-gram types of an offer's texts, and what is known of each."""

    def __init__(self, offer: Offer, counts: GramCounts) -> None:
        self._source = Counter(gram for sentence in offer.sentences for gram in grams_of(sentence))
        by_text = list(map(grams_of, offer.texts))
        self.grams = list(dict.fromkeys(itertools.chain(*by_text)))
        self._columns = {gram: column for column, gram in enumerate(self.grams)}
        self.held = np.zeros((len(by_text), len(self.grams)), dtype=bool)
        for item, grams in enumerate(by_text):
            self.held[item, [self._columns[gram] for gram in grams]] = True
        self.kinds = np.array(list(map(self.kind_of, self.grams)), dtype=int)
        self.in_source = np.bincount(list(map(len, self._source)), minlength=len(ORDERS) + 1)[1:]
        features = self._history(counts) | self._place(offer)
        self.names, self.features = list(features), np.column_stack(list(features.values()))

    def kind_of(self, gram: Gram) -> int:
        return 2 * (len(gram) - 1) + (gram in self._source)

    def _history(self, counts: GramCounts) -> dict[str, Floats]:
        regular, both, easy = counts.of(self.grams).T
        used, kept = np.log(easy + 0.1), np.log((both + 0.1) / ((regular - both).clip(0) + 1))
        halves = self._parts(lambda gram: (gram[:-1] or gram, gram[1:] or gram))
        words = self._parts(lambda gram: [(word,) for word in (gram * len(ORDERS))[: len(ORDERS)]])
        return {
            "easy articles": used,
            "regular articles": np.log(regular + 0.3),
            "kept before": kept,
            "added before": np.log((easy - both).clip(0) + 0.1),
            "rarer half": used[halves].min(axis=0),
            "commoner half": used[halves].max(axis=0),
            "less kept half": kept[halves].min(axis=0),
            "more kept half": kept[halves].max(axis=0),
            "rarest word": used[words].min(axis=0),
            "least kept word": kept[words].min(axis=0),
            "halves in the source": (self.kinds[halves] % 2).mean(axis=0),
            "words in the source": (self.kinds[words] % 2).mean(axis=0),
        }

    def _parts(self, cut: Callable[[Gram], Iterable[Gram]]) -> NDArray[np.intp]:
        """The columns of each n-gram's parts, a row for each part."""
        columns = [[self._columns[part] for part in cut(gram)] for gram in self.grams]
        return np.array(columns, dtype=np.intp).T if columns else np.zeros((1, 0), np.intp)

    def _place(self, offer: Offer) -> dict[str, Floats]:
        salience = {
            word.surface: offer.salience[unit.lemma]
            for sentence in offer.sentences
            for unit in units_of(sentence)
            if unit.lemma in offer.salience
            for word in words_of(sentence[unit.start : unit.end])
        }
        content = [[salience[word] for word in gram if word in salience] for gram in self.grams]
        rows, first = np.array(offer.rows), self.held.argmax(axis=0)
        density = 100 * offer.importance / [max(len(offer.sentences[row]), 1) for row in rows]
        spread = sum(self.held[rows == row].any(axis=0) for row in set(offer.rows))
        return {
            "bias": np.ones(len(self.grams)),
            "sentences": np.full(len(self.grams), np.log(len(offer.sentences))),
            "source uses": np.log1p([self._source[gram] for gram in self.grams]),
            "translated uses": np.log(spread),
            "content words": np.array(list(map(len, content)), dtype=float),
            "least salience": np.array([min(each, default=1.0) for each in content]),
            "joint salience": np.log(np.array([math.prod(each) for each in content]) + 1e-4),
            "importance": density[first],
            "first row": np.log1p(rows[first]),
        }
