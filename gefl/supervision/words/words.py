"""Classes and their keywords, as the user spelled them, whatever the format."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap
from typing import Any, NamedTuple

from gefl.keywords.patterns import Pattern, Patterns
from gefl.keywords.spelling import AUTO_LANGUAGE, LANGUAGES, NO_LANGUAGE
from gefl.support.errors import GeflError, did_you_mean
from gefl.text.tokens import normalise

MAX_CLASSES = 1_000
MAX_STRENGTH = 1_000
ROUNDING = 0.02
"""How far from 1 the sum of hand-typed probabilities may be."""
_FLAGS = dict.fromkeys(["true", "yes", "y", "x", "1"], True) | dict.fromkeys(
    ["false", "no", "n", "0", ""], False
)


class Keyword(NamedTuple):
    """One statement about a word or phrase and one class."""

    word: str
    label: str
    negative: bool = False
    """The word speaks against the class."""
    strength: float = 1.0
    probability: float | None = None
    """The share of the documents with this word that belong to the class, where stated."""
    exact: bool = False
    """Match it only as written: in this case, with no inflections, and `*` as a star."""
    bounds: tuple[float, float] | None = None
    """The least and the most that `probability` may be, where a range is stated in its place."""


@dataclass(frozen=True)
class Words:
    """The classes, and all that the user says about them."""

    classes: tuple[str, ...]
    keywords: tuple[Keyword, ...] = ()
    shares: dict[str, float] = field(default_factory=dict)
    """Known shares of the documents, for any of the classes."""
    origin: str = "the keywords"
    """What messages call them."""
    descriptions: dict[str, str] = field(default_factory=dict)
    """What a class is about, in a sentence, for any of the classes."""
    language: str = AUTO_LANGUAGE
    """Whose inflections a keyword covers. Training puts the documents' language for 'auto'."""
    literal: bool = False
    """Each keyword is one term and no pattern, as in the paper."""

    @cached_property
    def patterns(self) -> Patterns:
        """The keywords, ready to search for. There are none if they are `literal`."""
        typed = () if self.literal else {(k.word, k.exact) for k in self.keywords}
        return Patterns(starmap(Pattern, typed), self.language)

    @cached_property
    def terms(self) -> dict[Keyword, str]:
        """The name of each keyword's column in a vocabulary."""
        if self.literal:
            spellings = [keyword.word for keyword in self.keywords]
            return dict(zip(self.keywords, normalise(spellings), strict=True))
        names: Mapping[Any, str] = self.patterns.name_of
        return {keyword: names[keyword.word, keyword.exact] for keyword in self.keywords}

    def for_language(self, detected: str) -> "Words":
        """These words with the language that was detected, unless they name their own."""
        return replace(self, language=detected) if self.language == AUTO_LANGUAGE else self

    @property
    def wordless_classes(self) -> list[str]:
        with_words = {keyword.label for keyword in self.keywords if not keyword.negative}
        return [name for name in self.classes if name not in with_words]


def assemble(
    origin: str,
    classes: Iterable[str],
    keywords: Iterable[Keyword],
    shares: Mapping[str, float],
    descriptions: Mapping[str, str] | None = None,
    language: str = AUTO_LANGUAGE,
) -> Words:
    """What every format ends with: repeats merged and the numbers checked."""
    words = Words(
        tuple(dict.fromkeys(classes)),
        tuple(dict.fromkeys(keywords)),
        dict(shares),
        origin,
        dict(descriptions or {}),
        language,
    )
    if not 0 < len(words.classes) <= MAX_CLASSES:
        raise GeflError(
            f"{origin}: {len(words.classes):,} classes, where 1 to {MAX_CLASSES:,} are possible. "
            "Write a line such as 'billing: [invoice, refund]' for each."
        )
    _refuse_look_alikes(words)
    _check_sum([(share, share) for share in words.shares.values()], words, "the class shares")
    stated = defaultdict(list)
    for keyword in words.keywords:
        if keyword.probability is not None:
            stated[keyword.word, keyword.exact].append((keyword.probability, keyword.probability))
        elif keyword.bounds:
            stated[keyword.word, keyword.exact].append(keyword.bounds)
    for (word, _), ranges in stated.items():
        _check_sum(ranges, words, f"the probabilities of '{word}'")
    return words


def split_list(text: str) -> list[str]:
    """Words typed as one list, with any script's commas or a line each. 1,000 is one word."""
    return [
        word.strip() for word in re.split(r"[，、،\n]|,(?!\d{3}\b)|(?<!\d),", text) if word.strip()
    ]


def parse_fraction(text: str, place: str) -> float:
    """A number from 0 to 1, such as 0.25, 0,25 or 25%. An error names the `place`."""
    number = _number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= number <= 1:
        raise GeflError(f"{place}: '{text}' is not between 0 and 1. Write it as 0.25 or 25%.")
    return number


def with_probability(keyword: Keyword, numbers: Sequence[str], place: str) -> Keyword:
    """The keyword with one number for its probability, or with two for a range."""
    low, *rest = (parse_fraction(number, place) for number in numbers or [""])
    if len(rest) > 1 or (rest and rest[0] < low):
        raise GeflError(
            f"{place}: '{','.join(numbers)}' is not a range. Give the least probability and then "
            "the most, such as 0.6 and 0.9."
        )
    if rest and rest[0] > low:
        return keyword._replace(bounds=(low, rest[0]))
    return keyword._replace(probability=low)


def parse_strength(text: str, place: str) -> float:
    """A keyword's strength. An error names the `place`."""
    if not 0 < (number := _number(text)) <= MAX_STRENGTH:
        raise GeflError(
            f"{place}: '{text}' is not a strength. Give a number above 0 and up to "
            f"{MAX_STRENGTH}; an ordinary word has 1."
        )
    return number


def parse_flag(text: str, place: str) -> bool:
    """True or false, however a spreadsheet's user writes it. An error names the `place`."""
    if (flag := _FLAGS.get(text.casefold())) is None:
        raise GeflError(f"{place}: '{text}' is neither true nor false. Write one of the two.")
    return flag


def parse_language(text: str, place: str) -> str:
    """The English name of a language, in lower case. An error names the `place`."""
    if (language := text.casefold()) not in (*LANGUAGES, NO_LANGUAGE):
        raise GeflError(
            f"{place}: gefl does not know the language '{text}'. "
            f"{did_you_mean(language, LANGUAGES)} For another language write '{NO_LANGUAGE}', and "
            f"use wildcards. If 'language' is a class, write 'language: [{text}]'."
        )
    return language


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


def _check_sum(ranges: Sequence[tuple[float, float]], words: Words, what: str) -> None:
    least, most = sum(low for low, _ in ranges), sum(high for _, high in ranges)
    is_complete = len(ranges) == len(words.classes) > 1
    if least > 1 + ROUNDING or (is_complete and most < 1 - ROUNDING):
        raise GeflError(
            f"{words.origin}: {what} add up to {least if least > 1 else most:.3g}. "
            "Make them add up to 1, or to less if some classes are left out."
        )
