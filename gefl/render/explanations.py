"""What `gefl explain` prints."""

from collections.abc import Iterator, Mapping, Sequence

from gefl.model.explanation import Evidence, Explanation
from gefl.support.terminal import WIDTH, excerpt, printable, text_table, wrapped

_INDENT = " " * len("  against: ")
_EXCERPT = WIDTH - len(_INDENT) - 1
_NO_BREAK = "\N{NO-BREAK SPACE}"


def learned_words_report(learned: Mapping[str, Sequence[Evidence]]) -> str:
    """A table of each class's strongest words."""
    rows = [[name, ", ".join(map(_marked, words))] for name, words in learned.items()]
    return text_table(["class", "strongest words (* is a keyword)"], rows)


def explanation_report(document_id: str, text: str, explanation: Explanation) -> str:
    """A document's label and the start of its text, then what spoke for and against the label."""
    lines = [
        wrapped(f"{document_id}: {_verdict(explanation)}"),
        f"  text:    {excerpt(text[: 10 * _EXCERPT], _EXCERPT)}",
        *_reasons(explanation),
    ]
    for other in explanation.further:
        lines += [f"  and {_verdict(other)}", *_reasons(other)]
    if explanation.given is not None:
        lines.append(f"  You labelled it {explanation.given or 'none'}, so that is what it gets.")
    return printable("\n".join(lines)) + "\n"


def _verdict(why: Explanation) -> str:
    if not why.confidence:
        return "no known word"
    rival = f" rather than {why.runner_up}" if why.runner_up else ""
    return f"{why.label or 'no class'} ({why.confidence:.2f}){rival}"


def _reasons(why: Explanation) -> Iterator[str]:
    for heading, words in ("for:    ", why.supporting), ("against:", why.opposing):
        if words:
            # A no-break space keeps each word on the same line as its weight.
            listed = ", ".join(f"{_marked(w)}{_NO_BREAK}{w.weight:+.2f}" for w in words)
            indented = wrapped(listed, _INDENT).replace(_NO_BREAK, " ")
            yield f"  {heading} {indented.lstrip()}"
    if why.meaning:
        yield f"  meaning: {why.meaning:+.2f}, from the encoder's reading of the whole text"
    if why.confidence:
        yield f"  bias:    {why.bias:+.2f}"


def _marked(evidence: Evidence) -> str:
    return evidence.term + "*" * evidence.is_keyword
