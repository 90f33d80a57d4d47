"""The decoders against a plain sum and maximum over every path."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yasashii.align.hmm import MAX_JUMP, lattice_of

SIZES = st.lists(st.integers(1, 4), min_size=1, max_size=2)


def side(sizes):
    return SimpleNamespace(phrase_counts=np.array(sizes), sentence_phrases=np.cumsum([0, *sizes]))


def weighted_paths(odds, jumps):
    """Each start and path with its weight. -1 is the null state, which keeps the position."""
    states, steps = odds.shape
    for start, path in itertools.product(range(states), itertools.product(range(-1, states), repeat=steps)):
        weight, position = 1 / states, start
        for step, state in enumerate(path):
            if state >= 0:
                weight *= jumps[state - position + MAX_JUMP] * odds[state, step]
                position = state
        yield path, weight


@given(SIZES, SIZES, st.integers(0, 1000))
def test_decoders_agree_with_brute_force(regular_sizes, easy_sizes, seed):
    random = np.random.default_rng(seed)
    regular, easy = side(regular_sizes), side(easy_sizes)
    odds = np.exp(random.normal(0, 2, (sum(regular_sizes), sum(easy_sizes)))).astype(np.float32)
    jumps = random.uniform(0.1, 3, 2 * MAX_JUMP + 1).astype(np.float32)
    lattice = lattice_of(regular, easy, [range(len(regular_sizes))] * len(easy_sizes), odds, jumps)
    ratios, posteriors, best = lattice.forward[1], lattice.posteriors(), lattice.viterbi()

    couples = itertools.product(*(itertools.pairwise(s.sentence_phrases) for s in (easy, regular)))
    for couple, (steps, states) in enumerate(couples):
        own = odds[slice(*states), slice(*steps)]
        paths = list(weighted_paths(own, jumps))
        total = sum(weight for _, weight in paths)
        assert ratios[:, couple].prod() == pytest.approx(total, rel=1e-3)
        for state, step in np.ndindex(own.shape):
            through = sum(weight for path, weight in paths if path[step] == state)
            assert posteriors[step, couple, state] == pytest.approx(through / total, abs=1e-4)
        found = tuple(best[: own.shape[1], couple])
        assert max(w for path, w in paths if path == found) == pytest.approx(
            max(w for _, w in paths), rel=1e-3
        )
        assert (best[own.shape[1] :, couple] == -1).all()
