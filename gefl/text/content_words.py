"""Which terms are words that are worth showing to a person."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from gefl.support.arrays import Array
from gefl.text import stop_words
from gefl.text.languages import text_sample
from gefl.text.tokens import is_unspaced, normal_form, occurrences

_TEXTS_TO_SEGMENT = 10_000
_USUALLY = 0.5


def content_words(terms: Sequence[str], texts: Sequence[str], languages: Sequence[str]) -> Array:
    """(terms,) false for stop words, numbers, single letters and pieces of words.

    Args:
        terms: Terms of a vocabulary.
        texts: The documents. In a script without spaces, such as Chinese, a term is an n-gram,
            and counts as a word if ICU's word breaker usually finds it to be one in them.
        languages: Whose stop words are left out, besides the English ones.
    """
    unwanted = stop_words.of(*languages)
    is_content = [
        term not in unwanted and not term.isdigit() and (len(term) > 1 or not term.isalpha())
        for term in terms
    ]
    if any(map(is_unspaced, terms)):
        words = _unspaced_words(texts)
        is_whole = [term in words or not is_unspaced(term) for term in terms]
        return np.logical_and(is_content, is_whole)
    return np.array(is_content, bool)


def _unspaced_words(texts: Sequence[str]) -> set[str]:
    from icu4py.breakers import WordBreaker

    sample = normal_form(text_sample(texts, _TEXTS_TO_SEGMENT)).to_list()
    as_word = Counter(word for text in sample for word in WordBreaker(text, "und"))
    anywhere = dict(occurrences(sample)["term"].value_counts().iter_rows())
    return {word for word, count in as_word.items() if count >= _USUALLY * anywhere.get(word, 0)}
