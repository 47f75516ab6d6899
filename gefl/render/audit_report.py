"""What `gefl audit` prints."""

from collections.abc import Iterator

from gefl.evaluation.audit import MIN_FOR_A_CLASS, Audit, Threshold
from gefl.evaluation.intervals import Estimate
from gefl.support.terminal import text_table


def audit_report(audit: Audit) -> str:
    return "\n\n".join(_paragraphs(audit))


def headline(audit: Audit) -> str:
    overall = f"Accuracy {_with_interval(audit.accuracy)}"
    if audit.micro_f1:
        exact = f"all labels right on {_with_interval(audit.accuracy)}"
        overall = f"Micro-F1 {_with_interval(audit.micro_f1)}, and {exact}"
    return f"{overall}, from {audit.audited:,} of {audit.documents:,} documents"


def _paragraphs(audit: Audit) -> Iterator[str]:
    yield (
        f"{headline(audit)}.\n"
        "Brackets hold 95% intervals. The true share is corrected for the model's errors."
    )
    yield _class_table(audit)
    yield _threshold_advice(audit)
    if rows := [
        [true, given, f"{n:,}", _with_interval(share)] for true, given, n, share in audit.confusions
    ]:
        headings = ["true class", "taken for", "audited", "of all documents"]
        yield "The commonest confusions:\n" + text_table(headings, rows)


def _class_table(audit: Audit) -> str:
    rows = [
        [
            name,
            _with_interval(share, decimals=1),
            f"{predicted_share:.1%}",
            _with_interval(precision),
            _with_interval(recall),
            f"{audited:,}",
        ]
        for name, (share, predicted_share, precision, recall, audited) in audit.classes.items()
    ]
    table = text_table(["class", "true share", "predicted", "precision", "recall", "audited"], rows)
    if not all(figures.precision and figures.recall for figures in audit.classes.values()):
        table += f"\nA dash stands where fewer than {MIN_FOR_A_CLASS} audited documents bear on it."
    return table


def _threshold_advice(audit: Audit) -> str:
    wanted = f"{100 * audit.wanted_accuracy:g}%"
    if not audit.thresholds:
        return "Too few documents were audited to choose a confidence threshold."
    if not audit.threshold:
        best = max(audit.thresholds, key=lambda threshold: threshold.accuracy.low)
        return f"No confidence threshold reaches {wanted} accuracy. At best, {_described(best)}."
    if audit.threshold == audit.safe_threshold:
        return f"For {wanted} accuracy, {_described(audit.threshold)}."
    likely = f"For about {wanted} accuracy, {_described(audit.threshold)}.\n"
    if audit.safe_threshold:
        return f"{likely}To be sure of {wanted}, {_described(audit.safe_threshold)}."
    return f"{likely}This sample cannot make sure of {wanted} at any threshold; a larger one may."


def _described(threshold: Threshold) -> str:
    accuracy = _with_interval(threshold.accuracy)
    if not threshold.confidence:
        return f"keep every document: {accuracy} are right"
    return (
        f"--min-confidence {threshold.confidence:g} keeps {threshold.share:.0%} of the documents, "
        f"of which {accuracy} are right"
    )


def _with_interval(figure: Estimate | None, decimals: int = 0) -> str:
    """Such as '84% (75 to 91)'."""
    if figure is None:
        return "-"
    estimate, low, high = (f"{100 * value:.{decimals}f}" for value in figure)
    return f"{estimate}% ({low} to {high})"
