"""Everything that one sheet of answers shows: overall, by group, for one class, against a model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from scipy.special import bdtrc

from gefl.evaluation.audit import Audit, Auditor, json_ready
from gefl.evaluation.audit_sheet import focus_of, read_answers
from gefl.evaluation.comparison import ModelComparison, compare_models
from gefl.evaluation.group_shares import GroupAudit, GroupChange, audit_groups, group_changes
from gefl.evaluation.population import Population
from gefl.evaluation.rare_class import RareClassAudit, audit_rare_class
from gefl.evaluation.sheets import Sheet
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import catch_all_of

_UNLIKELY = 0.01


@dataclass(frozen=True)
class Questions:
    """What is asked of an audit, beyond the accuracy and the shares."""

    wanted_accuracy: float = 0.9
    focus: str | None = None
    """The class to look at closely; by default, the one that the sheet was drawn for."""
    wanted_recall: float = 0.9
    old_model: TextModel | None = None


@dataclass(frozen=True)
class Findings:
    """An audit, with the answers to whatever else was asked."""

    audit: Audit
    groups: dict[str, GroupAudit] = field(default_factory=dict)
    changes: list[GroupChange] = field(default_factory=list)
    rare_class: RareClassAudit | None = None
    comparison: ModelComparison | None = None

    def as_json(self) -> dict[str, Any]:
        parts = {"groups": self.groups, "changes": self.changes} if self.groups else {}
        optional = {"class": self.rare_class, "against": self.comparison}
        asked = {name: part for name, part in optional.items() if part}
        return self.audit.as_json() | json_ready(parts) | json_ready(asked)


def examine_sheet(
    model: TextModel,
    population: Population,
    sheet: Sheet,
    warn: Callable[[str], None],
    questions: Questions | None = None,
) -> tuple[Auditor, Findings]:
    """Audit a model against a sheet that has been filled in, wholly or in part.

    Args:
        model: The model to audit.
        population: The documents that the sheet was drawn from.
        sheet: The sheet.
        warn: Takes each remark on the sheet.
        questions: What else to find out.

    Returns:
        The model's labels, and the findings.
    """
    questions = questions or Questions()
    answers = read_answers(sheet, model, population, warn)
    focus = questions.focus or focus_of(sheet, model)
    auditor, scores = population.predict(model, focus)
    audit = auditor.audit(answers, questions.wanted_accuracy)
    if audit.trained_on:
        warn(f"{sheet.name}: {_on_overlap(audit, 1 - float(auditor.is_untrained.mean()))}")
    groups, changes, rare_class, comparison = {}, [], None, None
    if grouping := population.grouping:
        groups = audit_groups(auditor, answers, grouping)
        changes = group_changes(groups, grouping.is_over_time)
    if focus:
        rare_class = audit_rare_class(auditor, answers, focus, scores, questions.wanted_recall)
    if questions.old_model:
        old, _ = population.predict(questions.old_model)
        comparison = compare_models(old, auditor, answers, catch_all_of(model.words))
        if lacking := sorted(set(old.classes) - set(model.classes)):
            warn(
                f"Only the old model has the classes {', '.join(lacking)}. Both models are judged "
                "by the new one's classes, so a class that was renamed counts against the old one."
            )
    return auditor, Findings(audit, groups, changes, rare_class, comparison)


def _on_overlap(audit: Audit, trained_share: float) -> str:
    """A remark on audited documents that were trained on, which is a worry only beyond chance."""
    remark = f"the accuracy leaves out {audit.trained_on:,} of its rows, which were trained on."
    if bdtrc(audit.trained_on - 1, audit.trained_on + audit.audited, trained_share) > _UNLIKELY:
        return remark
    return (
        f"{remark} If they were picked from this sheet for being wrong, the rest flatters the "
        "model: draw again with another --seed."
    )
