"""Numbers with their units, and whether a rewrite contradicts them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_DIGITS = r"[0-9]{1,15}(?:,[0-9]{3}){0,4}(?:\.[0-9]{1,9})?"
_PIECE = re.compile(rf"({_DIGITS})([千百]?)([万億兆]?)")
_QUANTITY = re.compile(
    rf"((?:{_DIGITS}[千百]?[万億兆]?){{1,5}})"
    r"(時間|年度|[かヶカケ][月所国]|世紀|週間|キロ(?:メートル|グラム)?|(?:センチ|ミリ)?メートル|センチ|ミリ|グラム|トン|パーセント"
    r"|ドル|[a-zA-Z]{1,2}|°C|[%㐀-鿿つ])?"
)
_MULTIPLES = {"": 1, "百": 1e2, "千": 1e3, "万": 1e4, "億": 1e8, "兆": 1e12}
_SAME_UNIT = {
    **dict.fromkeys(["キロメートル", "キログラム", "km", "kg"], "キロ"),
    **dict.fromkeys(["センチメートル", "cm"], "センチ"),
    **dict.fromkeys(["ミリメートル", "mm"], "ミリ"),
    **{
        "m": "メートル",
        "g": "グラム",
        "t": "トン",
        "パーセント": "%",
        "°C": "度",
        "名": "人",
        "才": "歳",
        "年度": "年",
    },
}
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_HEDGE_BEFORE = ("約", "およそ", "だいたい", "ほぼ")
_HEDGE_AFTER = re.compile(
    "[のが]?(?:ぐらい|くらい|以上|以下|近く|ほど|ごろ|頃|程度|前後|余|あまり|弱|強|台|代|より|を超)"
)
_CALENDAR = ("西暦", "月", "日", "時", "分")


class Quantity(NamedTuple):
    value: float
    unit: str
    hedged: bool


def quantities(folded: str) -> list[Quantity]:
    """The quantities in text in comparison form, with era years and 割 converted."""
    found = []
    for match in _QUANTITY.finditer(folded):
        number, unit, start = match[1], match[2] or "", match.start()
        value = float(number) if number.isdigit() else _value(number)
        unit = _SAME_UNIT.get(unit, unit)
        if unit == "割":
            value, unit = value * 10, "%"
        elif unit == "年":
            value += _ERAS.get(folded[max(0, start - 2) : start], 0)
            unit = "西暦" if 1000 <= value <= 2200 else unit
        elif unit == "時":
            value %= 12
        hedged = folded.endswith(_HEDGE_BEFORE, 0, start) or bool(_HEDGE_AFTER.match(folded, match.end()))
        found.append(Quantity(value, unit, hedged))
    return found


def supports(source: Quantity, claim: Quantity) -> bool:
    """The same value, or one that the claim or its source says is rounded."""
    slack = (
        0.2
        if (claim.hedged or source.hedged) and claim.unit == source.unit and claim.unit not in _CALENDAR
        else 0
    )
    return abs(source.value - claim.value) <= (slack + 1e-9) * source.value


def contradicts(claim: Quantity, sources: Sequence[Quantity], claims: Sequence[Quantity]) -> bool:
    """No source supports the claim, and one in its unit is left that none of the `claims` restates."""
    if not claim.unit or any(
        supports(source, claim) for source in sources if source.unit == claim.unit or source.value > 31
    ):
        return False
    return any(
        source.unit == claim.unit
        and not any(other.unit == source.unit and supports(source, other) for other in claims)
        for source in sources
    )


def _value(number: str) -> float:
    total = group = 0.0
    for digits, small, large in _PIECE.findall(number):
        group += float(digits.replace(",", "")) * _MULTIPLES[small]
        if large:
            total, group = total + group * _MULTIPLES[large], 0
    return total + group
