from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from yasashii.models.gram_counts import count_grams, grams_of
from yasashii.models.revision import Offer, Reviser, train_reviser

RAIN, SNOW, WIND = "東京で雨が降りました。", "山では雪が多いですね。", "海では風が強いですよ。"
texts = st.lists(st.sampled_from([RAIN, SNOW, WIND, "はい"]), max_size=3).map("".join)


def offer_of(sentences):
    count = len(sentences)
    return Offer(sentences, {}, range(count), sentences, np.zeros(count), np.zeros((count + 1, count)))


def hopeful():
    """A reviser that expects every n-gram in the easy article."""
    return Reviser(count_grams([("", "")]), [{"bias": 3.0}] * 8, [0.0] * 8)


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=4))
def test_packed_counts_agree_with_counting(articles):
    sides = [(set(grams_of(regular)), set(grams_of(easy))) for regular, easy in articles]
    regular, both, easy = (Counter(), Counter(), Counter())
    for one, other in sides:
        regular.update(one)
        both.update(one & other)
        easy.update(other)
    grams = grams_of(RAIN + SNOW + WIND)
    expected = [[regular[g], both[g], easy[g]] if easy[g] or regular[g] > 1 else [0, 0, 0] for g in grams]
    assert count_grams(articles).of(grams).tolist() == expected


def test_a_distant_repeat_gives_way_to_new_content():
    assert hopeful().revise(offer_of([RAIN, SNOW, RAIN, WIND]), [0, 1, 2], 33) in ([0, 1, 3], [1, 2, 3])


def test_a_revision_keeps_to_what_is_allowed():
    offer = offer_of([RAIN, SNOW, RAIN, WIND])
    assert hopeful().revise(offer, [0, 1, 2], 33, lambda items: 3 not in items) == [0, 1, 2]


def test_the_reviser_learns_what_easy_articles_keep():
    counts = count_grams([(RAIN + SNOW + WIND, SNOW)] * 3)
    orders = [[RAIN, SNOW, WIND], [SNOW, WIND, RAIN], [WIND, RAIN, SNOW]]
    reviser = train_reviser(counts, [(offer_of(order), SNOW) for order in orders])
    assert reviser.revise(offer_of([WIND, SNOW, RAIN]), [0], 11) == [1]


def test_without_validation_articles_nothing_is_revised():
    reviser = train_reviser(count_grams([(RAIN, RAIN)]), [])
    assert reviser.revise(offer_of([RAIN, RAIN, WIND]), [0, 1], 22) == [0, 1]
