"""Which line breaks of running text end a paragraph, and which only wrap a line."""

import re
import textwrap

from yasashii.text.brackets import CLOSERS, enclosed

_STOP = re.compile(r"[。｡．！？!?]|(?<![0-9])\.")
_FINISHED = re.compile(rf"[。｡．.！？!?][{re.escape(CLOSERS)}\s]*$")
_ITEM = re.compile(r"\s*(?:[・･●○◯■□◆◇▼▽▲△★☆※①-⑳]|[-*#]+\s|[(（]?\d{1,2}[)）]|\d{1,2}[.．]\s)")
_CANNOT_START = re.compile(rf"\s*[。｡．、､，{re.escape(CLOSERS)}\u3099\u309aﾞﾟっゃゅょんをー]")
_QUOTING = re.compile(r"\s*(?:と|って|など)")
_CANNOT_END = re.compile(r"[、､，,がをの]\s*$")
# Headlines end with these too, so they count only where most lines break inside a sentence.
_RARELY_ENDS = re.compile(r"(?:[はにでともへやてしりくばるいなた]|から|まで|ため)(?<!した)(?<!さい)\s*$")
_NARROWEST_WRAP = 10
_HANGING = 2  # punctuation may hang past the margin
_FULL = 0.7  # of the widest line: wrapping by columns or at spaces leaves a ragged edge


def split_paragraphs(text: str) -> list[str]:
    """Paragraphs without line breaks. A heading or list item on a line of its own is a paragraph."""
    lines = text.splitlines()
    if len(lines) > 1:
        lines = textwrap.dedent("\n".join(lines)).split("\n")
        lines = _unwrap(lines)
    return [line for line in map(str.strip, lines) if line]


def _unwrap(lines: list[str]) -> list[str]:
    breaks = [row for row in range(len(lines) - 1) if lines[row].strip() and lines[row + 1].strip()]
    # Only the tail is searched: an anchored pattern would be quadratic in a long run of closers.
    unfinished = {row for row in breaks if not _FINISHED.search(lines[row].rstrip()[-12:])}
    margin = max((len(lines[row]) for row in unfinished), default=0)
    text = "\n".join(lines)
    punctuated = bool(_STOP.search(text))
    wrapped = punctuated and margin >= max(_NARROWEST_WRAP, _FULL * max(map(len, lines)))
    # A lone long line without a stop is a headline, unless no other line is longer.
    if wrapped and len(unfinished) == 1:
        wrapped = margin + _HANGING >= max(map(len, lines))
    ragged = punctuated and len(unfinished) > 1 and 2 * len(unfinished) >= len(breaks)
    inside = enclosed(text)

    pieces: list[str] = []
    end = -1
    joinable = set(breaks)
    for row, line in enumerate(lines):
        end += len(line) + 1
        pieces.append(line)
        if row not in joinable:
            pieces.append("\n")
            continue
        following, tail = lines[row + 1], line.rstrip()[-12:]
        if inside[end] or _CANNOT_START.match(following):
            joined = True
        elif row not in unfinished:
            quoted = tail[-1] in CLOSERS and _QUOTING.match(following)
            joined = bool(quoted) or (wrapped and len(line) >= margin and not following[0].isspace())
        elif _ITEM.match(following) and not (wrapped and len(line) >= margin and following[0] in "・･(（"):
            joined = False
        else:
            joined = bool(
                (wrapped and len(line) >= _FULL * margin)
                or _CANNOT_END.search(tail)
                or (ragged and _RARELY_ENDS.search(tail))
                or (tail[-1] in CLOSERS and _QUOTING.match(following))
            )
        if not joined:
            pieces.append("\n")
        elif len(line) < margin and re.fullmatch("[A-Za-z]{2}", line[-1] + following[0]):
            pieces.append(" ")  # wrapped between two Latin words, not cut at the margin
    return "".join(pieces).split("\n")
