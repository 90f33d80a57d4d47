"""Fit the supervised scorers to labelled sentences and phrases, each pass on the output of the last."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from yasashii.align.arrays import F32, Floats
from yasashii.align.fitting import fit_network
from yasashii.align.hmm import MAX_JUMP
from yasashii.align.model import Scorers
from yasashii.align.network import Network
from yasashii.align.overlap import Overlap
from yasashii.align.phrase_links import Cells, emission_odds, lattice_of
from yasashii.align.reference import PhraseLabels, chunks_under, is_right
from yasashii.align.sentence_links import context_features, set_options
from yasashii.align.side import Side
from yasashii.align.similarity import Comparison
from yasashii.align.windows import windows
from yasashii.align.words import WordTable
from yasashii.records import Pair, SentenceLabel

# A possible link is never an error and never required, so it teaches little either way.
_POSSIBLE_TARGET, _POSSIBLE_WEIGHT = 0.8, 0.5
_MINOR_TARGET = 0.25


class LabelledPair(NamedTuple):
    pair: Pair
    labels: Sequence[SentenceLabel | None]


class PhraseScorers(NamedTuple):
    jumps: Floats
    emission: Network
    phrase: Network
    phrase_context: Network


class _PhraseExample(NamedTuple):
    comparison: Comparison
    targets: Floats  # [regular phrase, easy phrase]


def fit_phrase_scorers(table: WordTable, items: Sequence[PhraseLabels]) -> PhraseScorers:
    examples = [_phrase_example(table, item) for item in items]
    measures = np.concatenate([c.phrases.reshape(len(c.phrases), -1).T for c, _ in examples])
    emission = _fit_links(measures, np.concatenate([t.ravel() for _, t in examples]), [8], 3, 0.01, 0)
    jumps = _count_jumps(examples)

    grids = []
    for comparison, _ in examples:
        links = [range(len(comparison.regular.rows))] * len(comparison.easy.rows)
        grids.append(
            Cells(comparison, lattice_of(comparison, links, emission_odds(comparison, emission), jumps))
        )
    targets = np.concatenate(
        [t[cells.regular, cells.easy] for cells, (_, t) in zip(grids, examples, strict=True)]
    )
    phrase = _fit_links(
        np.concatenate([cells.features() for cells in grids]), targets, [96, 32], 12, 0.2, 0.15
    )
    context = np.concatenate([cells.context_features(phrase) for cells in grids])
    return PhraseScorers(jumps, emission, phrase, _fit_links(context, targets, [48], 5, 0.2, 0.1))


def fit_sentence_scorers(
    table: WordTable, labelled: Sequence[LabelledPair], phrases: PhraseScorers
) -> Scorers:
    examples = [example for item in labelled for example in _sentence_examples(table, item)]
    judged = [np.array([label is not None for label in labels]) for _, labels in examples]

    def stacked(arrays: Sequence[Floats]) -> Floats:
        return np.concatenate(
            [a[rows].reshape(-1, *a.shape[2:]) for a, rows in zip(arrays, judged, strict=True)]
        )

    targets = stacked([_link_targets(*example) for example in examples])
    first = fit_network(stacked([overlap.features() for overlap, _ in examples]), targets, [64, 24], 6, 0.2)
    contexts = [context_features(overlap, first) for overlap, _ in examples]
    second = fit_network(stacked(contexts), targets, [64, 16], 6, 0.2)

    features, rights = [], []
    for (overlap, labels), context in zip(examples, contexts, strict=True):
        odds = emission_odds(overlap.comparison, phrases.emission)
        options = set_options(overlap, context, second, odds, phrases.jumps)
        features.append(options.features)
        rows = overlap.comparison.regular.rows
        right = np.zeros(options.features.shape[:2], F32)
        for (easy, label), choice in itertools.product(enumerate(labels), range(right.shape[1])):
            sources = [rows[place] for place in options.sentences(easy, choice)]
            # The scorer forgives a minor source, but alone it would make a pair with unsupported facts.
            right[easy, choice] = bool(label and is_right(label, sources) and (label.needs or not sources))
        rights.append(right)
    choice_scorer = fit_network(stacked(features), stacked(rights), [64, 32], 6, 0.3)
    return Scorers(
        phrases.jumps, phrases.emission, first, second, choice_scorer, phrases.phrase, phrases.phrase_context
    )


def _fit_links(
    features: Floats, targets: Floats, widths: list[int], epochs: int, decay: float, noise: float
) -> Network:
    weights = np.where(targets == F32(_POSSIBLE_TARGET), _POSSIBLE_WEIGHT, 1).astype(F32)
    return fit_network(features, targets, widths, epochs, decay, weights, noise)


def _phrase_example(table: WordTable, item: PhraseLabels) -> _PhraseExample:
    sides, membership = [], []
    for texts, chunks in ((item.regular, item.regular_chunks), (item.easy, item.easy_chunks)):
        side = Side([*map(table.sentence, texts)], range(len(texts)))
        inside = np.zeros((side.phrase_count, len(chunks)), F32)
        for phrase, span in enumerate(side.spans(np.arange(side.phrase_count))):
            inside[phrase, chunks_under(span, chunks)] = 1
        sides.append(side)
        membership.append(inside / np.maximum(inside.sum(1, keepdims=True), 1))
    links = np.zeros((len(item.regular_chunks), len(item.easy_chunks)), F32)
    for value, found in ((_POSSIBLE_TARGET, item.possible), (1, item.sure)):
        for link in found:
            links[link] = value
    return _PhraseExample(Comparison(table, *sides), membership[0] @ links @ membership[1].T)


def _count_jumps(examples: Sequence[_PhraseExample]) -> Floats:
    """How much likelier than chance each distance is between the sources of successive phrases."""
    seen, offered = np.ones((2, 2 * MAX_JUMP + 1))
    for _, targets in examples:
        places = np.arange(len(targets))
        distances = (places - places[:, None]).clip(-MAX_JUMP, MAX_JUMP).ravel() + MAX_JUMP
        sources = [column / column.sum() for column in (targets.T == 1) if column.any()]
        for before, after in itertools.pairwise(sources):
            seen += np.bincount(distances, np.outer(before, after).ravel(), len(seen))
            offered += np.bincount(distances, before.repeat(len(places)) / len(places), len(seen))
    jumps: Floats = (seen / offered).astype(F32)
    return jumps


def _sentence_examples(
    table: WordTable, item: LabelledPair
) -> Iterator[tuple[Overlap, list[SentenceLabel | None]]]:
    regular, easy = [*map(table.sentence, item.pair.regular)], [*map(table.sentence, item.pair.easy)]
    for window in windows(regular, easy):
        comparison = Comparison(table, Side(regular, window.regular_rows), Side(easy, window.easy_rows))
        yield (
            Overlap(comparison),
            [item.labels[row] if row in window.kept_rows else None for row in window.easy_rows],
        )


def _link_targets(overlap: Overlap, labels: Sequence[SentenceLabel | None]) -> Floats:
    rows = overlap.comparison.regular.rows
    targets = np.zeros((len(labels), max(rows) + 1 + overlap.comparison.regular.article_length), F32)
    for easy, label in enumerate(labels):
        if label:
            targets[easy, label.minor] = _MINOR_TARGET
            targets[easy, [row for part in label.needs for row in part]] = 1
    return targets[:, rows]
