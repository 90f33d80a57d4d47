"""How alike the words and phrases of two sides are, by several measures."""

import enum
import functools

import numpy as np

from yasashii.align.arrays import F32, TINY, Floats, Ints
from yasashii.align.side import Side
from yasashii.align.words import WordTable


class Measure(enum.IntEnum):
    ANY = 0  # the best of the others, each on a common scale
    EXACT = enum.auto()
    VECTOR = enum.auto()
    LETTERS = enum.auto()  # the share of the easy word's kanji that the regular word has
    BECOMES = enum.auto()  # the paraphrase table: √p(easy | regular)
    COMES_FROM = enum.auto()  # √p(regular | easy)


# From the regular side only the first measures are pooled: the rest cost time and add nothing.
REVERSE_MEASURES = 2
PHRASE_MEASURES = len(Measure) + REVERSE_MEASURES + 2
SAME_TAIL = PHRASE_MEASURES - 1


class Comparison:
    """A regular and an easy side, compared term by term."""

    def __init__(self, table: WordTable, regular: Side, easy: Side) -> None:
        self.lexicon = table.lexicon
        self.regular, self.easy = regular, easy
        self.terms = _compare_terms(table, regular, easy)  # [regular term, measure, easy term]
        self.reverse_terms = self.terms[:, :REVERSE_MEASURES].transpose(2, 1, 0).copy()

    @functools.cached_property
    def sentence_cover(self) -> Floats:
        """[regular sentence, measure, easy term]: the term's best match in the sentence."""
        cover: Floats = self.terms.take(self.regular.sentence_terms(), 0).max(0)
        return cover

    @functools.cached_property
    def tails(self) -> tuple[Ints, Ints]:
        """The cue of the last function word in each regular and each easy phrase."""
        return _tails(self.regular), _tails(self.easy)

    @functools.cached_property
    def phrases(self) -> Floats:
        """[measure, regular phrase, easy phrase].

        The share of the easy phrase found in the regular one by each `Measure`; then the reverse;
        then whether they are spelled alike, and whether they end in the same particle.
        """
        regular, easy = self.regular, self.easy
        measures = np.empty((PHRASE_MEASURES, regular.phrase_count, easy.phrase_count), F32)
        measures[: len(Measure)] = self._phrase_cover(self.terms, regular, easy).transpose(1, 0, 2)
        measures[len(Measure) : -2] = self._phrase_cover(self.reverse_terms, easy, regular).transpose(1, 2, 0)
        measures[-2] = _spellings(regular)[:, None] == _spellings(easy)
        measures[SAME_TAIL] = self.tails[0][:, None] == self.tails[1]
        return measures

    def _phrase_cover(self, terms: Floats, covering: Side, covered: Side) -> Floats:
        best = terms.take(covering.phrase_terms(), 0).max(0)
        shares = np.zeros((len(covered.terms), covered.phrase_count), F32)
        weights = (self.lexicon.rarity[covered.terms["row"]] + 0.1)[covered.mention_term]
        totals = np.add.reduceat(weights, covered.phrase_mentions[:-1])
        np.add.at(
            shares.ravel(),
            covered.mention_term * covered.phrase_count + covered.mention_phrase,
            weights / totals[covered.mention_phrase],
        )
        cover: Floats = best.reshape(-1, len(shares)) @ shares
        return cover.reshape(covering.phrase_count, -1, covered.phrase_count)


def _compare_terms(table: WordTable, regular: Side, easy: Side) -> Floats:
    lexicon, ours, theirs = table.lexicon, regular.terms, easy.terms
    measures = np.zeros((len(Measure), len(ours), len(theirs)), F32)
    best, exact, vector, letters, becomes, comes_from = measures
    exact[:] = ours["key"][:, None] == theirs["key"]
    np.matmul(table.vectors.take(ours["vector"], 0), table.vectors.take(theirs["vector"], 0).T, out=vector)

    our_letters, their_letters = ours["letters"].T.copy(), theirs["letters"].T.copy()
    shared = np.bitwise_count(our_letters[:, :, None] & their_letters[:, None])
    np.multiply(
        np.minimum(*shared), 1 / (np.maximum(*np.bitwise_count(their_letters)) + F32(TINY)), out=letters
    )

    column = np.full(len(lexicon.words), -1, np.int32)
    column[theirs["row"]] = np.arange(len(theirs))
    column[0] = -1
    columns = column.take(lexicon.paraphrases.take(ours["row"], 0))
    term, slot = (columns >= 0).nonzero()
    strengths = lexicon.paraphrase_strengths[ours["row"][term], slot].T * F32(1 / 255)
    measures[Measure.BECOMES :, term, columns[term, slot]] = strengths

    np.maximum(measures[Measure.VECTOR :], exact, out=measures[Measure.VECTOR :])
    np.maximum(vector * vector * vector, letters * 0.5, out=best)
    np.maximum(best, np.minimum((becomes + comes_from) * 0.8, 0.9), out=best)
    np.maximum(best, exact, out=best)
    return measures.transpose(1, 0, 2).copy()


def _spellings(side: Side) -> Ints:
    sums: Ints = np.add.reduceat(side.words["spelling"], side.phrase_bounds[:-1], dtype=np.uint32)
    return sums


def _tails(side: Side) -> Ints:
    words = side.words
    cued = ((words["kind"] == 0) & (words["cue"] > 0)).nonzero()[0]
    last = np.zeros(side.phrase_count, np.intp)
    np.maximum.at(last, side.word_phrase[cued], cued + 1)
    return np.where(last > 0, words["cue"][last - 1], 0)
