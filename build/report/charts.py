"""Plots as inline SVG. Each mark has its value as a tooltip."""

import math
from collections.abc import Iterator, Mapping, Sequence
from html import escape

_WIDTH, _HEIGHT = 400, 190
_LEFT, _TOP, _BOTTOM, _RIGHT = 56, 10, 22, 12
_BAR_HEIGHT = 26


def figure(title: str, note: str, body: str, *, wide: bool = False) -> str:
    caption = f"<figcaption><h2>{escape(title)}</h2><p>{escape(note)}</p></figcaption>"
    return f'<figure class="card{" wide" * wide}">{caption}{body}</figure>'


def columns(
    series: Mapping[str, Sequence[int]],
    names: Sequence[str],
    ticks: Mapping[float, str],
    *,
    colours: Sequence[str],
    stacked: bool = False,
    rule: float | None = None,
    wide: bool = False,
) -> str:
    """A column for each of `names`. `ticks` and `rule` are placed by column: 0 is the left edge."""
    top = max(
        (sum(values) if stacked else max(values) for values in zip(*series.values(), strict=True)), default=0
    )
    if not top:
        return nothing()
    width = 2 * _WIDTH + 40 if wide else _WIDTH
    step = round_step(top / 4)
    floor = _HEIGHT - _BOTTOM
    scale = (floor - _TOP) / (step * math.ceil(top / step))
    slot = (width - _LEFT - _RIGHT) / len(names)

    def marks() -> Iterator[str]:
        for value in range(0, top + step, step):
            y = floor - value * scale
            yield f'<path class="grid" d="M{_LEFT} {y:.1f}H{width - _RIGHT}"/>'
            yield _text(_LEFT - 6, y + 4, f"{value:,}", "end")
        for column, name in enumerate(names):
            thickness = min(0.84 * slot, 64)
            x, y = _LEFT + (column + 0.5) * slot - thickness / 2, float(floor)
            thickness /= 1 if stacked else len(series)
            for colour, (label, values) in zip(colours, series.items(), strict=True):
                height = values[column] * scale
                if height:
                    tip = f"{name}, {label}: {values[column]:,}"
                    yield _rect(x, y - height, thickness, height, colour, tip)
                x, y = (x, y - height) if stacked else (x + thickness, y)
        for position, label in ticks.items():
            yield _text(_LEFT + position * slot, _HEIGHT - 6, label, "middle")
        if rule is not None:
            yield f'<path class="rule" d="M{_LEFT + rule * slot:.1f} {_TOP}V{floor}"/>'

    keys = (
        f'<li><i class="{colour}"></i>{escape(label)}</li>'
        for colour, label in zip(colours, series, strict=True)
    )
    return (
        _svg(width, _HEIGHT, "".join(marks()), ", ".join(series)) + f'<ul class="legend">{"".join(keys)}</ul>'
    )


def bars(counts: Mapping[str, int], colour: str, whole: int = 0) -> str:
    """A labelled bar for each count, with its share of `whole` if that is given."""
    top = max(counts.values(), default=0)
    if not top:
        return nothing()
    left, room = 150, 140
    marks, tips = [], []
    for number, (label, count) in enumerate(counts.items()):
        y, length = number * _BAR_HEIGHT, room * count / top
        value = f"{count:,} ({count / whole:.0%})" if whole else f"{count:,}"
        tips.append(f"{label}: {value}")
        marks += [
            _text(left - 8, y + 17, label, "end"),
            _rect(left, y + 5, length, 16, colour, tips[-1]),
            _text(left + length + 6, y + 17, value, "start"),
        ]
    return _svg(_WIDTH, len(counts) * _BAR_HEIGHT, "".join(marks), "; ".join(tips))


def nothing() -> str:
    return '<p class="empty">None.</p>'


def round_step(least: float) -> int:
    """The smallest of 1, 2, 5, 10, 20 and so on that is `least` or more."""
    power = 10 ** (len(str(int(least))) - 1)
    return next(int(power * factor) for factor in (1, 2, 5, 10) if power * factor >= least)


def _svg(width: int, height: int, marks: str, label: str) -> str:
    return f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(label)}">{marks}</svg>'


def _rect(x: float, y: float, width: float, height: float, colour: str, tip: str) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect class="{colour}" {place}><title>{escape(tip)}</title></rect>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
