"""Generated short documents, in any number: stretches of newsgroup posts with made-up rare words.

The made-up words follow Zipf's law with no last rank, so the vocabulary grows as real text's does.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import yaml

from gefl.corpora.named import load_corpus
from gefl.experiments.config.files import BUNDLED

WORDS = BUNDLED / "words" / "ng20.yaml"
_LETTERS = str.maketrans("0123456789", "bcdfghjklm")


@cache
def short_documents(folder: Path, count: int) -> Path:
    """A CSV file of text and label, for the classes of WORDS."""
    return _write(folder / f"generated-{count}.csv", list(_documents(count)))


def many_classes(folder: Path, count: int, per_group: int = 10, per_class: int = 25) -> list[Path]:
    """Documents and words for 200 classes: each group splits ten ways, told by made-up words."""
    rng, rows = np.random.default_rng(1), []
    for text, group in _documents(count):
        label = f"{group}.{rng.integers(per_group)}"
        # Only the first half of a class's own words are given as keywords.
        own = [_own_word(label, n) for n in rng.integers(2 * per_class, size=2)]
        rows.append((" ".join([text, *own]), label))
    words = {c: [_own_word(c, n) for n in range(per_class)] for c in {label for _, label in rows}}
    (words_file := folder / "many.yaml").write_text(yaml.safe_dump(words))
    return [_write(folder / "many.csv", rows), words_file]


def _documents(count: int) -> Iterator[tuple[str, str]]:
    corpus = load_corpus("20news-bydate", part="subject-and-body")
    posts = [document.text.split() for document in corpus.documents]
    rng = np.random.default_rng(0)
    draws = rng.integers(len(posts), size=count), rng.random(count), rng.integers(15, 45, count)
    for post, place, length, rank in zip(*draws, rng.zipf(1.1, count), strict=True):
        start = int(place * max(0, len(posts[post]) - length))
        made_up = "q" + str(rank).translate(_LETTERS)
        yield (
            " ".join([*posts[post][start : start + length], made_up]),
            corpus.documents[post].label,
        )


def _own_word(label: str, number: int) -> str:
    return f"{''.join(filter(str.isalnum, label))}x{number}".translate(_LETTERS)


def _write(path: Path, rows: list[tuple[str, str]]) -> Path:
    pl.DataFrame(rows, ["text", "label"], orient="row").write_csv(path)
    return path
