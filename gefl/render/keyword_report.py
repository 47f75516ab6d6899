"""What `gefl train` says about the keywords: what each matched, and which need a second look."""

from collections.abc import Iterator

from gefl.evaluation.diagnosis import boilerplate_words, doubtful_words, matched_forms
from gefl.model.training import Training
from gefl.supervision.missing_words import missing_words_warning
from gefl.support.terminal import excerpt, printable

_MAX_KEYWORDS = 200
_MAX_FORMS = 6
_MAX_DOUBTS = 10
_EXCERPT = 80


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


def boilerplate_warnings(training: Training) -> Iterator[str]:
    """One for each keyword that is in a passage which many documents repeat."""
    remedy = "Training ignores it there" if training.model.boilerplate else "Remove the keyword"
    for term, passage in boilerplate_words(training).items():
        yield (
            f"'{term}' comes from boilerplate, which documents repeat whatever their class: "
            f'"{excerpt(passage, _EXCERPT)}". {remedy}.'
        )


def keyword_warnings(training: Training) -> Iterator[str]:
    """Keywords that are everywhere, then those that are nowhere, then those that look wrong."""
    model, doubts = training.model, doubtful_words(training)
    sentences = [f"'{doubt.term}' {doubt.reason}." for doubt in doubts[:_MAX_DOUBTS]]
    if sentences:
        sentences[0] += " Read a few of them, and move or remove the keyword if you agree."
    if missing := missing_words_warning(model.words, model.vocabulary, model.boilerplate):
        sentences.insert(sum(doubt.is_everywhere for doubt in doubts), missing)
    yield from sentences
    if len(doubts) > _MAX_DOUBTS:
        yield f"{len(doubts) - _MAX_DOUBTS:,} more keywords are doubted too, though less."


def _counted(forms: dict[str, int]) -> str:
    listed = [f"{form} {documents:,}" for form, documents in list(forms.items())[:_MAX_FORMS]]
    more = len(forms) - len(listed)
    return ", ".join(listed) + (f" and {more:,} more" if more else "")
