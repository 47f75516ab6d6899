"""Text becomes terms: words, character n-grams where a script has no spaces, and phrases.

Stored models depend on every detail here. polars does the string work, a batch at a time and
outside the GIL.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

# Thai, Lao, Myanmar, Khmer, kana and Han: written without spaces between words.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\U00020000-\U0003ffff"
)
UNSPACED = f"[{_UNSPACED}]"
WORD_CHARACTER = r"[\p{L}\p{M}\p{N}]"
SPACED_CHARACTER = f"[{WORD_CHARACTER}--{UNSPACED}]"
_TOKEN = (
    rf"[{WORD_CHARACTER}&&{UNSPACED}]+"
    r"|[a-z]#"  # The words c# and c++ are not c, but order#17 is an order.
    rf"|{SPACED_CHARACTER}+(?:\+\+)?"
    r"|\p{Emoji_Presentation}"
)
# Soft hyphens and joiners do not split a word.
_INVISIBLE = "[\u00ad\u200c\u200d\u2060\ufe0f\ufeff]"
LONGEST_NGRAM = 3

is_unspaced = re.compile(UNSPACED).match
_is_surrogate = re.compile("[\ud800-\udfff]")


def normalise(keywords: Sequence[str]) -> list[str]:
    """The term that each literal keyword stands for: 'COVID-19' gives 'covid 19'; '?!' gives ''."""
    return _tokens(keywords)[0].list.join(" ").to_list()


def phrases_among(terms: Iterable[str]) -> list[str]:
    """The terms that are found only by searching for them."""
    return [t for t in terms if " " in t or (len(t) > LONGEST_NGRAM and is_unspaced(t))]


def overlaps(term: str, other: str) -> bool:
    """Whether two terms of a script without spaces are likely pieces of one word."""
    if not (is_unspaced(term) and is_unspaced(other)):
        return False
    return term in other or other in term or term[:2] == other[-2:] or term[-2:] == other[:2]


def occurrences(texts: Sequence[str], phrases: Sequence[str] = ()) -> pl.DataFrame:
    """One row (`document`, `term`, `is_word`) for each occurrence of a word, n-gram or phrase."""
    tokens, has_unspaced = _tokens(texts)
    words = _one_row_each(tokens)
    found = [words]
    if has_unspaced:
        is_run = words["term"].str.contains(f"^{UNSPACED}")
        found = [words.filter(~is_run), *_ngrams(words.filter(is_run))]
    if phrases:
        found.append(_phrase_matches(tokens, phrases))
    return pl.concat([part.with_columns(is_word=part is found[0]) for part in found])


def distinct_terms(terms: pl.Series) -> pl.Series:
    """`terms.unique()`, but quicker."""
    return terms.gather(terms.hash().arg_unique())


def normal_form(texts: Sequence[str]) -> pl.Series:
    """The texts in Unicode's NFKC form, without invisible characters."""
    series, others = _series(texts)
    return series.scatter(others, _normal(series.gather(others))) if len(others) else series


def lower_case(texts: pl.Series) -> pl.Series:
    """The texts in lower case, in which 'Straße' equals 'STRASSE'."""
    return texts.str.to_lowercase().str.replace_many(["ß", "i\u0307"], ["ss", "i"])


def _tokens(texts: Sequence[str]) -> tuple[pl.Series, bool]:
    """A list of tokens for each text, and whether any is in a script without spaces."""
    series, others = _series(texts)
    has_unspaced = False
    if len(others):
        folded = lower_case(_normal(series.gather(others)))
        series, has_unspaced = series.scatter(others, folded), folded.str.contains(UNSPACED).any()
    return series.str.to_lowercase().str.extract_all(_TOKEN), has_unspaced


def _series(texts: Sequence[str]) -> tuple[pl.Series, pl.Series]:
    """The texts, and the positions of those that are not ASCII. Only they need normalising."""
    try:
        series = pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:  # Truncated JSON can leave half an emoji.
        series = pl.Series([_is_surrogate.sub(" ", text) for text in texts], dtype=pl.String)
    is_ascii = np.fromiter(map(str.isascii, texts), bool, len(texts))
    return series, pl.Series(np.flatnonzero(~is_ascii))


def _normal(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKC").str.replace_all(_INVISIBLE, "")


def _one_row_each(lists: pl.Series) -> pl.DataFrame:
    return lists.to_frame("term").with_row_index("document").explode("term").drop_nulls()


def _ngrams(runs: pl.DataFrame) -> list[pl.DataFrame]:
    term, run = pl.col("term"), pl.col("run")
    characters = runs.with_row_index("run").with_columns(term.str.split("")).explode("term")
    return [
        characters.select(
            "document",
            term=pl.concat_str([term.shift(-offset) for offset in range(length)]),
            whole=run == run.shift(1 - length),
        )
        .filter("whole")
        .drop("whole")
        for length in range(1, LONGEST_NGRAM + 1)
    ]


def _phrase_matches(tokens: pl.Series, phrases: Sequence[str]) -> pl.DataFrame:
    def boundary(character: str) -> str:
        return "" if is_unspaced(character) else " "

    patterns = [boundary(phrase[0]) + phrase + boundary(phrase[-1]) for phrase in phrases]
    lines = " " + tokens.list.join(" ") + " "
    matches = _one_row_each(lines.str.extract_many(patterns, overlapping=True))
    return matches.with_columns(pl.col("term").str.strip_chars(" "))
