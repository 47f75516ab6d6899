"""Keywords that no document has, and the spellings that were perhaps meant."""

from collections.abc import Sequence
from difflib import get_close_matches

from gefl.supervision.knowledge import keyword_terms
from gefl.supervision.words import Words
from gefl.text.vocabulary import Vocabulary

_MAX_LISTED = 30


def missing_words(words: Words, vocabulary: Vocabulary) -> list[str]:
    return [word for word, term in keyword_terms(words).items() if term not in vocabulary.columns]


def missing_words_warning(words: Words, vocabulary: Vocabulary) -> str | None:
    missing = missing_words(words, vocabulary)
    return (
        f"In no document, so unused: {describe_missing(missing, vocabulary)}." if missing else None
    )


def describe_missing(missing: Sequence[str], vocabulary: Vocabulary) -> str:
    """Such as "'invoce' (near: invoice), 'zebra'"."""
    described = [
        f"'{word}' (near: {', '.join(near)})"
        if (near := near_spellings(word, vocabulary))
        else f"'{word}'"
        for word in missing[:_MAX_LISTED]
    ]
    more = len(missing) - len(described)
    return ", ".join(described) + (f" and {more:,} more" if more else "")


def near_spellings(word: str, vocabulary: Vocabulary) -> list[str]:
    word = word.lower()
    # difflib is too slow for a whole vocabulary, and a slip seldom changes both ends of a word.
    start, end = word[:2], word[-3:]
    alike = [term for term in vocabulary.terms if term.startswith(start) or term.endswith(end)]
    return get_close_matches(word, alike, n=3, cutoff=0.8)
