"""One side of a pair as arrays: its phrases, and the content words in them."""

import itertools
from collections.abc import Sequence

import numpy as np

from yasashii.align.arrays import Bools, Ints, padded_runs
from yasashii.align.words import WORD, Sentence
from yasashii.records import Span
from yasashii.text.bunsetsu import Role, starts_phrase

_STARTS_PHRASE = np.array([[starts_phrase(before, role) for role in Role] for before in Role])
_IS_AUXILIARY = np.array([role in (Role.HELPER, Role.LIGHT_VERB) for role in Role])


class Side:
    """Some sentences of one article. A *term* is a distinct content word; a *mention* is one use of it.

    `x_bounds` arrays hold where each x starts, and one more entry for the end of the last.
    """

    def __init__(self, article: Sequence[Sentence], rows: Sequence[int]) -> None:
        self.rows = rows
        self.article_length = len(article)
        self.sentences = [article[row] for row in rows]
        self.words = words = np.frombuffer(b"".join([sentence.words for sentence in self.sentences]), WORD)
        sizes = [len(sentence.words) // WORD.itemsize for sentence in self.sentences]
        self.sentence_bounds = np.array([0, *itertools.accumulate(sizes)])  # in words
        self.word_sentence = np.arange(len(rows)).repeat(sizes)

        roles = words["role"]
        starts = np.empty(len(words) + 1, bool)
        starts[1:-1] = _STARTS_PHRASE[roles[:-1], roles[1:]]
        starts[self.sentence_bounds] = True
        self.phrase_bounds = starts.nonzero()[0]  # in words
        self.phrase_count = len(self.phrase_bounds) - 1
        self.word_phrase = starts.cumsum() - 1
        self.sentence_phrases = self.word_phrase[self.sentence_bounds]  # bounds, in phrases
        self.phrase_counts = self.sentence_phrases[1:] - self.sentence_phrases[:-1]  # by sentence

        # いる and する are content only at the head of a phrase; and no phrase goes without a mention.
        content = (words["kind"] > 0) & (starts[:-1] | ~_IS_AUXILIARY[roles])
        firsts = self.phrase_bounds[:-1]
        content[firsts[~np.logical_or.reduceat(content, firsts)]] = True
        self.mention_word = content.nonzero()[0]
        self.mention_phrase = self.word_phrase[self.mention_word]
        self.mention_sentence = self.word_sentence[self.mention_word]
        self.phrase_mentions = self.mention_word.searchsorted(self.phrase_bounds)  # bounds, in mentions
        _, self.first_mention, self.mention_term = np.unique(words["key"][self.mention_word], True, True)
        self.terms = words[self.mention_word[self.first_mention]]

    def sentence_terms(self) -> Ints:
        """[place, sentence]: its terms, padded with repeats."""
        return self.mention_term[padded_runs(self.phrase_mentions[self.sentence_phrases])]

    def phrase_terms(self) -> Ints:
        """[4, phrase]: its first two and last two terms, which is all of them but in long compounds."""
        first, last = self.phrase_mentions[:-1], self.phrase_mentions[1:] - 1
        return self.mention_term[
            np.array([first, np.minimum(first + 1, last), np.maximum(last - 1, first), last])
        ]

    def quoted(self) -> Bools:
        """For each word, whether it stands inside 「」."""
        marks = self.words["quote"]
        depth = marks.cumsum()
        inside: Bools = depth > (depth - marks)[self.sentence_bounds[:-1]][self.word_sentence]
        return inside

    def spans(self, phrases: Ints) -> list[Span]:
        """Where these phrases stand in the article as it was given."""
        ends = np.concatenate([[0], self.words["length"].cumsum()])
        sentences = self.word_sentence[self.phrase_bounds[phrases]]
        origins = ends[self.sentence_bounds[sentences]]
        starts = (ends[self.phrase_bounds[phrases]] - origins).tolist()
        stops = (ends[self.phrase_bounds[phrases + 1]] - origins).tolist()
        rows, offsets = self.rows, [sentence.offsets for sentence in self.sentences]
        return [
            (rows[n], offsets[n][start], offsets[n][stop])
            for n, start, stop in zip(sentences.tolist(), starts, stops, strict=True)
        ]
