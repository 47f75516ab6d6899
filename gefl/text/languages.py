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

from gefl.support.arrays import Array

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
_LEAST_RELATIVE_COVERAGE = 0.25
_ENOUGH_TO_LEARN_FROM = 10


@dataclass(frozen=True)
class LanguageMix:
    """The languages of a corpus.

    Attributes:
        shares: Each language's share of the texts whose language is clear, commonest first.
    """

    shares: dict[str, float]

    @property
    def main(self) -> str:
        """The first language: the commonest, unless the mix is `led_by` another."""
        return next(iter(self.shares))

    @property
    def notable(self) -> list[str]:
        """The main language, and any other of at least one text in twenty."""
        least = min(_NOTABLE_SHARE, self.shares[self.main])
        return [name for name, share in self.shares.items() if share >= least]

    def led_by(self, language: str) -> "LanguageMix":
        """The mix with `language` first. One that was not detected overrules the detector."""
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


def taught_languages(languages: Sequence[str], has_keyword: Array) -> list[str]:
    """The languages that the keywords can teach a model, commonest first.

    Such a language has more than a handful of documents, and they hold a keyword at least a
    quarter as often as those of the best-covered language. A borrowed word, such as 'privacy' in
    Italian, is too rare for that. With no keywords at all, every notable language counts.

    Args:
        languages: The language of each document, which may be `UNKNOWN`.
        has_keyword: (documents,) Whether each holds a keyword.
    """
    sizes, covered = Counter(filter(None, languages)), Counter(compress(languages, has_keyword))
    notable_size = _NOTABLE_SHARE * sizes.total()
    # The best coverage is taken two standard errors low, so that a few chance matches set no bar.
    lower_bounds = (
        (covered[name] - 2 * covered[name] ** 0.5) / size
        for name, size in sizes.items()
        if size >= notable_size
    )
    least_coverage = _LEAST_RELATIVE_COVERAGE * max([0, *lower_bounds])
    if not any(covered[name] for name in sizes):
        return [name for name, size in sizes.most_common() if size >= notable_size]
    return [
        name
        for name, size in sizes.most_common()
        if size >= min(notable_size, _ENOUGH_TO_LEARN_FROM)
        and covered[name] > least_coverage * size
    ]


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
