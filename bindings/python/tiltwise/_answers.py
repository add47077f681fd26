"""Finds the moves in a reply that may also reason, number, decorate and explain them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

#: A longer answer is cut off here, which bounds the time that a replay takes.
_MOST_MOVES = 1_000_000
_FLAGS = re.IGNORECASE | re.ASCII
_ARROWS = {
    arrow: move
    for move, arrows in zip("UDLR", ("↑⬆⇧", "↓⬇⇩", "←⬅⇦", "→➡⇨⟶⇒"))
    for arrow in arrows
}
_WORD = r"(?:up|down|left|right)(?:wards?)?"
_LETTERS = r"(?:[udlr]\d{0,7})+"
_TIMES = r" ?\(?(?:[x×*] ?(?P<times>\d{1,7})|(?P<count>\d{1,7}) times|(?P<twice>twice))"
_MOVE = re.compile(
    rf"(?<![a-z\d])(?<!\w['’])(?:(?P<word>{_WORD})|(?P<letters>{_LETTERS}))(?:{_TIMES})?"
    rf"(?![a-z\d]|['’][a-z])|(?P<arrow>[{''.join(_ARROWS)}])",
    _FLAGS,
)
_FILLER = (
    r"then|and|next|finally|first|again|followed by|to the|tilts?|moves?|steps?|go"
)
#: What may stand between two moves of one sequence.
_GAP = re.compile(rf"(?:{_FILLER}|[^\w!?]|[\d_])*", re.IGNORECASE)
_LONGEST_GAP = 40
#: A word after a move shows that a sentence is about something else.
_OTHER_WORD = re.compile(rf" (?!{_FILLER}|{_WORD}|{_LETTERS}\b)[a-z]", _FLAGS)
_HEADING = re.compile(
    r"(?P<final>\\boxed|answer)|solution|sequence|moves",
    _FLAGS,
)
_AFTER_HEADING = re.compile(
    r"\{|(?: ?\([^()\n]{0,40}\))?[*_\"' ]{0,4}(?:[:=>\n]|is\b|are\b)"
)
_ITEM = re.compile(
    r"^[ \t*#_>]{0,12}(?:(?:step|move) (?P<step>\d{1,7})\b|\(?(?P<number>\d{1,7})[.):]|[-•+*] )"
    r"(?P<rest>.*)",
    _FLAGS | re.MULTILINE,
)
#: In "R slides left", the letter names a piece.
_SUBJECT = re.compile(rf"^\W*[UDLR] [a-z]+s (?={_WORD})")
_MARKUP = re.compile(
    r"\\(?:text\w*|math\w*|q?quad)|\\(?P<arrow>to\b|\w*[rR]ightarrow)|</?(?:b|i|code|strong|em)>"
)

#: Letters, each perhaps with a count, and how often all of them are repeated.
_Part = tuple[str, int]


@dataclass
class _Sequence:
    parts: list[_Part]
    start: int
    end: int
    #: It is not just a word or a letter that happens to stand in a sentence.
    is_clear: bool


def moves_in(answer: str) -> str:
    """The moves that a reply gives as its answer, as letters such as "RDL", or "" if it has none.

    That is the sequence or list after its last heading such as "Answer:", or else its last one.
    Only one is ever taken, so a reply gains nothing by trying several. Moves may be letters, words
    or arrows, and a count such as `R3` or `right x3` repeats one.
    """
    text = answer.rpartition("</think>")[2] if isinstance(answer, str) else ""
    text = _MARKUP.sub(
        lambda it: "→" if it["arrow"] else "", text.replace("\r\n", "\n")
    )
    lists, sequences = list(_lists(text)), list(_sequences(text))
    in_lists = {at for it in lists for at in range(it.start, it.end)}
    free = lists + [it for it in sequences if it.start not in in_lists]
    found = max(free, key=lambda it: (it.is_clear, it.end), default=None)
    by_start = {it.start: it for it in sequences + lists}
    answers, attempts = _headed(text, by_start)
    if answers:
        found = answers[-1]
    elif attempts and not (
        found and found.is_clear and found.start >= attempts[-1].end
    ):
        found = attempts[-1]
    return _spelt(found.parts) if found else ""


def _headed(
    text: str, by_start: dict[int, _Sequence]
) -> tuple[list[_Sequence], list[_Sequence]]:
    """What follows "Answer:", and what follows a heading that may also open an attempt."""
    answers: list[_Sequence] = []
    attempts: list[_Sequence] = []
    for heading in _HEADING.finditer(text):
        colon = _AFTER_HEADING.match(text, heading.end())
        gap = colon and _GAP.match(text, colon.end(), colon.end() + _LONGEST_GAP)
        places = range(gap.start(), gap.end() + 1) if gap else ()
        found = [by_start[at] for at in places if at in by_start][:1]
        (answers if heading["final"] else attempts).extend(found)
    return answers, attempts


def _spelt(parts: list[_Part]) -> str:
    moves: list[str] = []
    for letters, times in parts:
        first = len(moves)
        for letter, count in re.findall(r"(\D)(\d*)", letters):
            moves += letter * min(int(count or 1), _MOST_MOVES - len(moves))
        once = moves[first:]
        moves[first:] = once * min(times, (_MOST_MOVES - first) // max(len(once), 1))
    return "".join(moves)


def _part(found: re.Match[str]) -> _Part:
    letters = _ARROWS.get(found["arrow"]) or found["letters"] or found["word"][0]
    times = found["times"] or found["count"] or (2 if found["twice"] else 1)
    return letters.upper(), int(times)


def _sequences(text: str) -> Iterator[_Sequence]:
    """Moves with nothing but punctuation, numbers and words such as "then" between them."""
    run: list[re.Match[str]] = []
    for found in _MOVE.finditer(text):
        if run and not _goes_on(text, run[-1], found):
            yield from _joined(text, run)
            run = []
        run.append(found)
    if run:
        yield from _joined(text, run)


def _goes_on(text: str, last: re.Match[str], found: re.Match[str]) -> bool:
    gap = text[last.end() : found.start()]
    if len(gap) > _LONGEST_GAP or "\n\n" in gap or not _GAP.fullmatch(gap):
        return False
    is_new_sentence = "\n" in gap or ". " in gap
    if len(last["letters"] or "") > 1 and found["word"]:
        # A sequence in one word is being explained, as in `RDL (right, down, left)`.
        return False
    return not (is_new_sentence and _OTHER_WORD.match(text, found.end()))


def _joined(text: str, run: list[re.Match[str]]) -> Iterator[_Sequence]:
    start, end = run[0].start(), run[-1].end()
    # Between words or letters, an arrow means "then".
    run = [found for found in run if not found["arrow"]] or run
    parts, half = [_part(found) for found in run], len(run) // 2

    def is_gloss(at: int) -> bool:
        return at > 0 and text[run[at - 1].end() : run[at].start()].strip(" *`") == "("

    # `R, D (right, down)` and `R (right), D (down)` say each move twice.
    if is_gloss(half) and parts[:half] == parts[half:]:
        parts = parts[:half]
    else:
        parts = [
            it
            for at, it in enumerate(parts)
            if not (is_gloss(at) and it == parts[at - 1])
        ]
    before = text[max(start - 20, 0) : start].rpartition("\n")[2]
    after = text[end : end + 20].partition("\n")[0]
    is_alone = not re.search(r"[^\W_]", before + after)
    is_marked = before.endswith(tuple("*`\"'{[>")) or before.rstrip().endswith(":")
    is_long = len(parts) > 1 or len(parts[0][0]) > 1
    # "up right" is a place, and "dull" a word.
    is_prose = text[start:end].islower() and not re.search(
        "[,>→;]|then", text[start:end]
    )
    is_clear = is_alone or (is_long and (is_marked or not is_prose))
    if is_clear or not is_prose or run[0]["word"]:
        yield _Sequence(parts, start, end, is_clear)


def _lists(text: str) -> Iterator[_Sequence]:
    """Numbered and bulleted lists, of whose items only the first moves count."""
    lists: list[list[re.Match[str]]] = []
    for item in _ITEM.finditer(text):
        last = lists[-1][-1] if lists else None
        between = text[last.end() : item.start()] if last else ""
        number, last_number = _number(item), _number(last) if last else None
        if number is None and last_number is not None and "\n\n" not in between:
            # A bullet under a numbered item only explains it.
            continue
        if number is None:
            goes_on = last_number is None and between.isspace()
        else:
            goes_on = last_number == number - 1
        if goes_on:
            lists[-1].append(item)
        else:
            lists.append([item])
    for items in lists:
        firsts = [_first_moves(item["rest"]) for item in items]
        if len(items) > 1 and all(firsts[:-1]):
            parts = [part for first in firsts for part in first]
            yield _Sequence(parts, items[0].start(), items[-1].end(), True)


def _number(item: re.Match[str]) -> int | None:
    digits = item["step"] or item["number"]
    return int(digits) if digits else None


def _first_moves(line: str) -> list[_Part]:
    # In "Right: R slides down", the colon ends the move.
    for clause in re.split(r"[:–—]| - ", line):
        for sequence in _sequences(_SUBJECT.sub("", clause)):
            return sequence.parts
    return []
