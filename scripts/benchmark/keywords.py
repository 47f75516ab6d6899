"""What matching keywords as patterns costs, beside literal words."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from inputs import WORDS, short_documents
from measure import Rows

from gefl.model.training import count_texts
from gefl.supervision.words import Keyword, Words, read_words
from gefl.text.vocabulary import build_vocabulary, document_frequencies

_MANY = 5_000


def patterns(folder: Path, documents: int = 1_000_000) -> Rows:
    """Counting a million generated short documents, with plain keywords and with 5,000 patterns."""
    texts = pl.read_csv(short_documents(folder, documents))["text"].fill_null("").to_list()
    plain, literal = read_words(WORDS), None
    lists = {
        "138 literal words": replace(plain, literal=True),
        "138 plain keywords": plain,
        f"{_MANY:,} wildcards and phrases": _wildcards_and_phrases(texts[:20_000]),
    }
    for name, words in lists.items():
        started = time.perf_counter()
        if words.literal:
            vocabulary = build_vocabulary(texts, keep=set(words.terms.values()))[0]
        else:
            vocabulary = count_texts(texts, words, "ge-fl").vocabulary
        counted = time.perf_counter()
        vocabulary.count(texts)
        times = np.diff([started, counted, time.perf_counter()])
        literal = times if literal is None else literal
        cells = (
            f"{t:.1f} s ({ratio:.2f}×)" for t, ratio in zip(times, times / literal, strict=True)
        )
        yield dict(zip(["keywords", "to train", "to predict"], [name, *cells], strict=True))


def _wildcards_and_phrases(texts: list[str]) -> Words:
    """Half are the starts or middles of common words, and half are phrases from the texts."""
    vocabulary, counts = build_vocabulary(texts)
    common = (vocabulary.terms[column] for column in np.argsort(-document_frequencies(counts)))
    long = (term for term in common if len(term) > 5)
    wildcards = dict.fromkeys(f"*{t[1:-1]}*" if n % 2 else f"{t[:-1]}*" for n, t in enumerate(long))
    runs = (text.lower().split()[5 : 7 + n % 2] for n, text in enumerate(texts))
    phrases = dict.fromkeys(" ".join(run) for run in runs if run[1:] and "".join(run).isalpha())
    typed = [*list(wildcards)[: _MANY // 2], *list(phrases)[: _MANY // 2]]
    return Words(("a", "b"), tuple(Keyword(word, "ab"[n % 2]) for n, word in enumerate(typed)))
