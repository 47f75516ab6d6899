"""Classes and their keywords, as the user spelled them, whatever the format."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gefl.support.errors import GeflError

MAX_CLASSES = 1_000
MAX_STRENGTH = 1_000
ROUNDING = 0.02
"""How far from 1 the sum of hand-typed probabilities may be."""


class Keyword(NamedTuple):
    """One statement about a word or phrase and one class."""

    word: str
    label: str
    negative: bool = False
    """The word speaks against the class."""
    strength: float = 1.0
    probability: float | None = None
    """The share of the documents with this word that belong to the class, where stated."""


@dataclass(frozen=True)
class Words:
    classes: tuple[str, ...]
    keywords: tuple[Keyword, ...] = ()
    shares: dict[str, float] = field(default_factory=dict)
    """Known shares of the documents, for any of the classes."""
    origin: str = "the keywords"
    """What messages call them."""

    @property
    def wordless_classes(self) -> list[str]:
        with_words = {keyword.label for keyword in self.keywords if not keyword.negative}
        return [name for name in self.classes if name not in with_words]


def assemble(
    origin: str, classes: Iterable[str], keywords: Iterable[Keyword], shares: Mapping[str, float]
) -> Words:
    """What every format ends with: repeats merged and the numbers checked."""
    words = Words(
        tuple(dict.fromkeys(classes)), tuple(dict.fromkeys(keywords)), dict(shares), origin
    )
    if not 0 < len(words.classes) <= MAX_CLASSES:
        raise GeflError(
            f"{origin}: {len(words.classes):,} classes, where 1 to {MAX_CLASSES:,} are possible. "
            "Write a line such as 'billing: [invoice, refund]' for each."
        )
    _refuse_look_alikes(words)
    _check_sum(words.shares.values(), words, "the class shares")
    stated = defaultdict(list)
    for keyword in words.keywords:
        if keyword.probability is not None:
            stated[keyword.word].append(keyword.probability)
    for word, probabilities in stated.items():
        _check_sum(probabilities, words, f"the probabilities of '{word}'")
    return words


def split_list(text: str) -> list[str]:
    """Words typed as one list, with Western or Chinese commas. 1,000 is one word."""
    return [
        word.strip() for word in re.split(r"[，、]|,(?!\d{3}\b)|(?<!\d),", text) if word.strip()
    ]


def parse_fraction(text: str, place: str) -> float:
    number = _number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= number <= 1:
        raise GeflError(f"{place}: '{text}' is not between 0 and 1. Write it as 0.25 or 25%.")
    return number


def parse_strength(text: str, place: str) -> float:
    if not 0 < (number := _number(text)) <= MAX_STRENGTH:
        raise GeflError(
            f"{place}: '{text}' is not a strength. Give a number above 0 and up to "
            f"{MAX_STRENGTH}; an ordinary word has 1."
        )
    return number


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _refuse_look_alikes(words: Words) -> None:
    """A slip in one row of a table would otherwise split a class in two."""
    firsts: dict[str, str] = {}
    for name in words.classes:
        first = firsts.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if first != name:
            raise GeflError(
                f"{words.origin}: the classes '{first}' and '{name}' look like one. "
                "Spell them the same, or name them apart."
            )


def _check_sum(fractions: Iterable[float], words: Words, what: str) -> None:
    given = list(fractions)
    is_complete = len(given) == len(words.classes) > 1
    if sum(given) > 1 + ROUNDING or (is_complete and sum(given) < 1 - ROUNDING):
        raise GeflError(
            f"{words.origin}: {what} add up to {sum(given):.3g}. Make them add up to 1, "
            "or to less if some classes are left out."
        )
