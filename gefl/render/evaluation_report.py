"""What `gefl evaluate` prints."""

import numpy as np

from gefl.evaluation.scores import Evaluation, MultiLabelEvaluation
from gefl.support.terminal import WIDTH, text_table, wrapped

_CONFUSIONS = 15
_NAME_WIDTH = 20


def evaluation_report(evaluation: Evaluation) -> str:
    """The overall scores, each class's, and which classes were confused."""
    figures = zip(evaluation.precision, evaluation.recall, evaluation.f1, strict=True)
    scores = [
        [name, *(f"{figure:.3f}" for figure in own), f"{support:,}"]
        for name, own, support in zip(evaluation.classes, figures, evaluation.support, strict=True)
    ]
    overall = f"macro-F1 {evaluation.macro_f1:.3f}, on {evaluation.documents:,} documents."
    meaning = "F1 combines precision and recall, and 1 is perfect. Macro-F1 is the classes' mean"
    if isinstance(evaluation, MultiLabelEvaluation):
        exactly = f"{evaluation.accuracy:.1%} of them get all their classes and no other."
        overall = f"Micro-F1 {evaluation.micro_f1:.3f}, {overall} {exactly}"
        meaning += "; micro-F1 counts every label alike"
    else:
        overall = f"Accuracy {evaluation.accuracy:.3f}, {overall}"
    table = text_table(["class", "precision", "recall", "F1", "documents"], scores)
    return "\n\n".join([wrapped(f"{overall}\n{meaning}."), table, _confusions(evaluation)])


def _confusions(evaluation: Evaluation) -> str:
    """The matrix if it fits, with its columns by name or by number; else its largest errors."""
    names, columns = list(evaluation.classes), evaluation.columns
    counts = evaluation.confusion[:, : len(columns)]
    numbers = [str(number) for number in range(1, len(names) + 1)]
    numbered = [f"{number} {name}" for number, name in zip(numbers, names, strict=True)]
    digits = len(str(counts.max()))
    for sides, headings in (names, columns), (numbered, numbers + columns[len(names) :]):
        if sum(max(len(heading), digits) + 2 for heading in headings) <= WIDTH - _NAME_WIDTH:
            rows = [[name, *map(str, own)] for name, own in zip(sides, counts, strict=True)]
            return text_table(["true \\ predicted", *headings], rows)
    errors = [(a, b) for a, b in np.argwhere(counts).tolist() if a != b]
    errors.sort(key=lambda pair: -counts[pair])
    rows = [[names[a], columns[b], f"{counts[a, b]:,}"] for a, b in errors[:_CONFUSIONS]]
    table = text_table(["true class", "taken for", "documents"], rows)
    return f"The commonest confusions (--picture or --json gives all of them):\n{table}"
