"""A term in the context of a few documents."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from gefl.support.arrays import Array
from gefl.text.tokens import UNSPACED

_SNIPPETS = 4
_DOCUMENTS_TRIED = 30
_CONTEXT = 70


class Snippet(NamedTuple):
    before: str
    match: str
    after: str


def snippets(term: str, texts: Sequence[str], rows: Array) -> list[Snippet]:
    """From a random few of `rows`, since files often come sorted by class."""
    tried = np.random.default_rng(0).choice(rows, min(len(rows), _DOCUMENTS_TRIED), replace=False)
    matches = filter(None, map(_pattern(term).search, (texts[row] for row in tried)))
    return list(dict.fromkeys(map(_around, islice(matches, 2 * _SNIPPETS))))[:_SNIPPETS]


def _pattern(term: str) -> re.Pattern[str]:
    spelled = r"[\W_]*".join(re.escape(word).replace("ss", "(?:ss|ß)") for word in term.split())
    is_spaced = not re.match(UNSPACED, term)
    return re.compile(rf"(?<![^\W_]){spelled}(?![^\W_])" if is_spaced else spelled, re.IGNORECASE)


def _around(match: re.Match[str]) -> Snippet:
    text, start, end = match.string, match.start() - _CONTEXT, match.end() + _CONTEXT
    before, after = text[max(0, start) : match.start()], text[match.end() : end]
    # Drop the piece of a word at each cut, unless the script has no spaces to cut at.
    if start > 0:
        before = "…" + re.sub(r"^\S{0,20}\s", "", before)
    if end < len(text):
        after = re.sub(r"\s\S{0,20}$", "", after) + "…"
    return Snippet(*(re.sub(r"\s+", " ", part) for part in (before, match.group(), after)))
