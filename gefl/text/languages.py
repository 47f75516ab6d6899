"""The language of a text, as py3langid names it, and the mix of languages in a corpus."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any
from zlib import crc32

import numpy as np

from gefl.support.arrays import Array, Matrix
from gefl.text.constraint_weights import constraint_weights

ENGLISH = "english"
UNKNOWN = ""

_NAMES_AND_CODES = """
afrikaans af, albanian sq, amharic am, arabic ar, armenian hy, assamese as, azerbaijani az,
basque eu, belarusian be, bengali bn, bosnian bs, bulgarian bg, burmese my, catalan ca, chinese zh,
croatian hr, czech cs, danish da, dutch nl, english en, esperanto eo, estonian et, finnish fi,
french fr, galician gl, georgian ka, german de, greek el, gujarati gu, hausa ha, hebrew he,
hindi hi, hungarian hu, icelandic is, igbo ig, indonesian id, irish ga, italian it, japanese ja,
javanese jv, kannada kn, kazakh kk, khmer km, korean ko, kurdish ku, kyrgyz ky, lao lo, latvian lv,
lithuanian lt, macedonian mk, malagasy mg, malay ms, malayalam ml, maltese mt, marathi mr,
mongolian mn, nepali ne, norwegian no, odia or, oromo om, pashto ps, persian fa, polish pl,
portuguese pt, punjabi pa, romanian ro, russian ru, serbian sr, sesotho st, sinhala si, slovak sk,
slovenian sl, somali so, spanish es, swahili sw, swedish sv, tagalog tl, tajik tg, tamil ta,
telugu te, thai th, turkish tr, ukrainian uk, urdu ur, uyghur ug, uzbek uz, vietnamese vi, welsh cy,
xhosa xh, yoruba yo, zulu zu
"""
ISO_CODES: dict[str, str] = dict(re.findall(r"(\w+) (\w+)", _NAMES_AND_CODES))
"""The languages that are told apart. A dialect, such as Nigerian Pidgin, counts as its nearest."""
_NAMES = {code: name for name, code in ISO_CODES.items()}
_NO_LANGUAGE_CODE = "zxx"

_SURE = 0.6
"""From this probability up, a text counts as being in a language."""
_CHARACTERS = 300
_SURVEY_SIZE = 2_000
_NOTABLE_SHARE = 0.05
_USUAL_COVERAGE = 0.5


@dataclass(frozen=True)
class LanguageMix:
    """The languages of a corpus.

    Attributes:
        shares: Each language's share of the texts whose language is clear, commonest first.
    """

    shares: dict[str, float]

    @property
    def main(self) -> str:
        """The first language: the commonest, unless the user has named another."""
        return next(iter(self.shares))

    @property
    def notable(self) -> list[str]:
        """The main language, and any other of at least one text in twenty."""
        least = min(_NOTABLE_SHARE, self.shares[self.main])
        return [name for name, share in self.shares.items() if share >= least]

    def led_by(self, language: str) -> "LanguageMix":
        """The mix, if the user says that the documents are in `language`, or names none."""
        if language not in ISO_CODES:
            return self
        if language not in self.notable:
            return LanguageMix({language: 1.0})
        return LanguageMix({language: self.shares[language]} | self.shares)

    def __str__(self) -> str:
        """Such as 'French', or 'English (75%) and Italian (25%)'."""
        if len(self.notable) == 1:
            return self.main.title()
        *first, last = (f"{name.title()} ({self.shares[name]:.0%})" for name in self.notable)
        return f"{', '.join(first)} and {last}"


def detect_languages(texts: Iterable[str], least_probability: float = _SURE) -> list[str]:
    """The language of each text, or `UNKNOWN` where none has `least_probability`."""
    guesses = (_identifier().classify(_middle(text)) for text in texts)
    return [_NAMES.get(code, UNKNOWN) if p >= least_probability else UNKNOWN for code, p in guesses]


def survey_languages(texts: Iterable[str]) -> LanguageMix:
    """The languages of a sample of the texts.

    A corpus in which no text has a clear language, such as a list of codes, counts as English.
    """
    counts = Counter(filter(None, detect_languages(text_sample(texts, _SURVEY_SIZE))))
    shares = {name: count / counts.total() for name, count in counts.most_common()}
    return LanguageMix(shares or {ENGLISH: 1.0})


def covered_languages(languages: Sequence[str], is_covered: Array) -> list[str]:
    """The languages that keywords and labels teach, commonest first.

    A language is taught if its documents have a keyword or a label at least half as often as
    documents do on the whole. The odd borrowed word, such as 'privacy' in Italian, is not enough.
    If there are no keywords or labels, only the commonest language counts.

    Args:
        languages: The language of each document, which may be `UNKNOWN`.
        is_covered: (documents,) Whether each has a keyword or a label.
    """
    sizes, covered = Counter(filter(None, languages)), Counter(compress(languages, is_covered))
    names = [name for name, _ in sizes.most_common()]
    if not (coverage := sum(covered[name] for name in names) / max(sizes.total(), 1)):
        return names[:1]
    return [name for name in names if covered[name] >= _USUAL_COVERAGE * coverage * sizes[name]]


def text_sample(texts: Iterable[str], size: int) -> list[str]:
    """A passage from each of up to `size` texts, chosen whatever their order and their copies."""
    distinct = {_middle(text).encode(errors="replace") for text in texts}
    return [text.decode() for text in heapq.nsmallest(size, distinct, lambda t: (crc32(t), t))]


def _middle(text: str) -> str:
    """A long text's opening is often a header or a title, which says less of its language."""
    start = max(0, len(text) - _CHARACTERS) // 2
    return text[start : start + _CHARACTERS]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([*_NAMES, _NO_LANGUAGE_CODE])
    return identifier


_LEAST_SEEDS = 20
_STEPS = 4
_FAMILIAR_TERM = 0.25
"""A term is familiar if native documents use it at this part of their due rate, or more."""
_NATIVE_DOCUMENT = 0.3
"""A document is native if familiar terms make up this share of it."""
_LEAST_FOREIGN = 10
_LEAST_FOREIGN_SHARE = 0.01
_MOST_OVERLAP = 0.3
_BEYOND_LATIN = "\u0370"
_FUNCTION_LENGTH, _FUNCTION_WORDS, _FUNCTION_SHARE = 3, 30, 0.15


def foreign_documents(terms: Sequence[str], counts: Matrix, has_keyword: Array) -> Array:
    """(documents,) true for a group that shares hardly a word with the rest, and has no keyword.

    A language spreads from the documents with keywords, by way of its function words, to all
    that are written in it. Another topic still shares those words; another language does not.
    """
    presence = constraint_weights(counts, "presence")
    frequencies, lengths = presence.sum(axis=0), presence.sum(axis=1)
    nothing = np.zeros(len(lengths), bool)
    if not presence.nnz:
        return nothing
    native = has_keyword
    if native.sum() < _LEAST_SEEDS:
        native = native | (presence[:, [frequencies.argmax()]].sum(axis=1) > 0)
    for _ in range(_STEPS):
        is_familiar = native @ presence >= _FAMILIAR_TERM * native.mean() * frequencies
        native = presence @ is_familiar >= _NATIVE_DOCUMENT * lengths
    foreign = ~native
    if foreign.sum() < max(_LEAST_FOREIGN, _LEAST_FOREIGN_SHARE * len(foreign)):
        return nothing
    ours, theirs = (side @ presence / (side @ lengths + 1) for side in (native, foreign))
    is_apart = np.sqrt(ours * theirs).sum() < _MOST_OVERLAP
    return foreign if is_apart and _are_languages(terms, ours, theirs) else nothing


def _are_languages(terms: Sequence[str], *usages: Array) -> bool:
    """Product titles on two topics share no word either.

    Two languages differ in their script, or else each has short function words of its own.
    """
    is_latin = np.array([term[0] < _BEYOND_LATIN for term in terms])
    is_short = np.array([term.isalpha() and len(term) <= _FUNCTION_LENGTH for term in terms])
    latin = [usage @ is_latin for usage in usages]
    by_function = [np.sort(usage * is_short)[-_FUNCTION_WORDS:].sum() for usage in usages]
    return max(latin) - min(latin) > 0.5 or min(by_function) > _FUNCTION_SHARE
