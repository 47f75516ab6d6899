"""A keyword is a pattern: a row of words and symbols to find in the documents.

Keywords and documents are both cut into pieces, which unlike terms keep their case and include
punctuation. That is slow, so a document is read this closely only if it may hold a pattern whose
surroundings matter, such as a phrase. For all others, their terms tell which keywords they hold.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntFlag
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from gefl.support.arrays import Array, Matrix
from gefl.text.spelling import ENGLISH, Slot, SlotMatcher
from gefl.text.tokens import SPACED_CHARACTER, UNSPACED, lower_case, normal_form

_PIECE = r"\s*(?:[a-zA-Z]#|{letter}+(?:\+\+)?|[\U0001F1E6-\U0001F1FF]{{2}}|\S)"
_JOINERS = list("-_/\u2010\u2013")
_PLAIN_QUOTES = {"\u2018": "'", "\u2019": "'", "\u02bc": "'", "\u201c": '"', "\u201d": '"'}
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_IDLE_STARS = re.compile(rf"^\*+(?={UNSPACED})|(?<={UNSPACED})\*+$")
_is_unspaced = re.compile(UNSPACED).match

_MATCHES = {
    "document": pl.Int32,
    "pattern": pl.Int32,
    "form": pl.String,
    "count": pl.Float32,
    "is_outdone": pl.Boolean,
}


class Pattern(NamedTuple):
    """A keyword as it was typed. One that is `exact` matches only as written."""

    text: str
    exact: bool = False


class _Gap(IntFlag):
    """What lies between a piece and the one before it."""

    NOTHING = 1
    SPACE = 2
    JOINER = 4
    BREAK = 8
    WITHIN_PHRASE = NOTHING | SPACE | JOINER


class _Step(NamedTuple):
    slot: Slot
    gaps: int
    """Those allowed before it."""


class Sightings(NamedTuple):
    """Where the terms occur that fill some slot of the patterns."""

    terms: pl.Series
    fillers: pl.DataFrame
    """From `SlotMatcher.fillers`, by position in `terms`."""
    counts: Matrix
    """(documents, terms)"""


class Patterns:
    """Keywords that are searched for together, so that the longest match can win.

    Args:
        patterns: The keywords. Spellings that match alike, such as 'Refund' and 'refund', merge.
        language: Whose inflections count: one of `spelling.LANGUAGES`, or 'none'.

    Attributes:
        names: What each distinct pattern's column is called, in order.
        name_of: The name of each of `patterns`.
    """

    def __init__(self, patterns: Iterable[Pattern] = (), language: str = ENGLISH) -> None:
        self.language = language
        typed = sorted(set(patterns))
        steps = dict(zip(typed, _parse(typed) if typed else [], strict=True))
        self.name_of = {pattern: _name(pattern, steps[pattern]) for pattern in typed}
        by_name = {self.name_of[pattern]: steps[pattern] for pattern in typed}
        self.names = sorted(by_name)
        self._spellings = [
            (number, spelling)
            for number, name in enumerate(self.names)
            for spelling in _spellings(by_name[name])
        ]
        slots = sorted({step.slot for _, spelling in self._spellings for step in spelling})
        self._slot_numbers = {slot: number for number, slot in enumerate(slots)}

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Patterns) and (self.name_of, self.language) == (
            other.name_of,
            other.language,
        )

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached, since a forked process cannot unpickle polars' tables."""
        return {name: value for name, value in vars(self).items() if not hasattr(Patterns, name)}

    def sightings(self, terms: pl.Series, counts_of: Callable[[Array], Matrix]) -> Sightings:
        """Pick the `terms` that matter. `counts_of` gives the counts of the terms at positions."""
        fillers = self._matcher.fillers(terms)
        positions, renumbered = np.unique(fillers["word"].to_numpy(), return_inverse=True)
        fillers = fillers.with_columns(word=pl.Series(renumbered, dtype=pl.Int32))
        return Sightings(terms.gather(positions), fillers, counts_of(positions))

    def possible_rows(
        self, seen: Sightings, texts: Callable[[], pl.Series], single_words: bool = False
    ) -> Array:
        """(documents,) true for those to `read`; with `single_words`, for all that may match.

        `texts` gives the documents in normal form, and is called only for symbols and the like.
        """
        words, slots = seen.fillers["word"].to_numpy(), seen.fillers["slot"].to_numpy()
        frequencies = np.bincount(slots, seen.counts.sum(axis=0)[words], len(self._slot_numbers))
        rarest, literals = [], set()
        for _, spelling in self._spellings:
            if _is_single_word(spelling) and not single_words:
                continue
            if inexact := [s.slot for s in spelling if s.slot.is_word and not s.slot.exact]:
                rarest.append(
                    min(map(self._slot_numbers.__getitem__, inexact), key=frequencies.item)
                )
            else:
                literals.update(_literals(spelling))
        is_clue = np.bincount(words[np.isin(slots, rarest)], minlength=len(seen.terms))
        possible = seen.counts @ is_clue.astype(np.float32) > 0
        return (
            possible | texts().str.contains_any(list(literals)).to_numpy() if literals else possible
        )

    def single_word_matches(self, seen: Sightings, skipped: Array) -> pl.DataFrame:
        """Matches like those of `read`, in the documents that are not `skipped`."""
        distance = pl.col("distance")
        winners = seen.fillers.join(self._single_words, on="slot")
        winners = winners.filter(distance == distance.min().over("word")).unique(
            ["word", "pattern"]
        )
        cells = seen.counts[:, winners["word"].to_numpy()].tocoo()
        kept = ~skipped[cells.row]
        won = winners[cells.col[kept]]
        columns = cells.row[kept], won["pattern"], seen.terms.gather(won["word"]), cells.data[kept]
        frame = pl.DataFrame(dict(zip(_MATCHES, columns, strict=False)))
        return frame.with_columns(is_outdone=False).cast(pl.Schema(_MATCHES))

    def read(self, texts: Sequence[str], rows: Array) -> pl.DataFrame:
        """A row for each match in `texts`, which are the documents numbered `rows`.

        The columns are `document`, `pattern` (a position in `names`), `form` (the text matched, in
        lower case), `count`, and `is_outdone`: a longer keyword covers it, so it does not count.
        """
        if not len(texts):
            return pl.DataFrame(schema=_MATCHES)
        found = self._find(_cut(normal_form(texts)))
        return found.with_columns(
            document=rows[found["document"].to_numpy()], form=lower_case(found["form"]), count=1
        )[list(_MATCHES)].cast(pl.Schema(_MATCHES))

    def spans(self, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        """For each text, the (start, end, name) of the matches that count, in order."""
        pieces = _cut(normal_form(texts))
        found = self._find(pieces).filter(~pl.col("is_outdone"))
        starts = (pieces["end"] - pieces["text"].str.len_chars()).gather(found["first"])
        ends = pieces["end"].gather(found["last"])
        spans: list[list[tuple[int, int, str]]] = [[] for _ in texts]
        for row, start, end, number in zip(
            found["document"], starts, ends, found["pattern"], strict=True
        ):
            spans[row].append((start, end, self.names[number]))
        return list(map(_in_original, texts, spans))

    @cached_property
    def _matcher(self) -> SlotMatcher:
        return SlotMatcher(list(self._slot_numbers), self.language)

    @cached_property
    def _single_words(self) -> pl.DataFrame:
        rows = [
            (self._slot_numbers[spelling[0].slot], number)
            for number, spelling in self._spellings
            if _is_single_word(spelling)
        ]
        return pl.DataFrame(rows, dict.fromkeys(["slot", "pattern"], pl.Int32), orient="row")

    @cached_property
    def _trie(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The edges of a tree of all the spellings, and the nodes at which a pattern is whole."""
        edges: dict[tuple[int, int, int], int] = {}
        ends = []
        for number, spelling in self._spellings:
            node = 0
            for slot, gaps in spelling:
                node = edges.setdefault((node, self._slot_numbers[slot], int(gaps)), len(edges) + 1)
            ends.append((node, number))
        rows = [(*edge, child) for edge, child in edges.items()]
        return (
            pl.DataFrame(
                rows, dict.fromkeys(["node", "slot", "gaps", "child"], pl.Int32), orient="row"
            ),
            pl.DataFrame(ends, dict.fromkeys(["node", "pattern"], pl.Int32), orient="row"),
        )

    def _find(self, pieces: pl.DataFrame) -> pl.DataFrame:
        """Walk the tree from every piece at once. `first` and `last` are positions in `pieces`."""
        edges, ends = self._trie
        distinct = pieces["text"].unique()
        fillers = self._matcher.fillers(distinct)
        fillers = fillers.select("slot", text=distinct.gather(fillers["word"]), step="distance")
        filled = pieces.with_row_index("last").join(fillers, on="text")
        spaced_text = (
            pl.when(pl.col("gap") == _Gap.NOTHING).then("text").otherwise(" " + pl.col("text"))
        )

        walks = filled.join(edges.filter(node=0), on="slot").select(
            "document", "last", first="last", node="child", form="text", distance="step"
        )
        found = [walks.join(ends, on="node")]
        while len(walks := walks.filter(pl.col("node").is_in(edges["node"].implode()))):
            walks = (
                walks.with_columns(pl.col("last") + 1)
                .join(filled.drop("document"), on="last")
                .join(edges, on=["node", "slot"])
                .filter(pl.col("gaps") & pl.col("gap") > 0)
                .select(
                    "document",
                    "last",
                    "first",
                    node="child",
                    form=pl.col("form") + spaced_text,
                    distance=pl.col("distance") + pl.col("step"),
                )
            )
            found.append(walks.join(ends, on="node"))
        return _longest_first(pl.concat(found))


def _longest_first(found: pl.DataFrame) -> pl.DataFrame:
    """Of matches of the same pieces keep the nearest, and mark those within a longer one."""
    first, last, distance, pattern = map(pl.col, ["first", "last", "distance", "pattern"])
    is_new_span = ((first != first.shift()) | (last != last.shift())).fill_null(True)

    def of_best(value: pl.Expr) -> pl.Expr:
        return pl.when(is_new_span).then(value).forward_fill()

    return (
        found.sort(first, last, distance, pattern, descending=[False, True, False, False])
        .with_columns(is_outdone=of_best(last.cum_max().shift() >= last).fill_null(False))
        .filter((distance == of_best(distance)) & (is_new_span | (pattern != pattern.shift())))
    )


def _cut(texts: pl.Series, letter: str = SPACED_CHARACTER) -> pl.DataFrame:
    """A row for each piece: its `document`, `text`, `gap`, `end` and whether it `is_word`.

    A piece is a word, a symbol, or a character of a script without spaces. A hyphen or the like
    between two words is a gap.
    """
    spaced, text, gap, is_word = map(pl.col, ["spaced", "text", "gap", "is_word"])
    is_first = (pl.col("document") != pl.col("document").shift()).fill_null(True)
    spaces = spaced.str.len_bytes() - text.str.len_bytes()
    is_tight = is_word & (gap == _Gap.NOTHING)
    is_joiner = text.is_in(_JOINERS) & (gap == _Gap.NOTHING) & is_word.shift() & is_tight.shift(-1)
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
            .then(int(_Gap.BREAK))
            .when(spaces > 0)
            .then(int(_Gap.SPACE))
            .otherwise(int(_Gap.NOTHING)),
        )
        .with_columns(is_joiner=is_joiner.fill_null(False))
        .with_columns(
            gap=pl.when(pl.col("is_joiner").shift()).then(int(_Gap.JOINER)).otherwise(gap)
        )
        .filter(~pl.col("is_joiner"))
        .select("document", "text", "gap", "end", "is_word")
    )


def _parse(patterns: Sequence[Pattern]) -> list[list[_Step]]:
    steps: list[list[_Step]] = [[] for _ in patterns]
    texts = normal_form([" ".join(pattern.text.split()) for pattern in patterns]).to_list()
    # Stars are wildcards only beside something to look for.
    is_wild = [not p.exact and any(map(str.isalnum, p.text)) for p in patterns]
    for wild, letter in (True, f"[{SPACED_CHARACTER}*]"), (False, SPACED_CHARACTER):
        own = [
            (_IDLE_STARS.sub("", t) if wild else t) * (w == wild)
            for t, w in zip(texts, is_wild, strict=True)
        ]
        pieces = _cut(pl.Series(own, dtype=pl.String), letter)
        pieces = pieces.with_columns(lower=lower_case(pieces["text"]))
        for number, text, gap, _, is_word, lower in pieces.iter_rows():
            exact = patterns[number].exact
            steps[number].append(_Step(Slot(text if exact else lower, exact, is_word), gap))
    return steps


def _name(pattern: Pattern, steps: Sequence[_Step]) -> str:
    """For a word or a plain phrase, this is the term that it would be without patterns."""
    if pattern.exact:
        return f"{' '.join(pattern.text.split())} (exact)"
    return "".join(" " * (gap != _Gap.NOTHING) + slot.text for slot, gap in steps).lstrip()


def _spellings(typed: list[_Step]) -> set[tuple[_Step, ...]]:
    """The ways in which people write a keyword: 'für' as 'fuer', "don't" as 'dont'."""
    if not typed or typed[0].slot.exact:
        return {tuple(typed)} - {()}
    words = [number for number, step in enumerate(typed) if step.slot.is_word]
    inner = range(words[0], words[-1]) if words else ()
    unpunctuated: list[_Step] = []
    for number, (slot, gap) in enumerate(typed):
        if number > 1 and gap == _Gap.NOTHING and _is_contraction(typed[number - 2 : number + 1]):
            before = unpunctuated.pop()
            unpunctuated.append(before._replace(slot=Slot(before.slot.text + slot.text)))
        elif number not in inner or slot.text not in ",.:;'":
            unpunctuated.append(typed[number])
    return {
        tuple(
            _loosened(
                [s._replace(slot=s.slot._replace(text=s.slot.text.translate(table))) for s in steps]
            )
        )
        for steps in (typed, unpunctuated)
        for table in ({}, _WITHOUT_UMLAUTS)
    }


def _is_contraction(steps: Sequence[_Step]) -> bool:
    before, mark, after = steps
    return (
        mark == (Slot("'", is_word=False), _Gap.NOTHING)
        and before.slot.is_word
        and after.slot.is_word
    )


def _loosened(steps: Sequence[_Step]) -> Iterator[_Step]:
    """Any gap will do between words. '.net' and '足球' must hold together, but '50 %' is '50%'."""
    yield steps[0]
    for (before, _), (slot, gap) in pairwise(steps):
        is_unit = before.text[-1].isdigit() and slot.text in "%€$£"
        is_mixed = any(
            a.is_word and _is_unspaced(b.text) for a, b in [(before, slot), (slot, before)]
        )
        is_loose = gap != _Gap.NOTHING or is_unit or is_mixed or (before.is_word and slot.is_word)
        yield _Step(slot, _Gap.WITHIN_PHRASE if is_loose else gap)


def _is_single_word(spelling: Sequence[_Step]) -> bool:
    return len(spelling) == 1 and spelling[0].slot.is_word and not spelling[0].slot.exact


def _literals(spelling: Sequence[_Step]) -> set[str]:
    """Text of which every match holds one: its longest run without a gap, in any kind of quotes."""
    joined = "".join(" " * (gaps != _Gap.NOTHING) + slot.text for slot, gaps in spelling)
    if runs := re.findall("[^ '\"]+", joined):
        return {max(runs, key=len)}
    return {*_PLAIN_QUOTES, *_PLAIN_QUOTES.values()}


def _in_original(text: str, spans: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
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
