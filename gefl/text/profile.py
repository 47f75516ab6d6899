"""Whether new documents are like those that a model was trained on, going by their words.

Documents of one kind share their common words, whatever their class; documents of another kind
use few of them. Both sides read a small sample, and split it into words in a way of their own, so
a stored profile does not depend on how a model's features are made.
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from gefl.text import stop_words

_TRAINING_SAMPLE = 2_000
_BATCH_SAMPLE = 200
_CHARACTERS = 1_000
_MIN_TRAINING = 20
_MIN_NEW = 5
_COMMON_WORDS = 500
_UNLIKE = 0.5
"""Documents are unlike them if they have less than this much of the usual share of those words."""
_STANDARD_ERRORS = 4.5

_find_words = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{2,}").findall
_STOP_WORDS = frozenset(stop_words.ENGLISH)


@dataclass(frozen=True)
class Profile:
    """What the training documents look like. It holds plain values, for a model file."""

    common_words: tuple[str, ...]
    usual_share: float
    """The mean share of a document's words that are common."""
    spread: float
    """The standard deviation of that share between documents."""
    documents: int


def profile_of(texts: Iterable[str]) -> Profile | None:
    """The profile of a corpus, whatever its order and its copies. None if it is too small."""
    starts = {text[:_CHARACTERS].encode(errors="replace") for text in texts}
    sample = heapq.nsmallest(_TRAINING_SAMPLE, starts, key=lambda start: (crc32(start), start))
    documents = [words for start in sample if (words := _words(start.decode()))]
    if len(documents) < _MIN_TRAINING:
        return None
    frequencies = Counter(word for words in documents for word in words)
    least = max(frequencies.most_common(_COMMON_WORDS)[-1][1], 2)
    common_words = tuple(sorted(word for word, count in frequencies.items() if count >= least))
    # A document is judged as a new one would be: by words that are common without it.
    shares = [sum(frequencies[word] > least for word in words) / len(words) for words in documents]
    return Profile(common_words, float(np.mean(shares)), float(np.std(shares)), len(documents))


class Likeness:
    """Compares a stream of documents with a profile: `add` each batch, then read `remark`.

    Args:
        profile: That of the training documents. Without one there is never a remark.
    """

    def __init__(self, profile: Profile | None) -> None:
        self._profile = profile
        self._common = frozenset(profile.common_words if profile else ())
        self._documents = self._words = 0
        self._weight = self._weighted_share = 0.0

    def add(self, texts: Sequence[str]) -> None:
        step = max(len(texts) // _BATCH_SAMPLE, 1)
        # Copies are one piece of evidence, not many.
        for words in {_words(text) for text in texts[::step]} - {frozenset()}:
            self._documents += 1
            self._words += len(words)
            self._weight += step
            self._weighted_share += step * len(words & self._common) / len(words)

    @property
    def remark(self) -> str | None:
        """A warning, if the documents differ both widely and beyond chance."""
        if not self._profile or self._documents < _MIN_NEW:
            return None
        share, usual = self._weighted_share / self._weight, self._profile.usual_share
        between_documents = self._profile.spread**2 * (
            1 / self._documents + 1 / self._profile.documents
        )
        error = math.sqrt(between_documents + usual * (1 - usual) / self._words)
        if share >= min(_UNLIKE * usual, usual - _STANDARD_ERRORS * error):
            return None
        return (
            f"These documents are unlike those that the model was trained on: {share:.0%} of their "
            f"words are common in those, where {usual:.0%} is usual. Their labels may be wrong, "
            "however confident. Check them with `gefl audit`, or train on documents like these."
        )


def _words(text: str) -> frozenset[str]:
    return frozenset(_find_words(text[:_CHARACTERS].casefold())) - _STOP_WORDS
