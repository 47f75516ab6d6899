"""A keyword is a pattern: a row of words and symbols to find in the documents.

Reading a document piece by piece is slow, so it is done only if the document may hold a pattern
whose surroundings matter, such as a phrase. The terms of any other tell which keywords it holds.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from gefl.keywords.pieces import (
    Gap,
    Pattern,
    Step,
    cut,
    in_original,
    literals_of,
    name_of,
    parse,
    spellings,
)
from gefl.keywords.spelling import ENGLISH, Slot, SlotMatcher
from gefl.support.arrays import Array, Matrix
from gefl.text.tokens import LONGEST_NGRAM, distinct_terms, is_unspaced, lower_case, normal_form

_MATCHES = pl.Schema(
    {
        "document": pl.Int32,
        "pattern": pl.Int32,
        "form": pl.String,
        "count": pl.Float32,
        "is_outdone": pl.Boolean,
    }
)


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
        steps = parse(typed)
        self.name_of = {pattern: name_of(pattern, steps[pattern]) for pattern in typed}
        by_name = {self.name_of[pattern]: steps[pattern] for pattern in typed}
        self.names = sorted(by_name)
        self._spellings = [
            (number, spelling)
            for number, name in enumerate(self.names)
            for spelling in spellings(by_name[name])
        ]
        self._terms = _as_terms([spelling for _, spelling in self._spellings])
        slots = {step.slot for _, spelling in self._spellings for step in spelling}
        slots.update(self._terms.values())
        self._slot_numbers = {slot: number for number, slot in enumerate(sorted(slots))}

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Patterns):
            return NotImplemented
        return self.name_of == other.name_of and self.language == other.language

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached, since a forked process cannot unpickle polars' tables."""
        return {name: value for name, value in vars(self).items() if not hasattr(Patterns, name)}

    def fill_a_slot(self, terms: pl.Series) -> Array:
        """(terms,) true for those that are a word of some pattern, in any of its forms."""
        return np.bincount(self._matcher.fillers(terms)["word"], minlength=len(terms)) > 0

    def match_whole(self, terms: pl.Series) -> Array:
        """(terms,) true for those that some pattern matches all by themselves."""
        matched = self._matcher.fillers(terms).join(self._single_words, on="slot")
        return np.bincount(matched["word"], minlength=len(terms)) > 0

    def matches(
        self, texts: Sequence[str], terms: pl.Series, counts_of: Callable[[Array], Matrix]
    ) -> pl.DataFrame:
        """All the matches in `texts`, as `read` gives them. The rest is as for `sightings`."""
        seen = self.sightings(terms, counts_of)
        to_read = self.possible_rows(seen, lambda: normal_form(texts))
        rows = np.flatnonzero(to_read)
        in_context = self.read([texts[row] for row in rows.tolist()], rows)
        return self.single_word_matches(seen, to_read).vstack(in_context)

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
        phrases, literals = self._anchors(True) if single_words else self._anchors_to_read
        rarest = [min(phrase, key=frequencies.item) for phrase in phrases]
        is_clue = np.bincount(words[np.isin(slots, rarest)], minlength=len(seen.terms))
        possible = seen.counts @ is_clue.astype(np.float32) > 0
        return possible | texts().str.contains_any(literals).to_numpy() if literals else possible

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
        return frame.with_columns(is_outdone=False).cast(_MATCHES)

    def read(self, texts: Sequence[str], rows: Array) -> pl.DataFrame:
        """A row for each match in `texts`, which are the documents numbered `rows`.

        The columns are `document`, `pattern` (a position in `names`), `form` (the text matched, in
        lower case unless exact), `count`, and `is_outdone`: it lies in a longer match.
        """
        if not len(texts):
            return pl.DataFrame(schema=_MATCHES)
        found = self._find(cut(normal_form(texts)))
        exact = [bisect_left(self.names, name) for p, name in self.name_of.items() if p.exact]
        form = found["form"].zip_with(found["pattern"].is_in(exact), lower_case(found["form"]))
        found = found.with_columns(document=rows[found["document"].to_numpy()], form=form, count=1)
        return found[list(_MATCHES)].cast(_MATCHES)

    def spans(self, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        """For each text, the (start, end, name) of the matches that count, in order."""
        pieces = cut(normal_form(texts))
        found = self._find(pieces).filter(~pl.col("is_outdone"))
        starts = (pieces["end"] - pieces["text"].str.len_chars()).gather(found["first"])
        ends = pieces["end"].gather(found["last"])
        spans: list[list[tuple[int, int, str]]] = [[] for _ in texts]
        for row, start, end, number in zip(
            found["document"], starts, ends, found["pattern"], strict=True
        ):
            spans[row].append((start, end, self.names[number]))
        return list(map(in_original, texts, spans))

    @cached_property
    def _matcher(self) -> SlotMatcher:
        return SlotMatcher(list(self._slot_numbers), self.language)

    @cached_property
    def _anchors_to_read(self) -> tuple[list[list[int]], list[str]]:
        return self._anchors(single_words=False)

    def _anchors(self, single_words: bool) -> tuple[list[list[int]], list[str]]:
        """For each spelling, the slots of its words; for those without any, text to search for."""
        phrases, literals = [], set()
        for _, spelling in self._spellings:
            if spelling in self._terms and not single_words:
                continue
            if words := [slot for slot, _ in spelling if slot.is_word and not slot.exact]:
                phrases.append([self._slot_numbers[slot] for slot in words])
            else:
                literals.update(literals_of(spelling))
        return phrases, list(literals)

    @cached_property
    def _single_words(self) -> pl.DataFrame:
        rows = [
            (self._slot_numbers[self._terms[spelling]], number)
            for number, spelling in self._spellings
            if spelling in self._terms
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
        distinct = distinct_terms(pieces["text"])
        fillers = self._matcher.fillers(distinct)
        fillers = fillers.select("slot", text=distinct.gather(fillers["word"]), step="distance")
        filled = pieces.with_row_index("last").join(fillers, on="text")
        spaced_text = (
            pl.when(pl.col("gap") == Gap.NOTHING).then("text").otherwise(" " + pl.col("text"))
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
    """Where matches cover the same text, keep the nearest in spelling. Mark any inside another."""
    first, last, distance, pattern = map(pl.col, ["first", "last", "distance", "pattern"])
    is_new_span = ((first != first.shift()) | (last != last.shift())).fill_null(True)

    def of_best(value: pl.Expr) -> pl.Expr:
        return pl.when(is_new_span).then(value).forward_fill()

    return (
        found.sort(first, last, distance, pattern, descending=[False, True, False, False])
        .with_columns(is_outdone=of_best(last.cum_max().shift() >= last).fill_null(False))
        .filter((distance == of_best(distance)) & (is_new_span | (pattern != pattern.shift())))
    )


def _as_terms(spellings: Sequence[tuple[Step, ...]]) -> dict[tuple[Step, ...], Slot]:
    """The spellings that a document's terms alone reveal: single words, and short n-grams."""
    texts = {spelling: "".join(step.slot.text for step in spelling) for spelling in spellings}
    whole, slots = set(texts.values()), {}
    for spelling, text in texts.items():
        (first, _), *rest = spelling
        if first.exact:
            continue
        if first.is_word and not rest:
            slots[spelling] = first
        elif len(text) <= LONGEST_NGRAM and text.isalpha() and all(map(is_unspaced, text)):
            # A keyword among these parts would lose its matches to the longer text.
            parts = {text[1:], text[:-1], *text} - {text}
            if whole.isdisjoint(parts) and all(step.gaps == Gap.NOTHING for step in rest):
                slots[spelling] = Slot(text, exact=True, is_word=False)
    return slots
