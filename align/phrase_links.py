"""Phrase links inside linked sentences.

The HMM gives each easy phrase one source. Two more passes turn its posteriors into links that may be
many to many: one reads each cell and its neighbours, the next the first one's verdicts around it.
"""

from collections.abc import Sequence

import numpy as np

from yasashii.align.arrays import F32, TINY, Floats, Ints, sigmoid
from yasashii.align.hmm import Lattice
from yasashii.align.model import Scorers
from yasashii.align.network import Network
from yasashii.align.side import Side
from yasashii.align.similarity import SAME_TAIL, Comparison, Measure
from yasashii.align.words import CUES, Kind
from yasashii.records import PhraseLink

MIN_SCORE = 0.42
_MIN_POSTERIOR = 0.004  # cells below this, with no strong neighbour, are not worth scoring
_BORDER = 2


def emission_odds(comparison: Comparison, scorer: Network) -> Floats:
    """[regular phrase, easy phrase]: the odds of a link, judged by the two phrases alone."""
    odds: Floats = np.exp(scorer(comparison.phrases.transpose(1, 2, 0)).clip(-8, 4))
    return odds


def lattice_of(
    comparison: Comparison, links: Sequence[Sequence[int]], odds: Floats, jumps: Floats
) -> Lattice:
    sources, targets = np.array(
        [(source, target) for target, found in enumerate(links) for source in found]
    ).T
    return Lattice(comparison.regular, comparison.easy, sources, targets, odds, jumps)


def link_phrases(comparison: Comparison, lattice: Lattice, scorers: Scorers) -> list[PhraseLink]:
    cells = Cells(comparison, lattice)
    if not len(cells.regular):
        return []
    scores = sigmoid(scorers.phrase_context(cells.context_features(scorers.phrase)))
    kept = (scores >= MIN_SCORE).nonzero()[0]
    return phrase_records(comparison, cells.regular[kept], cells.easy[kept], scores[kept])


def phrase_records(comparison: Comparison, regular: Ints, easy: Ints, scores: Floats) -> list[PhraseLink]:
    order = np.lexsort((regular, easy))
    regular, easy = regular[order], easy[order]
    copies = comparison.phrases[Measure.EXACT, regular, easy] > 0.999
    return [
        PhraseLink(source, target, score, "copy" if is_copy else "paraphrase")
        for source, target, score, is_copy in zip(
            comparison.regular.spans(regular),
            comparison.easy.spans(easy),
            scores[order].astype(float).round(3).tolist(),
            copies.tolist(),
            strict=True,
        )
        if source[1] < source[2] and target[1] < target[2]
    ]


class Cells:
    """The couples of phrases that might be linked, on a grid [step, couple, state] with a border of zeros."""

    def __init__(self, comparison: Comparison, lattice: Lattice) -> None:
        self._comparison = comparison
        posteriors = lattice.posteriors()
        chances = lattice.emissions / (1 + lattice.emissions)
        steps, couples, states = posteriors.shape
        self._grids = grids = np.zeros((3, steps + 2 * _BORDER, couples, states + 2 * _BORDER), F32)
        inside = grids[:, _BORDER:-_BORDER, :, _BORDER:-_BORDER]
        inside[0], inside[1] = posteriors, chances
        inside[2] = lattice.gather(comparison.phrases[SAME_TAIL])

        strong = grids[0]
        beside = strong[1:-3] + strong[3:-1]
        near = beside[:, :, 2:-2] + strong[2:-2, :, 1:-3] + strong[2:-2, :, 3:-1]
        step, couple, state = (
            (posteriors + 0.01 * near + 0.05 * chances > 2 * _MIN_POSTERIOR) & (chances > 0)
        ).nonzero()
        self.regular, self.easy = lattice.regular_phrases[couple, state], lattice.easy_phrases[step, couple]
        self._step_stride = couples * grids.shape[3]
        self._places = (step + _BORDER) * self._step_stride + couple * grids.shape[3] + state + _BORDER
        self._lines = (step + _BORDER) * couples + couple, couple * grids.shape[3] + state + _BORDER
        self._couples = couples
        self._siblings = (lattice.targets[:, None] == lattice.targets).astype(F32)

    def features(self) -> Floats:
        comparison, lexicon = self._comparison, self._comparison.lexicon
        posteriors, chances, tails = self._grids
        regular = _describe(
            comparison.regular, comparison.tails[0], lexicon.rarity, lexicon.regular_link_rate
        )
        easy = _describe(comparison.easy, comparison.tails[1], lexicon.rarity, lexicon.easy_link_rate)
        close = self._window(1)
        own = self._places
        return np.concatenate(
            [
                comparison.phrases[:, self.regular, self.easy].T,
                np.log(self._grids[:2].reshape(2, -1).take(own, 1).T + 1e-3),
                posteriors.take(self._window(2)),
                chances.take(close),
                tails.take(close),
                *self._totals(posteriors),
                *self._totals(chances),
                regular.take(self.regular, 0),
                easy.take(self.easy, 0),
            ],
            1,
        )

    def context_features(self, scorer: Network) -> Floats:
        hidden = scorer.hidden(self.features())
        logits = scorer.output(hidden)
        verdicts = np.zeros_like(self._grids[0])
        verdicts.put(self._places, sigmoid(logits))
        return np.concatenate(
            [hidden, logits[:, None], verdicts.take(self._window(2)), *self._totals(verdicts)], 1
        )

    def _window(self, reach: int) -> Ints:
        moves = np.arange(-reach, reach + 1)
        return self._places[:, None] + (moves[:, None] * self._step_stride + moves).ravel()

    def _totals(self, grid: Floats) -> list[Floats]:
        """How much is linked to each cell's two phrases and to their neighbours, and the cell's share of it."""
        easy_line, regular_line = self._lines
        by_easy, by_regular = grid @ np.ones(grid.shape[2], F32) @ self._siblings, grid.sum(0)
        easy = by_easy.take(easy_line[:, None] + np.array([0, -self._couples, self._couples]))
        regular = by_regular.take(regular_line[:, None] + np.array([0, -1, 1]))
        own = grid.take(self._places)[:, None]
        return [
            np.minimum(easy, 3),
            np.minimum(regular, 3),
            own / (easy[:, :1] + TINY),
            own / (regular[:, :1] + TINY),
        ]


def _describe(side: Side, tails: Ints, rarity: Floats, link_rate: Floats) -> Floats:
    """[phrase, feature]: its head word, its ending and its place in the sentence."""
    heads = side.words[side.mention_word[side.phrase_mentions[1:] - 1]]
    phrases = np.arange(side.phrase_count)
    features = np.zeros((side.phrase_count, 8 + len(Kind) + len(CUES)), F32)
    features[:, 0] = rarity[heads["row"]]
    features[:, 1] = link_rate[heads["row"]]
    features[:, 2] = np.minimum(side.phrase_mentions[1:] - side.phrase_mentions[:-1], 5)
    features[side.sentence_phrases[:-1], 3] = 1
    features[side.sentence_phrases[1:] - 1, 4] = 1
    features[:-1, 5] = features[1:, 4]
    features[:-1, 6] = features[1:, 0]
    features[1:, 7] = features[:-1, 0]
    features[phrases, 8 + heads["kind"]] = 1
    features[phrases, 8 + len(Kind) + heads["cue"]] = 1
    features[phrases, 8 + len(Kind) + tails] = 1
    return features
