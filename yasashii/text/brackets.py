"""Which stretches of a text are quoted or in brackets."""

import re

# Writers mix the widths of one kind of bracket, so either closer ends either opener.
_KINDS = [("「｢", "」｣"), ("『", "』"), ("（(", "）)"), ("［[", "］]"), ("【", "】"), ("〈", "〉")]
_KINDS += [("《", "》"), ("〔", "〕"), ("“〝", "”〟〞")]
_OPENS = {mark: kind for kind, (openers, _) in enumerate(_KINDS) for mark in openers}
_CLOSES = {mark: kind for kind, (_, closers) in enumerate(_KINDS) for mark in closers}
CLOSERS = "".join(_CLOSES)
_BRACKET = re.compile(f"[{re.escape(''.join(_OPENS) + CLOSERS)}]")
# Further apart than this, an opener and a closer are two slips and not one quotation.
_LONGEST_QUOTATION = 1000


def enclosed(text: str) -> bytearray:
    """For each character, whether matched brackets are open after it. A stray bracket encloses nothing."""
    waiting: list[list[int]] = [[] for _ in _KINDS]
    spans: list[tuple[int, int]] = []
    for match in _BRACKET.finditer(text):
        mark, position = match[0], match.start()
        if mark in _OPENS:
            waiting[_OPENS[mark]].append(position)
        elif (starts := waiting[_CLOSES[mark]]) and position - starts[-1] <= _LONGEST_QUOTATION:
            start = starts.pop()
            spans.append((start, position))
            for others in waiting:  # whatever opened inside and is still open was never closed
                while others and others[-1] > start:
                    others.pop()
    inside = bytearray(len(text))
    for start, end in spans:
        inside[start:end] = b"\1" * (end - start)
    return inside
