"""More pairs than we have, different enough that no cache or duplicate check is flattered."""

import random
import re
from collections.abc import Iterator, Sequence

from yasashii import Pair

_WORD = re.compile("[一-鿿]{2,}|[ァ-ー]{3,}|[0-9０-９]+")


def varied(pairs: Sequence[Pair], copies: range) -> Iterator[Pair]:
    """Copy 0 is `pairs`. In the others most nouns and numbers are swapped, alike on both sides."""
    pools: dict[tuple[bool, int], list[str]] = {}
    for word in sorted({word for pair in pairs for word in _WORD.findall("".join(pair.regular + pair.easy))}):
        pools.setdefault(_shape(word), []).append(word)
    for copy in copies:
        chance = random.Random(copy)
        for pair in pairs:
            yield _swapped(pair, f"{pair.id}-{copy}", pools, chance) if copy else pair


def _swapped(pair: Pair, name: str, pools: dict[tuple[bool, int], list[str]], chance: random.Random) -> Pair:
    swaps: dict[str, str] = {}

    def swap(match: re.Match[str]) -> str:
        word = match[0]
        return swaps.setdefault(word, chance.choice(pools[_shape(word)]) if chance.random() < 0.8 else word)

    regular, easy = ([_WORD.sub(swap, text) for text in side] for side in (pair.regular, pair.easy))
    return Pair(name, regular, easy, pair.date)


def _shape(word: str) -> tuple[bool, int]:
    return word.isdigit(), len(word)
