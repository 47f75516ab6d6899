"""Which words of a document one word of a keyword stands for: accents, inflections, wildcards."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
import polars as pl
import Stemmer

from gefl.support.arrays import Array
from gefl.text import stop_words
from gefl.text.languages import ENGLISH, ISO_CODES
from gefl.text.tokens import lower_case

AUTO_LANGUAGE, NO_LANGUAGE = "auto", "none"
STEMMED_LANGUAGES = [name for name in Stemmer.algorithms() if "porter" not in name]
LANGUAGES = sorted({*STEMMED_LANGUAGES, *ISO_CODES, AUTO_LANGUAGE})

_MAY_HAVE_MARKS = "[\u00c0-\u06ff\u1e00-\u1fff]"
# Marks that people leave out: accents, and Hebrew and Arabic vowels. Indic vowels are letters.
_OPTIONAL_MARKS = "[[\u0300-\u036f\u0591-\u05c7\u0610-\u06ed]&&\\p{Mn}]|\u0640"
_PLAIN_LETTERS = {
    **dict(zip("ıøłđðħςىیکةٱ", "iolddhσييكها", strict=True)),
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
}
_ACCENT = re.compile("[\u0300-\u036f]")
_ENGLISH_ENDINGS = re.compile(r"(?<=.)(?:ing|ed|[eisy]){1,6}$")
# The stemmer misses plurals such as menus and buses.
_MISSED_PLURAL = re.compile(r"(..+u) \1s|(..+[sz]) \2z?es")
_ENDING_LETTERS = "deginsy"
_STOP_WORDS = frozenset(stop_words.ENGLISH)
_REMEMBERED = 500_000
_START, _END = "\x02", "\x03"
_FILLERS = pl.Schema(dict.fromkeys(["word", "slot", "distance"], pl.Int32))

# How far a word is from the keyword that matches it. Of two keywords, the nearer one gets it.
_AS_WRITTEN, _IN_ANY_CASE, _WITHOUT_ACCENTS, _INFLECTED, _BY_WILDCARD = range(0, 5000, 1000)


class Slot(NamedTuple):
    """One word or symbol of a keyword, in lower case unless it is `exact`."""

    text: str
    exact: bool = False
    is_word: bool = True

    @property
    def is_wild(self) -> bool:
        return self.is_word and not self.exact and "*" in self.text


class _Spelling(NamedTuple):
    written: str
    lower: str
    plain: str
    stems: tuple[str, str]
    """With and without accents, since a stemmer may know an ending in only one of the two."""


class SlotMatcher:
    """Finds the words that fill each of `slots`, with the inflections of `language`."""

    def __init__(self, slots: Sequence[Slot], language: str) -> None:
        language = _stemmed_as(language)
        self._slots, self._language = slots, language
        self._stemmer = None if language == NO_LANGUAGE else Stemmer.Stemmer(language, 0)
        written = pl.Series([slot.text for slot in slots], dtype=pl.String)
        lower = lower_case(written)
        self._spellings = self._spell(*map(list, (written, lower, without_accents(lower))))
        self._known: dict[str, list[tuple[int, int | None]]] = {}
        self._slots_by_clue = defaultdict(list)
        for number, (slot, spelling) in enumerate(zip(slots, self._spellings, strict=True)):
            for clue in set(self._clues(slot, spelling)):
                self._slots_by_clue[clue].append(number)

    def fillers(self, words: pl.Series) -> pl.DataFrame:
        """A row (`word`, `slot`, `distance`) for each match, by position in `words` and `slots`."""
        if not self._slots or not len(words):
            return pl.DataFrame(schema=_FILLERS)
        lower = lower_case(words)
        plain = without_accents(lower)
        trunk = pl.col("plain").str.strip_chars_end(_ENDING_LETTERS)
        searched = pl.concat_str(pl.lit(_START), "plain", pl.lit(_END), trunk, pl.lit(_START))
        hopeful = (
            pl.DataFrame({"written": words, "lower": lower, "plain": plain})
            .with_row_index("position")
            .with_columns(
                clues=searched.str.extract_many(list(self._slots_by_clue), overlapping=True)
            )
            .filter(pl.col("clues").list.len() > 0)
        )
        if len(known := self._known) > _REMEMBERED:
            known = self._known = {}
        written = hopeful["written"].to_list()
        if new := [number for number, word in enumerate(written) if word not in known]:
            _, *forms, found = hopeful[new].to_dict(as_series=False).values()
            for word, clues in zip(self._spell(*forms), found, strict=True):
                slots = {slot for clue in clues for slot in self._slots_by_clue[clue]}
                distances = ((slot, self._distance(slot, word)) for slot in slots)
                known[word.written] = [pair for pair in distances if pair[1] is not None]
        matches = [known[word] for word in written]
        pairs = np.array([*chain.from_iterable(matches)], np.int32).reshape(-1, 2)
        positions = np.repeat(hopeful["position"].to_numpy(), list(map(len, matches)))
        return pl.DataFrame([positions, *pairs.T], _FILLERS, orient="col")

    def _spell(self, written: list[str], lower: list[str], plain: list[str]) -> list[_Spelling]:
        stem = self._stemmer.stemWords if self._stemmer else list
        stems = accented = stem(plain)
        if lower != plain:
            accented = without_accents(pl.Series(stem(lower))).to_list()
        return list(map(_Spelling, written, lower, plain, zip(stems, accented, strict=True)))

    def _clues(self, slot: Slot, keyword: _Spelling) -> Iterator[str]:
        """Strings of which every match holds one, so that few words need a closer look.

        `fillers` searches for them in a word between two markers, followed by the same word
        without the letters of English endings.
        """
        whole = _START + keyword.plain + _END
        if slot.is_wild:
            yield max(whole.split("*"), key=len)
        elif slot.exact or not slot.is_word or not self._stemmer:
            yield whole
        elif self._language == ENGLISH:
            root = _english_root(keyword.plain)
            for trunk in root, root + root[-1:]:
                yield _END + trunk.rstrip(_ENDING_LETTERS) + _START
        else:
            yield keyword.plain or whole
            yield from (stem[: max(2, len(stem) - 2)] for stem in keyword.stems if stem)

    def _distance(self, number: int, word: _Spelling) -> int | None:
        slot, keyword = self._slots[number], self._spellings[number]
        if slot.exact:
            return _AS_WRITTEN if word.written == keyword.written else None
        if word.lower == keyword.lower:
            return _IN_ANY_CASE
        if not slot.is_word or _accents_clash(word.lower, keyword.lower):
            return None
        if slot.is_wild:
            matches = word.plain[:1].isalnum() and fnmatchcase(word.plain, keyword.plain)
            return _BY_WILDCARD - len(keyword.plain.replace("*", "")) if matches else None
        if word.plain == keyword.plain:
            return _WITHOUT_ACCENTS
        if not self._is_inflection(word, keyword):
            return None
        shared = len(commonprefix([word.plain, keyword.plain]))  # noqa: RUF071
        return _INFLECTED + len(word.plain) + len(keyword.plain) - 2 * shared

    def _is_inflection(self, word: _Spelling, keyword: _Spelling) -> bool:
        shares_a_stem = not {word.plain, *word.stems}.isdisjoint([keyword.plain, *keyword.stems])
        if self._language != ENGLISH:
            return shares_a_stem
        # The stemmer alone would take 'animation' for 'animal', and 'can' for 'canned'.
        if _english_root(word.plain) != _english_root(keyword.plain) or word.plain in _STOP_WORDS:
            return False
        shorter, longer = sorted([word.plain, keyword.plain], key=len)
        return shares_a_stem or _MISSED_PLURAL.fullmatch(f"{shorter} {longer}") is not None


def word_families(words: Sequence[str], language: str) -> Array:
    """(words,) the position of the first of the lower-case `words` that is a form of each."""
    plain = without_accents(pl.Series(words, dtype=pl.String)).to_list()
    keys: Sequence[object] = plain
    if (language := _stemmed_as(language)) != NO_LANGUAGE:
        keys = Stemmer.Stemmer(language, 0).stemWords(list(words))
    if language == ENGLISH:
        keys = list(zip(keys, map(_english_root, plain), strict=True))
    firsts: dict[object, int] = {}
    return np.array([firsts.setdefault(key, position) for position, key in enumerate(keys)], int)


def _stemmed_as(language: str) -> str:
    """A language with no stemmer gets the English one, for the English words in its texts."""
    return language if language in (*STEMMED_LANGUAGES, NO_LANGUAGE) else ENGLISH


def without_accents(words: pl.Series) -> pl.Series:
    """Lower-case words as they are typed in haste, or on a foreign keyboard."""
    if not len(marked := words.str.contains(_MAY_HAVE_MARKS).arg_true()):
        return words
    apart = words.gather(marked).str.normalize("NFD")
    # The breve of й makes another letter, which nobody types without it.
    bare = apart.str.replace_all("и\u0306", "й", literal=True).str.replace_all(_OPTIONAL_MARKS, "")
    return words.clone().scatter(marked, bare.str.normalize("NFC").str.replace_many(_PLAIN_LETTERS))


def _english_root(word: str) -> str:
    """What all regular inflections of a word begin with: 'stop' for 'stopped', 'tr' for 'try'."""
    root = _ENGLISH_ENDINGS.sub("", word)
    return root[:-1] if root[-2:-1] == root[-1:] else root


def _accents_clash(one: str, other: str) -> bool:
    """Accents may be left out, but other accents make another word: 'bán' is not 'bạn'."""
    if one.isascii() or other.isascii():
        return False
    letters = (unicodedata.normalize("NFD", word) for word in (one, other))
    first, second = ({*_ACCENT.findall(word)} for word in letters)
    return not (first <= second or second <= first) and len(one) == len(other)
