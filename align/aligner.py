"""Align one pair. Its result depends on nothing but its own text and the model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from yasashii.align.arrays import F32, unit_rows
from yasashii.align.checks import flags, number_conflicts, relatedness
from yasashii.align.model import Model, load_model
from yasashii.align.overlap import Overlap
from yasashii.align.paper import maximum_alignment, viterbi_phrases
from yasashii.align.phrase_links import emission_odds, lattice_of, link_phrases
from yasashii.align.sentence_links import link_sentences
from yasashii.align.shipped import SHIPPED_MODEL
from yasashii.align.side import Side
from yasashii.align.similarity import Comparison
from yasashii.align.vectors import load_vectors
from yasashii.align.windows import Window, windows
from yasashii.align.words import Sentence, WordTable, centred
from yasashii.errors import InputError, YasashiiError
from yasashii.files import StrPath
from yasashii.groups import connected_groups
from yasashii.limits import excess
from yasashii.records import Alignment, Method, Pair, PhraseLink

Fixed = Mapping[int, Sequence[int]]


class _Decision(NamedTuple):
    links: list[list[int]]
    confidence: list[float]
    phrases: list[PhraseLink]


class Aligner:
    """Loads a model once, then aligns any number of pairs."""

    def __init__(
        self, method: Method = "default", model: StrPath | Model | None = None, vectors: StrPath | None = None
    ) -> None:
        if method not in ("default", "paper"):
            raise YasashiiError(f"unknown method {method!r}: choose default or paper")
        self.method = method
        if not isinstance(model, Model):
            model = load_model(model or SHIPPED_MODEL)
        self._scorers = model.scorers
        rows, table = load_vectors(vectors) if vectors else (None, model.lexicon.vectors.astype(F32))
        self._table = WordTable(model.lexicon, centred(table), rows)
        self._plain_vectors = unit_rows(table) if method == "paper" else None

    def align(self, pair: Pair, fixed: Fixed | None = None) -> Alignment:
        """`fixed` maps easy rows to links known to be right, such as a reader's corrections."""
        for name, side in (("regular", pair.regular), ("easy", pair.easy)):
            if cause := excess(side) if side else "is empty":
                raise InputError(f"pair {pair.id}", f"the {name} side {cause}")
        regular, easy = [*map(self._table.sentence, pair.regular)], [*map(self._table.sentence, pair.easy)]
        links, confidence, phrases = _Decision([], [], [])
        for window in windows(regular, easy):
            decision = self._decide(regular, easy, window, fixed or {})
            links += decision.links
            confidence += decision.confidence
            phrases += decision.phrases
        conflicts, unfounded = number_conflicts(regular, easy, links)
        return Alignment(
            id=pair.id,
            links=links,
            confidence=confidence,
            phrases=phrases,
            groups=connected_groups(pair, links, phrases),
            number_conflicts=conflicts,
            flags=flags(relatedness(regular, easy, self._table.lexicon.rarity), links, unfounded),
            method=self.method,
            digest=pair.digest(),
        )

    def _decide(
        self, regular: list[Sentence], easy: list[Sentence], window: Window, fixed: Fixed
    ) -> _Decision:
        sources, targets = Side(regular, window.regular_rows), Side(easy, window.easy_rows)
        comparison = odds = None
        if self._plain_vectors is None:
            comparison = Comparison(self._table, sources, targets)
            odds = emission_odds(comparison, self._scorers.emission)
            places, chances = link_sentences(Overlap(comparison), odds, self._scorers)
        else:
            similarity = maximum_alignment(sources, targets, self._plain_vectors)
            places, chances = similarity.argmax(1)[:, None].tolist(), similarity.max(1).clip(0, 1).tolist()

        links, confidence = [], []
        for row in window.kept_rows:
            place = row - window.easy_rows.start
            found = [sources.rows[source] for source in places[place]] if easy[row].folded else []
            links.append(sorted({*fixed.get(row, found)}))
            confidence.append(1.0 if row in fixed or not easy[row].folded else round(chances[place], 3))
        linked = sorted({source for found in links for source in found})
        if not linked:
            return _Decision(links, confidence, [])
        if comparison is None or odds is None or not {*linked} <= {*sources.rows}:
            comparison = Comparison(self._table, Side(regular, linked), targets)
            odds = emission_odds(comparison, self._scorers.emission)
        place_of = comparison.regular.rows.index
        margin: list[list[int]] = [[]] * (window.kept_rows.start - window.easy_rows.start)
        lattice = lattice_of(
            comparison, margin + [[*map(place_of, found)] for found in links], odds, self._scorers.jumps
        )
        if self.method == "paper":
            return _Decision(links, confidence, viterbi_phrases(comparison, lattice))
        return _Decision(links, confidence, link_phrases(comparison, lattice, self._scorers))
