"""What `gefl train` says about the keywords: what each matched, and which need a second look."""

from collections.abc import Iterator

from gefl.evaluation.diagnosis import doubtful_words, matched_forms
from gefl.model.training import Training
from gefl.supervision.missing_words import missing_words_warning
from gefl.support.terminal import printable

_MAX_KEYWORDS = 200
_MAX_FORMS = 6
_MAX_DOUBTS = 10


def keyword_matches(training: Training) -> str:
    """A line such as 'refund: refund 120, refunds 31' for each keyword that occurs, by class."""
    words, forms = training.model.words, matched_forms(training)
    # Of a long list, the keywords that match more than was typed are the ones to check.
    listed = sorted(forms, key=lambda term: -sum(n for f, n in forms[term].items() if f != term))
    shown = set(listed[:_MAX_KEYWORDS])
    lines: dict[str, dict[str, None]] = {name: {} for name in words.classes}
    for keyword, term in words.terms.items():
        if term in shown:
            name = term if keyword.exact else keyword.word
            against = " (against)" * keyword.negative
            lines[keyword.label][f"  {name}{against}: {_counted(forms[term])}"] = None
    blocks = [line for name, its in lines.items() if its for line in (name, *its)]
    if len(listed) > len(shown):
        blocks.append(f"{len(listed) - len(shown):,} more keywords are not listed.")
    heading = "What the keywords matched, in how many documents:"
    return printable("\n".join([heading, *blocks])) if blocks else ""


def keyword_warnings(training: Training) -> Iterator[str]:
    """The most serious first."""
    if missing := missing_words_warning(training.model.words, training.model.vocabulary):
        yield missing
    doubts = doubtful_words(training)
    yield from (f"'{term}' {reason}." for term, reason in doubts[:_MAX_DOUBTS])
    if len(doubts) > _MAX_DOUBTS:
        yield f"{len(doubts) - _MAX_DOUBTS:,} more words are less doubtful than these."


def _counted(forms: dict[str, int]) -> str:
    listed = [f"{form} {documents:,}" for form, documents in list(forms.items())[:_MAX_FORMS]]
    more = len(forms) - len(listed)
    return ", ".join(listed) + (f" and {more:,} more" if more else "")
