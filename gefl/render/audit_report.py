"""What `gefl audit` prints."""

from collections.abc import Iterator
from shlex import quote

from gefl.evaluation.audit import MIN_FOR_A_CLASS, Audit, Threshold
from gefl.evaluation.comparison import ModelComparison, PairedAccuracy
from gefl.evaluation.findings import Findings
from gefl.evaluation.group_shares import MIN_FOR_A_GROUP, GroupAudit, GroupChange
from gefl.evaluation.intervals import Estimate
from gefl.evaluation.rare_class import RareClassAudit, RecallThreshold
from gefl.support.terminal import text_table, wrapped

_MOVES = 15


def audit_report(findings: Findings) -> str:
    """The whole report. What was specially asked for comes last, where a terminal shows it."""
    parts = list(_overall(findings.audit))
    if findings.groups:
        parts += _groups(findings.groups, findings.changes)
    if findings.rare_class:
        parts += _rare_class(findings.rare_class)
    if findings.comparison:
        parts += [moves_report(findings.comparison), _verdict(findings.comparison.accuracy)]
    return "\n\n".join(parts)


def moves_report(comparison: ModelComparison) -> str:
    """Which documents changed class between an old model and a new one."""
    documents, moved, moves, _ = comparison
    if not moved:
        return f"The two models give all {documents:,} documents the same label."
    rows = [[old, new, f"{n:,}", f"{n / documents:.1%}"] for old, new, n in moves[:_MOVES]]
    if rest := sum(move.documents for move in moves[_MOVES:]):
        others = f"({len(moves) - _MOVES:,} smaller moves)"
        rows.append([others, "", f"{rest:,}", f"{rest / documents:.1%}"])
    table = text_table(["old model", "new model", "documents", "of all"], rows)
    return f"{moved:,} of {documents:,} documents ({moved / documents:.1%}) changed label:\n{table}"


def headline(audit: Audit) -> str:
    """The overall figure with its interval, and what it rests on."""
    overall = f"Accuracy {with_interval(audit.accuracy)}"
    if audit.micro_f1:
        exact = f"all labels right on {with_interval(audit.accuracy)}"
        overall = f"Micro-F1 {with_interval(audit.micro_f1)}, and {exact}"
    return f"{overall}, from {audit.audited:,} of {audit.documents:,} documents"


def with_interval(figure: Estimate | None, decimals: int = 0) -> str:
    """A share as in '84% (75 to 91)', or a dash if there is none."""
    if figure is None:
        return "-"
    estimate, low, high = (f"{100 * value:.{decimals}f}" for value in figure)
    return f"{estimate}% ({low} to {high})"


def in_points(change: Estimate, decimals: int = 0) -> str:
    """A change in percentage points, as in '+34 (+15 to +50)'."""
    estimate, low, high = (f"{100 * value:+z.{decimals}f}" for value in change)
    return f"{estimate} ({low} to {high})"


def _overall(audit: Audit) -> Iterator[str]:
    micro_f1 = "\nMicro-F1 is 100% if no label is missed and none is wrongly given."
    yield wrapped(
        f"{headline(audit)}.{micro_f1 if audit.micro_f1 else ''}\n"
        "Brackets hold 95% intervals. The true share is corrected for the model's errors."
    )
    yield _class_table(audit)
    yield wrapped(_threshold_advice(audit))
    if rows := [
        [true, given, f"{n:,}", with_interval(share)] for true, given, n, share in audit.confusions
    ]:
        headings = ["true class", "taken for", "audited", "of all documents"]
        yield "The commonest confusions:\n" + text_table(headings, rows)


def _class_table(audit: Audit) -> str:
    rows = [
        [
            name,
            with_interval(share, decimals=1),
            f"{predicted_share:.1%}",
            with_interval(precision),
            with_interval(recall),
            f"{audited:,}",
        ]
        for name, (share, predicted_share, precision, recall, audited) in audit.classes.items()
    ]
    table = text_table(["class", "true share", "predicted", "precision", "recall", "audited"], rows)
    table += "\nPrecision is how often the label is right; recall, how much of the class it finds."
    if not all(figures.precision and figures.recall for figures in audit.classes.values()):
        table += (
            f"\nA dash stands where fewer than {MIN_FOR_A_CLASS} audited documents bear on it. A "
            "sheet drawn with --class gets more."
        )
    return table


def _threshold_advice(audit: Audit) -> str:
    wanted = f"{100 * audit.wanted_accuracy:g}%"
    if not audit.thresholds:
        return "Too few documents were audited to choose a confidence threshold."
    if not audit.threshold:
        best = max(audit.thresholds, key=lambda threshold: threshold.accuracy.low)
        return f"No confidence threshold reaches {wanted} accuracy. At best, {_kept(best)}."
    if audit.threshold == audit.safe_threshold:
        return f"For {wanted} accuracy, {_kept(audit.threshold)}."
    likely = f"For about {wanted} accuracy, {_kept(audit.threshold)}.\n"
    if audit.safe_threshold:
        return f"{likely}To be sure of {wanted}, {_kept(audit.safe_threshold)}."
    return f"{likely}This sample cannot make sure of {wanted} at any threshold; a larger one may."


def _kept(threshold: Threshold) -> str:
    accuracy = with_interval(threshold.accuracy)
    if not threshold.confidence:
        return f"keep every document: {accuracy} are right"
    return (
        f"`gefl predict --min-confidence {threshold.confidence:g}` keeps {threshold.share:.0%} of "
        f"the documents, of which {accuracy} are right"
    )


def _groups(groups: dict[str, GroupAudit], changes: list[GroupChange]) -> Iterator[str]:
    for name, group in groups.items():
        if not group.too_few_answers:
            rows = [
                [label, with_interval(share, 1), f"{group.predicted_shares.get(label, 0):.1%}"]
                for label, share in group.shares.items()
            ]
            title = wrapped(f"{name}: {group.audited:,} of {group.documents:,} documents audited")
            yield f"{title}\n{text_table(['class', 'true share', 'predicted'], rows)}"
    if few := [f"{name} ({own.audited})" for name, own in groups.items() if own.too_few_answers]:
        yield wrapped(
            f"Too few answers to give shares for: {', '.join(few)}.\n"
            f"A group needs {MIN_FOR_A_GROUP}. Fill in more rows, or draw a sheet evenly over the "
            "groups with --by and --out."
        )
    for first, second, shares, clear in changes:
        rows = [
            [name, in_points(own), "clear" if name in clear else "weak" * own.excludes_zero]
            for name, own in shares.items()
        ]
        table = text_table(["class", "change in points", "evidence"], rows)
        yield f"{wrapped(f'From {first} to {second}')}\n{table}"
    if changes:
        yield wrapped(
            "A change with clear evidence is beyond chance. With weak evidence its interval leaves "
            "out 0, but among this many comparisons that can happen by chance."
        )


def _rare_class(audit: RareClassAudit) -> Iterator[str]:
    yield wrapped(
        f"{audit.name}: {audit.audited:,} of the audited documents have this class.\n"
        f"Its share is {with_interval(audit.share, 1)}, its precision "
        f"{with_interval(audit.precision)} and its recall {with_interval(audit.recall)}."
    )
    wanted = f"{100 * audit.wanted_recall:g}%"
    if not audit.threshold:
        yield f"These answers show no threshold that finds {wanted} of it. More answers may."
        return
    likely = f"To find about {wanted} of it, {_flagged(audit.name, audit.threshold)}."
    safe = (
        f"These answers cannot make sure of {wanted}, since a few documents of the class may hide "
        "among the many unlikely ones. More answers narrow the interval."
    )
    if audit.safe_threshold:
        safe = f"To be sure of {wanted}, {_flagged(audit.name, audit.safe_threshold)}."
    yield wrapped(f"{likely}\n{safe}")


def _flagged(name: str, threshold: RecallThreshold) -> str:
    setting = quote(f"{name}={threshold.probability:f}".rstrip("0").rstrip("."))
    return (
        f"use `gefl predict --threshold {setting}`. That gives the class to {threshold.share:.1%} "
        f"of the documents, with precision {with_interval(threshold.precision)} and recall "
        f"{with_interval(threshold.recall)}"
    )


def _verdict(accuracy: PairedAccuracy | None) -> str:
    if not accuracy:
        return "Every audited document was trained on by one of the models. Draw a new sheet."
    old, new, change, corrected, broken = accuracy
    verdict = "These answers cannot tell which model is better; more answers may."
    if change.excludes_zero:
        verdict = f"The new model is {'better' if change.estimate > 0 else 'worse'}."
    elif change.low == change.high:
        verdict = "The two models are equally accurate."
    return wrapped(
        f"{verdict} Accuracy changes by {in_points(change, 1)} points.\n"
        f"In the sample, the new model corrects {corrected:,} of the old one's labels and spoils "
        f"{broken:,}. On its own, the old one scores {with_interval(old)} and the new one "
        f"{with_interval(new)}."
    )
