"""What `gefl evaluate` and `gefl explain` print."""

from collections.abc import Mapping, Sequence

from gefl.evaluation.scores import Evaluation, MultiLabelEvaluation
from gefl.model.explanation import Evidence, Explanation
from gefl.support.terminal import printable, text_table

_MAX_HEADING_CHARACTERS = 60
_EXCERPT = 88


def evaluation_report(evaluation: Evaluation) -> str:
    figures = zip(evaluation.precision, evaluation.recall, evaluation.f1, strict=True)
    scores = [
        [name, *(f"{figure:.3f}" for figure in own), f"{support:,}"]
        for name, own, support in zip(evaluation.classes, figures, evaluation.support, strict=True)
    ]
    names, headings = list(evaluation.classes), evaluation.columns
    if sum(map(len, headings)) > _MAX_HEADING_CHARACTERS:  # too wide, so columns go by number
        headings[: len(names)] = [str(number) for number in range(1, len(names) + 1)]
        names = [f"{number} {name}" for number, name in enumerate(names, 1)]
    confusion = [
        [name, *map(str, counts[: len(headings)])]
        for name, counts in zip(names, evaluation.confusion, strict=True)
    ]
    overall = f"macro-F1 {evaluation.macro_f1:.3f}, on {evaluation.documents:,} documents."
    if isinstance(evaluation, MultiLabelEvaluation):
        exactly = f"{evaluation.accuracy:.1%} of them get all their classes and no other."
        overall = f"Micro-F1 {evaluation.micro_f1:.3f}, {overall} {exactly}"
    else:
        overall = f"Accuracy {evaluation.accuracy:.3f}, {overall}"
    return "\n\n".join(
        [
            overall,
            text_table(["class", "precision", "recall", "F1", "documents"], scores),
            text_table(["true \\ predicted", *headings], confusion),
        ]
    )


def learned_words_report(learned: Mapping[str, Sequence[Evidence]]) -> str:
    rows = [[name, ", ".join(map(_marked, words))] for name, words in learned.items()]
    return text_table(["class", "strongest words (* is a keyword)"], rows)


def explanation_report(document_id: str, text: str, explanation: Explanation) -> str:
    label, confidence, runner_up, bias, supporting, opposing = explanation
    verdict = f"{label} ({confidence:.2f}) rather than {runner_up}" if label else "no known word"
    excerpt = " ".join(text[: 10 * _EXCERPT].split())
    lines = [f"{document_id}: {verdict}", f"  text:    {excerpt[:_EXCERPT]}"]
    lines[-1] += "…" * (len(excerpt) > _EXCERPT)
    for heading, words in ("for:    ", supporting), ("against:", opposing):
        if words:
            lines.append(
                f"  {heading} " + ", ".join(f"{_marked(w)} {w.weight:+.2f}" for w in words)
            )
    if label:
        lines.append(f"  bias:    {bias:+.2f}")
    return printable("\n".join(lines)) + "\n"


def _marked(evidence: Evidence) -> str:
    return evidence.term + "*" * evidence.is_keyword
