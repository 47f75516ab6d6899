"""Gathers what the summary shows. The template lays it out, and escapes every value."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from gefl.evaluation.audit import Auditor
from gefl.evaluation.findings import Findings
from gefl.evaluation.grouping import Grouping
from gefl.evaluation.intervals import Estimate
from gefl.evaluation.population import Population
from gefl.model.explanation import learned_words
from gefl.model.text_model import NO_LABEL, TextModel
from gefl.model.typical import typical_rows
from gefl.render.audit_report import in_points, with_interval
from gefl.supervision.knowledge import catch_all_of
from gefl.support.terminal import excerpt, printable
from gefl.text.boilerplate import without_boilerplate
from gefl.text.weighting import tf_idf

_KEYWORDS = 12
_CANDIDATES = 200
_EXCERPT = 260
_CHARTED_CLASSES = 12
_CHANGES = 10
_PERIODS_AS_BARS = 6


class Bar(NamedTuple):
    """A share as the model guesses it, and as the audit estimates it if it can."""

    name: str
    guess: float
    audited: Estimate | None

    @property
    def share(self) -> float:
        return self.audited.estimate if self.audited else self.guess


class ClassCard(NamedTuple):
    """What the page says about one class."""

    bar: Bar
    keywords: list[str]
    learned_words: list[str]
    texts: list[str]
    is_catch_all: bool


def summary_page(
    model: TextModel,
    population: Population,
    auditor: Auditor,
    findings: Findings | None = None,
    title: str = "Documents",
) -> str:
    """The summary as HTML. It holds no script, and loads nothing.

    Args:
        model: The classifier.
        population: The documents. If they are grouped, the page compares the groups.
        auditor: The model's labels for the documents.
        findings: An audit of those labels. Without one, the page says that its shares are guesses.
        title: The page's heading.
    """
    guesses = auditor.predicted_shares()
    bars = [Bar(name, guess, None) for name, guess in guesses.items()]
    if findings:
        bars = [Bar(n, own.predicted_share, own.share) for n, own in findings.audit.classes.items()]
    bars.sort(key=lambda bar: -bar.share)
    grouping, charted = population.grouping, [bar.name for bar in bars[:_CHARTED_CLASSES]]
    by_group = _bars_by_group(charted, grouping, auditor, findings) if grouping else {}
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"with_interval": with_interval, "in_points": in_points}
    page = environment.get_template("summary.html").render(
        title=title,
        documents=len(population.texts),
        unlabelled=auditor.predicted.count(NO_LABEL),
        model=model,
        findings=findings,
        bars=bars,
        axis=_axis_end(bars),
        cards=_cards(model, population.texts, auditor, bars),
        grouping=grouping,
        by_group=by_group,
        group_axis=_axis_end([bar for own in by_group.values() for bar in own]),
        times=_times(grouping) if grouping else {},
        changes=_clear_changes(findings) if findings else [],
    )
    return printable(page)


def _cards(
    model: TextModel, texts: Sequence[str], auditor: Auditor, bars: Sequence[Bar]
) -> list[ClassCard]:
    learned, typical = learned_words(model, _KEYWORDS // 2), _typical_texts(model, texts, auditor)
    return [
        ClassCard(
            bar,
            [k.word for k in model.words.keywords if k.label == bar.name and not k.negative][
                :_KEYWORDS
            ],
            [word.term for word in learned[bar.name] if not word.is_keyword],
            typical[bar.name],
            bar.name == catch_all_of(model.words),
        )
        for bar in bars
        if bar.name in model.classes
    ]


def _typical_texts(
    model: TextModel, texts: Sequence[str], auditor: Auditor
) -> dict[str, list[str]]:
    """For each class, the most central texts among the half of its documents that are surest."""
    candidates = {}
    for name in model.classes:
        rows = np.flatnonzero(auditor.is_given(name))
        surest = rows[np.argsort(-auditor.confidence[rows], kind="stable")][: len(rows) // 2 + 2]
        spread = surest[:: len(surest) // _CANDIDATES + 1].tolist()
        own = without_boilerplate([texts[row] for row in spread], model.boilerplate)
        # Texts are judged by the part that is shown, or the longest would always win.
        candidates[name] = list(dict.fromkeys(excerpt(text, _EXCERPT) for text in own))
    counts = model.vocabulary.count([text for own in candidates.values() for text in own] or [""])
    features, start, typical = tf_idf(counts).apply(counts), 0, {}
    for name, own in candidates.items():
        chosen = typical_rows(features[start : start + len(own)]) if own else []
        typical[name], start = [own[row] for row in chosen], start + len(own)
    return typical


def _bars_by_group(
    classes: Sequence[str], grouping: Grouping, auditor: Auditor, findings: Findings | None
) -> dict[str, list[Bar]]:
    bars: dict[str, list[Bar]] = {name: [] for name in classes}
    for group, members in grouping.members():
        guesses = auditor.predicted_shares(members)
        audit = findings.groups.get(group) if findings else None
        shares = audit.shares if audit and not audit.too_few_answers else {}
        for name in classes:
            bars[name].append(Bar(group, guesses.get(name, 0), shares.get(name)))
    return bars


def _times(grouping: Grouping) -> dict[str, float]:
    """Each period's place on a time axis, from 0 to 1. Empty if bars would show them better."""
    days = {name: start.toordinal() for name, start in grouping.starts.items()}
    if len(days) <= _PERIODS_AS_BARS:
        return {}
    first, last = min(days.values()), max(days.values())
    return {name: (day - first) / (last - first) for name, day in days.items()}


def _clear_changes(findings: Findings) -> list[tuple[str, str, str, Estimate]]:
    """The largest changes that are beyond chance: the class, the two groups, and how much."""
    changes = [
        (name, first, second, shares[name])
        for first, second, shares, clear in findings.changes
        for name in clear
    ]
    return sorted(changes, key=lambda own: -abs(own[3].estimate))[:_CHANGES]


def _axis_end(bars: Sequence[Bar]) -> float:
    """A round share at or above all the bars and their intervals."""
    ends = (max(bar.guess, bar.audited.high if bar.audited else 0) for bar in bars)
    return max(math.ceil(10 * max(ends, default=0)), 1) / 10
