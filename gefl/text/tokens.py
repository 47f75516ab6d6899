"""Text becomes terms: words, character n-grams where a script has no spaces, and phrases.

Documents and keywords pass through the same `_tokens`, so they always agree. polars does the
string work, a batch at a time and outside the GIL.
"""

import re
from collections.abc import Iterable, Sequence

import polars as pl

# Thai, Lao, Myanmar, Khmer, kana and Han: written without spaces between words.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\U00020000-\U0003ffff"
)
UNSPACED = f"[{_UNSPACED}]"
_WORD_CHARACTER = r"[\p{L}\p{M}\p{N}]"
_TOKEN = (
    rf"[{_WORD_CHARACTER}&&{UNSPACED}]+"
    r"|[a-z]#"  # c# and c++ are not c, but order#17 is an order
    rf"|[{_WORD_CHARACTER}--{UNSPACED}]+(?:\+\+)?"
    r"|\p{Emoji_Presentation}"
)
_INVISIBLE = "[\u00ad\u200c\u200d\u2060\ufe0f\ufeff]"  # soft hyphens and joiners split no word
LONGEST_NGRAM = 3

_is_unspaced = re.compile(UNSPACED).match
_is_surrogate = re.compile("[\ud800-\udfff]")


def normalise(keywords: Sequence[str]) -> list[str]:
    """The term that each keyword stands for: 'COVID-19' gives 'covid 19'; '?!' gives ''."""
    return _tokens(keywords).list.join(" ").to_list()


def phrases_among(terms: Iterable[str]) -> list[str]:
    """The terms that are found only by searching for them."""
    return [t for t in terms if " " in t or (len(t) > LONGEST_NGRAM and _is_unspaced(t))]


def occurrences(texts: Sequence[str], phrases: Sequence[str] = ()) -> pl.DataFrame:
    """One row (`document`, `term`) for each occurrence of a term."""
    tokens = _tokens(texts)
    words = _one_row_each(tokens)
    found = [words]
    if tokens.list.join("").str.contains(UNSPACED).any():
        is_run = words["term"].str.contains(f"^{UNSPACED}")
        found = [words.filter(~is_run), *_ngrams(words.filter(is_run))]
    if phrases:
        found.append(_phrase_matches(tokens, phrases))
    return pl.concat(found)


def _tokens(texts: Sequence[str]) -> pl.Series:
    try:
        series = pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:  # half an emoji, as truncated JSON leaves
        series = pl.Series([_is_surrogate.sub(" ", text) for text in texts], dtype=pl.String)
    # Normalising is as slow as tokenising, and ASCII needs none.
    others = (series.str.len_bytes() != series.str.len_chars()).arg_true()
    if len(others):
        normal = series.gather(others).str.normalize("NFKC").str.replace_all(_INVISIBLE, "")
        folded = normal.str.to_lowercase().str.replace_many(["ß", "i\u0307"], ["ss", "i"])
        series = series.scatter(others, folded)
    return series.str.to_lowercase().str.extract_all(_TOKEN)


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
        return "" if _is_unspaced(character) else " "

    patterns = [boundary(phrase[0]) + phrase + boundary(phrase[-1]) for phrase in phrases]
    lines = " " + tokens.list.join(" ") + " "
    matches = _one_row_each(lines.str.extract_many(patterns, overlapping=True))
    return matches.with_columns(pl.col("term").str.strip_chars(" "))
