"""Find documents by the words and quoted phrases in them, whatever their case and accents."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl

from gefl.corpora.documents import Documents
from gefl.keywords.spelling import without_accents
from gefl.support.arrays import Array
from gefl.text.tokens import lower_case, normal_form

_TERM = re.compile(r'["“„«]([^"“”„«»]*)["”“»]?|([^\s"“”„«»]+)')
_MAX_SPANS = 1_000


class DocumentSearch:
    """Searches the texts and ids of `documents`."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def matches(self, query: str) -> Array:
        """For each document, whether it holds every term of the query, or has it as its id."""
        found = np.ones(len(self._documents), bool)
        if not (query := query.strip()):
            return found
        for words in _terms(query):
            pattern = r"\s+".join(map(pl.escape_regex, words))
            found &= self._folded_texts.str.contains(pattern).to_numpy()
        return found | np.array([name == query for name in self._documents.ids])

    @cached_property
    def _folded_texts(self) -> pl.Series:
        return _fold(self._documents.texts)


def found_spans(query: str, text: str) -> list[tuple[int, int]]:
    """The start and end of the places in `text` that hold a term of the query."""
    if not (terms := _terms(query)):
        return []
    # Folding one character at a time tells where each folded character came from.
    characters = list(set(text))
    folded = dict(zip(characters, _fold(characters), strict=True))
    pieces = [folded[character] for character in text]
    ends = np.cumsum([len(piece) for piece in pieces])
    pattern = "|".join(r"\s+".join(map(re.escape, words)) for words in terms)
    spans = (match.span() for match in islice(re.finditer(pattern, "".join(pieces)), _MAX_SPANS))
    return [tuple(np.searchsorted(ends, span, side="right").tolist()) for span in spans]


def _terms(query: str) -> list[list[str]]:
    """The folded words of each term. A term is one word, or a phrase in quotes."""
    terms = _fold([phrase or word for phrase, word in _TERM.findall(query)])
    return [words for term in terms if (words := term.split())]


def _fold(texts: Sequence[str]) -> pl.Series:
    return without_accents(lower_case(normal_form(texts)))
