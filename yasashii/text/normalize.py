"""The two normal forms: a light one for corpus text, a strong one for comparing."""

import re
import unicodedata
from collections.abc import Sequence

_WRONG_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ｡-ﾟ]+")
_READING = r"[(（《\[［【〔〈]\s*[ぁ-ゖ][ぁ-ゖー・\u3099\u309a\s]*[)）》\]］】〕〉]"
_INVISIBLE = r"\s\x00-\x1f\x7f\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\ud800-\udfff\U000e0100-\U000e01ef"
_IGNORED = re.compile(rf"(?<=[々〆ヶ㐀-鿿豈-\ufaff0-9０-９\U00020000-\U0003ffff]){_READING}|[{_INVISIBLE}]+")
_COMBINING = r"\u0300-\u036f\u3099\u309a\uff9e\uff9f"
# Without one of these no character merges or vanishes, so equal lengths mean equal offsets.
_MAY_SHRINK = re.compile(rf"[{_INVISIBLE}{_COMBINING}(（《\[［【〔〈]")
_CLUSTER = re.compile(rf".[{_COMBINING}]*", re.DOTALL)


def corpus_form(text: str) -> str:
    """NFC, with ASCII digits and Latin letters and full-width kana. Nothing else changes."""
    uniform = _WRONG_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return unicodedata.normalize("NFC", uniform)


def comparison_form(text: str) -> str:
    """NFKC, without spaces, control characters or bracketed readings."""
    return unicodedata.normalize("NFKC", _IGNORED.sub("", text)).replace(" ", "")


def traced_comparison_form(text: str) -> tuple[str, Sequence[int]]:
    """`comparison_form`, with the offset in `text` of each of its characters and of its end.

    Whatever was left out falls to the character before it.
    """
    if not _MAY_SHRINK.search(text):
        folded = unicodedata.normalize("NFKC", text)
        if len(folded) == len(text):
            return folded, range(len(text) + 1)
    pieces: list[str] = []
    offsets: list[int] = []
    position = 0
    for start, end in [*(gap.span() for gap in _IGNORED.finditer(text)), (len(text), len(text))]:
        for cluster in _CLUSTER.finditer(text, position, start):
            pieces.append(unicodedata.normalize("NFKC", cluster[0]).replace(" ", ""))
            offsets += [cluster.start()] * len(pieces[-1])
        position = end
    return "".join(pieces), [*offsets, len(text)]
