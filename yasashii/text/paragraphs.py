"""Which line breaks of running text end a paragraph, and which only wrap a line."""

import itertools
import re
import textwrap

from yasashii.text.brackets import CLOSERS, enclosed

_STOP = re.compile(r"[。｡．！？!?]|(?<![0-9])\.")
_FINISHED = re.compile(rf"[。｡．.！？!?][{re.escape(CLOSERS)}\s]*$")
_ITEM = re.compile(r"\s*(?:[・･●○◯■□◆◇▼▽▲△★☆※①-⑳]|[-*#]+\s|[(（]?\d{1,2}[)）]|\d{1,2}[.．]\s)")
_CANNOT_START = re.compile(rf"\s*[。｡．、､，{re.escape(CLOSERS)}\u3099\u309aﾞﾟっゃゅょんをー]")
_QUOTING = re.compile(r"\s*(?:と|って|など)")
_CANNOT_END = re.compile(r"[、､，,がをの]\s*$")
# Headlines end with these too, so they count only with other signs of a broken sentence.
_RARELY_ENDS = re.compile(r"(?:[はにでともへやてしりくばるいなた]|から|まで|ため)(?<!した)(?<!さい)\s*$")
_NARROW = re.compile("[ -~｡-ﾟ]")
_NARROWEST_WRAP = 10
_HANGING = 2  # punctuation may hang past the margin
_FULL = 0.85  # of the margin


def split_paragraphs(text: str) -> list[str]:
    """Paragraphs without line breaks. A heading or list item on a line of its own is a paragraph."""
    lines = text.splitlines()
    if len(lines) > 1:
        lines = _unwrap(textwrap.dedent("\n".join(lines)).split("\n"))
    return [line for line in map(str.strip, lines) if line]


def join_quotations(paragraphs: list[str]) -> list[str]:
    """Paragraphs that a quotation runs across become one."""
    inside = enclosed("\n".join(paragraphs))
    joined: list[str] = []
    start = 0
    for paragraph in paragraphs:
        if joined and inside[start - 1]:
            joined[-1] += paragraph
        else:
            joined.append(paragraph)
        start += len(paragraph) + 1
    return joined


class _Shape:
    """What the lines of a text, taken together, say about how it was wrapped."""

    def __init__(self, lines: list[str]) -> None:
        breaks = [line for line, following in itertools.pairwise(lines) if line.strip() and following.strip()]
        # Without any full stop, a line is all that marks a sentence.
        unfinished = [line for line in breaks if not _finished(line)] if any(map(_STOP.search, lines)) else []
        self.ragged = len(unfinished) > 1 and 2 * len(unfinished) >= len(breaks)
        self.margin = max(map(len, unfinished), default=0)
        self._columns = max(map(_columns, unfinished), default=0)
        longest = max(map(len, lines))
        self.wrapped = self.margin >= _NARROWEST_WRAP and (
            self.margin + _HANGING >= longest
            or self._columns + _HANGING >= max(map(_columns, lines))
            or (self.ragged and self.margin >= _FULL * longest)
        )
        if len(unfinished) == 1 and unfinished[0] is lines[0] and _is_headline(lines):
            self.wrapped = False
        self.straight = 2 * sum(map(self.is_full, unfinished)) > len(unfinished)
        self._spaced = 3 * sum(" " in line.strip() for line in lines) > len(lines)

    def had_no_room(self, line: str, following: str) -> bool:
        """Whether wrapping at spaces would have pushed the next word down."""
        return self.wrapped and self._spaced and len(f"{line} {following.split()[0]}") > self.margin

    def is_full(self, line: str) -> bool:
        """Editors wrap by characters or by columns."""
        return self.wrapped and (len(line) >= _FULL * self.margin or _columns(line) >= _FULL * self._columns)

    def is_at_margin(self, line: str) -> bool:
        return self.wrapped and (len(line) >= self.margin or _columns(line) >= self._columns)


def _unwrap(lines: list[str]) -> list[str]:
    shape = _Shape(lines)
    inside = enclosed("\n".join(lines))
    pieces: list[str] = []
    end = -1
    joined = False
    for line, following in itertools.pairwise([*lines, ""]):
        end += len(line) + 1
        joined = bool(line.strip() and following.strip()) and (
            bool(inside[end]) or _runs_on(line, following, shape, continues=joined)
        )
        pieces.append(line)
        if not joined:
            pieces.append("\n")
        elif not shape.is_at_margin(line) and re.fullmatch("[A-Za-z,.][A-Za-z]", line[-1] + following[0]):
            pieces.append(" ")  # wrapped between two Latin words, not cut at the margin
    return "".join(pieces).split("\n")


def _runs_on(line: str, following: str, shape: _Shape, *, continues: bool) -> bool:
    tail = _tail(line)
    if _CANNOT_START.match(following) or (tail[-1] in CLOSERS and _QUOTING.match(following)):
        return True
    if _finished(line):
        return shape.is_at_margin(line) and not following[0].isspace()
    if _ITEM.match(following):
        within_sentence = shape.is_full(line) and (continues or "、" in line)
        return within_sentence or shape.is_at_margin(line) or tail[-1] in "、､，,"
    if _CANNOT_END.search(tail) or shape.is_full(line) or shape.had_no_room(line, following):
        return True
    # Below, the line is short. A heading neither starts in the middle of a sentence nor holds punctuation.
    if (shape.wrapped or shape.ragged) and (continues or "。" in line or "、" in line):
        return True
    return bool(("、" in line or (shape.ragged and not shape.straight)) and _RARELY_ENDS.search(tail))


def _is_headline(lines: list[str]) -> bool:
    """Japanese headlines have spaces where prose has commas."""
    return not re.search("[、。，．]", lines[0]) and len(lines[0].split()) > 1 and len(lines[1].split()) == 1


def _tail(line: str) -> str:
    """Patterns for a line's end search only this, or a long run of closers would make them quadratic."""
    return line.rstrip()[-12:]


def _finished(line: str) -> bool:
    return bool(_FINISHED.search(_tail(line)))


def _columns(line: str) -> int:
    return 2 * len(line) - len(_NARROW.findall(line))
