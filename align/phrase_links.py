"""Phrase links inside linked sentences.

The HMM gives each easy phrase one source. Two more passes turn its posteriors into links that may be
many to many: one reads each cell and its neighbours, the next the first one's verdicts around it.
"""

import numpy as np

from yasashii.align.arrays import F32, TINY, Floats, Ints, sigmoid
from yasashii.align.hmm import Lattice
from yasashii.align.model import PhraseScorers
from yasashii.align.network import Network
from yasashii.align.phrase_records import phrase_records
from yasashii.align.side import TermSide
from yasashii.align.similarity import Comparison, Likeness
from yasashii.align.words import CUES, Kind
from yasashii.records import PhraseLink

MIN_SCORE = 0.45
_MIN_PROMISE = 0.008  # unlikely cells with no strong neighbour are not worth scoring
_MAX_CELLS = 20_000  # a news article has a few hundred; text that repeats itself would have them all
_BORDER = 2

# A phrase is described in full, and its neighbours by a sketch. These give each one's fixed part.
_SKETCH_KINDS = [(Kind.VERB, Kind.ADJECTIVE), (Kind.NAME, Kind.NUMBER)]
_SKETCH_TAILS = [("は", "が"), ("を",), ("の",), ("に", "で", "と"), ("て", "た", "ます", "です", "だ")]
_KIND_SKETCH = np.array([[kind in kinds for kinds in _SKETCH_KINDS] for kind in Kind], F32)
_TAIL_SKETCH = np.array([[cue in cues for cues in _SKETCH_TAILS] for cue in CUES], F32)
_KINDS, _CUES = np.eye(len(Kind), dtype=F32), np.eye(len(CUES), dtype=F32)


def emission_odds(comparison: Comparison, scorer: Network) -> Floats:
    """[regular phrase, easy phrase]: the odds of a link, judged by the two phrases alone."""
    odds: Floats = np.exp(scorer(comparison.phrases.transpose(1, 2, 0)))
    return odds


def link_phrases(comparison: Comparison, lattice: Lattice, scorers: PhraseScorers) -> list[PhraseLink]:
    cells = Cells(comparison, lattice)
    if not len(cells.regular):
        return []
    scores = sigmoid(scorers.context(cells.context_features(scorers.cell)))
    kept = (scores >= MIN_SCORE).nonzero()[0]
    return phrase_records(
        comparison.regular, comparison.easy, cells.regular[kept], cells.easy[kept], scores[kept]
    )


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
        inside[2] = lattice.gather(comparison.phrases[Likeness.SAME_TAIL])

        strong = grids[0]
        beside = strong[1:-3] + strong[3:-1]
        near = beside[:, :, 2:-2] + strong[2:-2, :, 1:-3] + strong[2:-2, :, 3:-1]
        promise = (posteriors + 0.01 * near + 0.05 * chances) * (chances > 0)
        floor = _MIN_PROMISE
        if promise.size > _MAX_CELLS:
            floor = max(floor, np.partition(promise, -_MAX_CELLS, None)[-_MAX_CELLS])
        step, couple, state = (promise > floor).nonzero()
        self.regular, self.easy = lattice.regular_phrases[couple, state], lattice.easy_phrases[step, couple]
        self._step_stride = couples * grids.shape[3]
        self._places = (step + _BORDER) * self._step_stride + couple * grids.shape[3] + state + _BORDER
        self._lines = (step + _BORDER) * couples + couple, couple * grids.shape[3] + state + _BORDER
        self._couples = couples
        self._siblings = (lattice.targets[:, None] == lattice.targets).astype(F32)

    def features(self) -> Floats:
        comparison, lexicon = self._comparison, self._comparison.lexicon
        posteriors, chances, tails = self._grids
        regular = _describe(comparison.regular, lexicon.regular_link_rate)
        easy = _describe(comparison.easy, lexicon.easy_link_rate)
        close = self._window(1)
        own = self._places
        return np.concatenate(
            [
                comparison.phrases[:, self.regular, self.easy].T,
                comparison.closely(self.regular, self.easy).T,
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
        places: Ints = self._places[:, None] + (moves[:, None] * self._step_stride + moves).ravel()
        return places

    def _totals(self, grid: Floats) -> list[Floats]:
        """How much is linked to each cell's two phrases and their neighbours, and the cell's share."""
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


def _describe(side: TermSide, link_rate: Floats) -> Floats:
    """[phrase, feature]: its head word, its ending, its place in the sentence and its neighbours."""
    heads = side.mentions.take(side.slot_mentions[0])
    sketch = np.zeros((side.phrase_count + 2, 3 + len(_SKETCH_KINDS) + len(_SKETCH_TAILS)), F32)
    own = sketch[1:-1]
    own[:, 0] = heads["rarity"]
    own[:, 1] = link_rate.take(heads["row"])
    sketch[side.sentence_phrases, 2] = 1  # it ends a sentence
    own[:, 3 : 3 + len(_SKETCH_KINDS)] = _KIND_SKETCH.take(heads["kind"], 0)
    own[:, 3 + len(_SKETCH_KINDS) :] = _TAIL_SKETCH.take(side.tails, 0)
    return np.concatenate(
        [
            own[:, :3],
            sketch[:-2],
            sketch[2:],
            side.slot_shares[:1].T,
            _KINDS.take(heads["kind"], 0),
            _CUES.take(heads["cue"], 0) + _CUES.take(side.tails, 0),
        ],
        1,
    )
