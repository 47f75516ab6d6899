"""Keywords and documents are cut into pieces, which unlike terms keep case and punctuation."""

import re
from collections.abc import Iterator, Sequence
from enum import IntFlag
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from gefl.keywords.spelling import Slot
from gefl.text.tokens import SPACED_CHARACTER, UNSPACED, is_unspaced, lower_case, normal_form

_PIECE = r"\s*(?:[a-zA-Z]#|{letter}+(?:\+\+)?|[\U0001F1E6-\U0001F1FF]{{2}}|\S)"
_JOINERS = list("-_/\u2010\u2013")
_PLAIN_QUOTES = {"\u2018": "'", "\u2019": "'", "\u02bc": "'", "\u201c": '"', "\u201d": '"'}
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_IDLE_STARS = re.compile(rf"^\*+(?={UNSPACED})|(?<={UNSPACED})\*+$")


class Pattern(NamedTuple):
    """A keyword as it was typed. One that is `exact` matches only as written."""

    text: str
    exact: bool = False


class Gap(IntFlag):
    """What lies between a piece and the one before it."""

    NOTHING = 1
    SPACE = 2
    JOINER = 4
    BREAK = 8
    WITHIN_PHRASE = NOTHING | SPACE | JOINER


class Step(NamedTuple):
    """One piece of a keyword."""

    slot: Slot
    gaps: int
    """Those allowed before it."""


_APOSTROPHE = Step(Slot("'", is_word=False), Gap.NOTHING)


def cut(texts: pl.Series, letter: str = SPACED_CHARACTER) -> pl.DataFrame:
    """A row for each piece: its `document`, `text`, `gap`, `end` and whether it `is_word`.

    A piece is a word, a symbol, or a character of a script without spaces. A hyphen or the like
    between two words is a gap.
    """
    spaced, text, gap, is_word = map(pl.col, ["spaced", "text", "gap", "is_word"])
    is_first = (pl.col("document") != pl.col("document").shift()).fill_null(True)
    spaces = spaced.str.len_bytes() - text.str.len_bytes()
    is_tight = is_word & (gap == Gap.NOTHING)
    is_joiner = text.is_in(_JOINERS) & (gap == Gap.NOTHING) & is_word.shift() & is_tight.shift(-1)
    return (
        texts.str.replace_many(_PLAIN_QUOTES)
        .str.extract_all(_PIECE.format(letter=letter))
        .to_frame("spaced")
        .with_row_index("document")
        .explode("spaced")
        .drop_nulls()
        .with_columns(
            text=spaced.str.strip_chars_start(),
            end=spaced.str.len_chars().cum_sum().over("document"),
        )
        .with_columns(
            is_word=text.str.contains(f"^{letter}"),
            gap=pl.when(is_first | spaced.str.contains(r"\n\s*\n"))
            .then(int(Gap.BREAK))
            .when(spaces > 0)
            .then(int(Gap.SPACE))
            .otherwise(int(Gap.NOTHING)),
        )
        .with_columns(is_joiner=is_joiner.fill_null(False))
        .with_columns(gap=pl.when(pl.col("is_joiner").shift()).then(int(Gap.JOINER)).otherwise(gap))
        .filter(~pl.col("is_joiner"))
        .select("document", "text", "gap", "end", "is_word")
    )


def parse(patterns: Sequence[Pattern]) -> dict[Pattern, list[Step]]:
    """The pieces of each keyword, as it was typed."""
    steps: dict[Pattern, list[Step]] = {pattern: [] for pattern in patterns}
    # Stars are wildcards only beside something to look for.
    wild = {p for p in patterns if "*" in p.text and not p.exact and re.search(r"\w", p.text)}
    for is_wild, group in (True, list(wild)), (False, list(steps.keys() - wild)):
        if not group:
            continue
        texts = [" ".join(pattern.text.split()) for pattern in group]
        if is_wild:
            texts = [_IDLE_STARS.sub("", text) for text in texts]
        pieces = cut(normal_form(texts), f"[{SPACED_CHARACTER}{'*' * is_wild}]")
        pieces = pieces.with_columns(lower=lower_case(pieces["text"]))
        for number, text, gap, _, is_word, lower in pieces.iter_rows():
            exact = group[number].exact
            steps[group[number]].append(Step(Slot(text if exact else lower, exact, is_word), gap))
    return steps


def name_of(pattern: Pattern, steps: Sequence[Step]) -> str:
    """For a word or a plain phrase, this is the term that it would be without patterns."""
    if pattern.exact:
        return f"{' '.join(pattern.text.split())} (exact)"
    return "".join(" " * (gap != Gap.NOTHING) + slot.text for slot, gap in steps).lstrip()


def spellings(typed: list[Step]) -> set[tuple[Step, ...]]:
    """The ways in which people write a keyword: 'für' as 'fuer', "don't" as 'dont'."""
    if not typed or typed[0].slot.exact:
        return {tuple(typed)} - {()}
    forms = {tuple(typed), tuple(_unpunctuated(typed))}
    if not all(step.slot.text.isascii() for step in typed):
        forms |= {tuple(map(_without_umlauts, steps)) for steps in forms}
    return {tuple(_loosened(steps)) for steps in forms}


def _unpunctuated(typed: Sequence[Step]) -> list[Step]:
    """Without the commas, stops and apostrophes between its words."""
    words = [number for number, step in enumerate(typed) if step.slot.is_word]
    inner = range(words[0], words[-1]) if words else ()
    kept: list[Step] = []
    for number, (slot, gap) in enumerate(typed):
        follows_apostrophe = number - 1 in inner and typed[number - 1] == _APOSTROPHE
        if follows_apostrophe and gap == Gap.NOTHING and slot.is_word and kept[-1].slot.is_word:
            kept[-1] = kept[-1]._replace(slot=Slot(kept[-1].slot.text + slot.text))
        elif number not in inner or slot.text not in ",.:;'":
            kept.append(typed[number])
    return kept


def _without_umlauts(step: Step) -> Step:
    return step._replace(slot=step.slot._replace(text=step.slot.text.translate(_WITHOUT_UMLAUTS)))


def _loosened(steps: Sequence[Step]) -> Iterator[Step]:
    """Any gap will do between words. '.net' and '足球' must hold together, but '50 %' is '50%'."""
    yield steps[0]
    for (before, _), (slot, gap) in pairwise(steps):
        is_unit = before.text[-1].isdigit() and slot.text in "%€$£"
        is_mixed = any(
            a.is_word and is_unspaced(b.text) for a, b in [(before, slot), (slot, before)]
        )
        is_loose = gap != Gap.NOTHING or is_unit or is_mixed or (before.is_word and slot.is_word)
        yield Step(slot, Gap.WITHIN_PHRASE if is_loose else gap)


def literals_of(spelling: Sequence[Step]) -> set[str]:
    """Text of which every match holds one: its longest run without a gap, in any kind of quotes."""
    joined = "".join(" " * (gaps != Gap.NOTHING) + slot.text for slot, gaps in spelling)
    if runs := re.findall("[^ '\"]+", joined):
        return {max(runs, key=len)}
    return {*_PLAIN_QUOTES, *_PLAIN_QUOTES.values()}


def in_original(text: str, spans: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Move spans from a text's normal form to the text itself."""
    if text.isascii() or not spans:
        return spans
    letters = re.findall("(?s).[\u0300-\u036f\u1160-\u11ff\u3099\u309a\ufe0f\uff9e\uff9f]*", text)
    original = np.cumsum([0, *map(len, letters)]).tolist()
    normal = np.cumsum([0, *normal_form(letters).str.len_chars()])[:-1]
    return [
        (
            original[normal.searchsorted(start, "right") - 1],
            original[normal.searchsorted(end)],
            name,
        )
        for start, end, name in spans
    ]
