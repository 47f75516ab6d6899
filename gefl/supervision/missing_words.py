"""Keywords that no document has, and the spellings that were perhaps meant."""

from collections.abc import Sequence
from difflib import get_close_matches

from gefl.keywords.patterns import Pattern, Patterns
from gefl.supervision.words import Words
from gefl.text.vocabulary import Vocabulary

_MAX_LISTED = 30


def missing_words(words: Words, vocabulary: Vocabulary) -> list[str]:
    """The keywords, as typed, that match nothing."""
    absent = (k.word for k, term in words.terms.items() if term not in vocabulary.columns)
    return list(dict.fromkeys(absent))


def unmatched_classes(words: Words, vocabulary: Vocabulary) -> list[str]:
    """The classes that have keywords, of which none matches anything."""
    found = {k.label for k, t in words.terms.items() if t in vocabulary.columns and not k.negative}
    return [name for name in words.classes if name not in {*found, *words.wordless_classes}]


def missing_words_warning(
    words: Words, vocabulary: Vocabulary, ignored: Sequence[str] = ()
) -> str | None:
    """One warning for all the keywords that match nothing, and the classes left without any.

    `ignored` are the passages that were left out of the documents.
    """
    if not (missing := missing_words(words, vocabulary)):
        return None
    where = "document outside its boilerplate" if ignored else "document"
    warning = f"In no {where}, so unused: {describe_missing(missing, vocabulary)}."
    if classes := unmatched_classes(words, vocabulary):
        warning += f" That leaves no keyword for {', '.join(classes)}."
    return warning


def describe_missing(missing: Sequence[str], vocabulary: Vocabulary) -> str:
    """Such as "'invoce' (near: invoice), 'card' (except where 'credit card' matches)"."""
    listed = missing[:_MAX_LISTED]
    found = [name for name in vocabulary.patterns.names if name in vocabulary.columns]
    patterns = Patterns(map(Pattern, listed), vocabulary.patterns.language)
    # A keyword is also missing if others take all its matches.
    taken_by = {
        name: other
        for other, spans in zip(found, patterns.spans(found), strict=True)
        for *_, name in spans
    }

    def describe(word: str) -> str:
        if other := taken_by.get(patterns.name_of[Pattern(word)]):
            return f"'{word}' (except where '{other}' matches)"
        near = near_spellings(word, vocabulary)
        return f"'{word}' (near: {', '.join(near)})" if near else f"'{word}'"

    more = len(missing) - len(listed)
    return ", ".join(map(describe, listed)) + (f" and {more:,} more" if more else "")


def near_spellings(word: str, vocabulary: Vocabulary) -> list[str]:
    """Up to three terms of the vocabulary that `word` may be a misspelling of."""
    word = word.lower()
    # difflib is too slow for a whole vocabulary, and a slip seldom changes both ends of a word.
    start, end = word[:2], word[-3:]
    alike = [term for term in vocabulary.terms if term.startswith(start) or term.endswith(end)]
    return get_close_matches(word, alike, n=3, cutoff=0.8)
