"""What `gefl evaluate` prints."""

from gefl.evaluation.scores import Evaluation, MultiLabelEvaluation
from gefl.support.terminal import text_table

_MAX_HEADING_CHARACTERS = 60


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
