"""Difficult phrases and their easy counterparts, from the phrase links."""

import hashlib
from collections.abc import Iterable, Iterator

from yasashii.corpus_records import ParaphraseRow
from yasashii.records import Pair, PhraseLink
from yasashii.text.normalize import corpus_form

Paraphrase = tuple[str, str, float]  # difficult, easy, the link's score


def paraphrases_of(pair: Pair, phrases: list[PhraseLink]) -> list[Paraphrase]:
    """Each paraphrase of one article, once."""
    best: dict[tuple[str, str], float] = {}
    for phrase in phrases:
        if phrase.kind == "paraphrase":
            (row, start, end), (easy_row, easy_start, easy_end) = phrase.regular, phrase.easy
            key = (
                corpus_form(pair.regular[row][start:end]),
                corpus_form(pair.easy[easy_row][easy_start:easy_end]),
            )
            best[key] = max(phrase.score, best.get(key, 0))
    return [(*key, score) for key, score in best.items()]


class ParaphraseTally:
    """The paraphrases of one split."""

    def __init__(self) -> None:
        self._totals: dict[tuple[str, str], tuple[int, float]] = {}

    def add(self, paraphrases: Iterable[Paraphrase]) -> None:
        for source, target, score in paraphrases:
            count, total = self._totals.get((source, target), (0, 0.0))
            self._totals[source, target] = count + 1, total + score

    def rows(self) -> Iterator[ParaphraseRow]:
        """The commonest first."""
        for (source, target), (count, total) in sorted(
            self._totals.items(), key=lambda item: (-item[1][0], item[0])
        ):
            name = hashlib.sha256(f"{source}\t{target}".encode()).hexdigest()[:16]
            yield ParaphraseRow(name, source, target, count, round(total / count, 4))
