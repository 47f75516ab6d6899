"""Passages that many documents repeat whatever they are about, such as footers and signatures."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from gefl.text.vocabulary import build_vocabulary
from gefl.text.weighting import tf_idf

SAMPLE_SIZE = 2_000
"""This many distinct documents are enough to find boilerplate in."""

_LEAST_SHARE = 0.03
_LEAST_SHARE_OF_ENDING = 0.1
"""An ending need not be a whole sentence, so chance repeats it more often."""
_LEAST_DOCUMENTS = 15
_LEAST_CHARACTERS = 12
_EDGE = 1_500
"""Only so many characters are searched at each end of a document."""
MOST_PASSAGES = 50
_TOPICAL = 1.3
"""A passage is content if its documents are this many times more alike than other documents."""
_NEARLY_ALL = 0.9
_ALTERNATIVES = 0.3
"""Passages are a form's alternatives if this share of the documents has a less common one."""
_LEAST_WORDS_LEFT = 3

_sentences = re.compile(r"\s*\n\s*|(?<=[.!?])\s+|(?<=[。！？])").split


def find_boilerplate(texts: Sequence[str]) -> tuple[str, ...]:
    """The boilerplate of a sample of distinct texts, longest first."""
    least = max(_LEAST_DOCUMENTS, _LEAST_SHARE * len(texts))
    edges = [t if len(t) < 2 * _EDGE else f"{t[:_EDGE]}\n{t[-_EDGE:]}" for t in texts]
    holders: dict[str, set[int]] = defaultdict(set)
    for row, text in enumerate(edges):
        for sentence in _sentences(text.strip()):
            holders[sentence].add(row)
    holders |= _endings(edges, max(least, _LEAST_SHARE_OF_ENDING * len(texts)))
    repeated = {p: rows for p, rows in holders.items() if len(rows) >= least and _is_passage(p)}
    if not repeated:
        return ()
    commonest = sorted(repeated, key=lambda passage: (-len(repeated[passage]), passage))
    # Where documents choose among passages, as from a form or template, those are their content.
    nearly_all = _NEARLY_ALL * len(texts)
    optional = [rows for rows in repeated.values() if len(rows) < nearly_all]
    with_alternative = len(set().union(*optional)) - max(map(len, optional), default=0)
    if with_alternative > _ALTERNATIVES * len(texts):
        commonest = [passage for passage in commonest if len(repeated[passage]) >= nearly_all]

    passages = sorted(commonest[:MOST_PASSAGES], key=lambda passage: (-len(passage), passage))
    counts = build_vocabulary(without_boilerplate(edges, passages))[1]
    rest, words_left = tf_idf(counts).apply(counts), np.diff(counts.indptr)

    def is_boilerplate(rows: list[int]) -> bool:
        if np.median(words_left[rows]) < _LEAST_WORDS_LEFT:
            return False
        inside = rest[rows].sum(axis=0)
        others = len(texts) - len(rows)
        if others < _LEAST_DOCUMENTS:
            return True
        within = (inside @ inside - np.count_nonzero(words_left[rows])) / (len(rows) - 1)
        return bool(within < _TOPICAL * inside @ (rest.sum(axis=0) - inside) / others)

    return tuple(passage for passage in passages if is_boilerplate(sorted(repeated[passage])))


def without_boilerplate(texts: Sequence[str], passages: Sequence[str]) -> Sequence[str]:
    """The texts with a line break in place of each passage."""
    for passage in passages:
        texts = [text.replace(passage, "\n") for text in texts]
    return texts


def _is_passage(text: str) -> bool:
    """Whether a text is too long to recur by chance. Scripts such as Chinese need no space."""
    is_several_words = len(text.split()) > 1 or not text.isascii()
    has_letters = any(map(str.isalpha, text))
    return len(text.encode()) >= _LEAST_CHARACTERS and is_several_words and has_letters


def _endings(texts: Sequence[str], least: float) -> Iterator[tuple[str, set[int]]]:
    """The longest runs of words with which at least `least` of the texts end."""
    tails = [text.rstrip()[-_EDGE:] for text in texts]
    groups = [("", list(range(len(tails))))]
    while groups:
        ending, rows = groups.pop()
        longer = defaultdict(list)
        for row in rows:
            before = tails[row][: len(tails[row]) - len(ending)]
            if words := before.rsplit(None, 1):
                longer[tails[row][before.rindex(words[-1]) :]].append(row)
        common = [group for group in longer.items() if len(group[1]) >= least]
        if ending and len(rows) - sum(len(its) for _, its in common) >= least:
            yield ending, set(rows)
        groups += common
