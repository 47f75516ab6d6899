"""Simulate audits by group, of a rare class and of two models; print how often the intervals hold.

Each model is trained once, on words alone. Then samples are drawn as `gefl audit` draws them, and
answered from the corpus's own labels. `gefl run audit` does the same for the plain audit.

Usage: python scripts/audit_coverage.py [--audits N] [groups] [rare] [models] [small]
"""

import argparse
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from gefl.corpora.documents import DocumentSource, read_documents
from gefl.corpora.named import locate
from gefl.evaluation.audit import Answers, Auditor
from gefl.evaluation.audit_sheet import draw_rows
from gefl.evaluation.comparison import compare_models
from gefl.evaluation.group_shares import audit_groups, group_changes
from gefl.evaluation.population import Population, read_population
from gefl.evaluation.rare_class import audit_rare_class, score_bands
from gefl.model.training import train
from gefl.supervision.words import read_words

WORDS = Path(__file__).parents[1] / "configs" / "words"
GROUPS = [
    ("crisis", "date:year"),
    ("crisis", "event"),
    ("github-issues", "repo"),
    ("github-issues", "date:year"),
    ("allsides", "date:year"),
    ("fr-news", "date:year"),
    ("ja-survey", "region"),
    ("ja-survey", "date:year"),
    ("patient-survey", "organization"),
]
TASKS = ["airline", "cfpb", "clauses", "crisis", "fr-news", "patient-survey"]
RAREST = 2
SUMMARY = {"coverage": "mean", "worst case": "min", "mean width": "mean"}


class Outcomes:
    """Whether each interval held the truth, and how wide it was."""

    def __init__(self):
        self._seen = defaultdict(lambda: defaultdict(list))

    def add(self, figure, case, estimate, truth):
        if estimate:
            is_held = estimate.low - 1e-9 <= truth <= estimate.high + 1e-9
            self._seen[figure][case].append((is_held, estimate.high - estimate.low))

    def rows(self, task, audits):
        """The worst case is among the intervals that half the audits or more give."""
        for figure, cases in self._seen.items():
            coverage, width = np.concatenate(list(cases.values())).mean(axis=0)
            usual = [np.mean(own, axis=0)[0] for own in cases.values() if 2 * len(own) >= audits]
            yield task, figure, coverage, min(usual, default=None), width


@cache
def trained(task, method="auto"):
    documents = read_documents(DocumentSource(locate(task)[0]), with_labels=True)
    model = train(documents.texts, read_words(WORDS / f"{task}.yaml"), method, encoder="none").model
    return model, Population(documents.ids, documents.texts), np.array(documents.labels, object)


def samples(true, strata, size, audits):
    sizes = np.bincount(strata)
    for seed in range(audits):
        rows = draw_rows(strata, size, seed)
        weights = sizes[strata[rows]] / np.bincount(strata[rows])[strata[rows]]
        labels = dict(zip(rows.tolist(), true[rows], strict=True))
        weight_of = dict(zip(labels, weights, strict=True)) if len(sizes) > 1 else None
        yield Answers(labels, len(true), weight_of)


def add_overall(outcomes, auditor, answers, true):
    audit, given = auditor.audit(answers), np.array(auditor.predicted, object)
    outcomes.add("accuracy", None, audit.accuracy, np.mean(true == given))
    for name, own in audit.classes.items():
        add_class(outcomes, "", own, name, true == name, given == name)


def add_class(outcomes, prefix, figures, name, has_class, is_given):
    hits = np.count_nonzero(has_class & is_given)
    if not prefix:
        outcomes.add("share", name, figures.share, has_class.mean())
    outcomes.add(f"{prefix}precision", name, figures.precision, hits / max(is_given.sum(), 1))
    outcomes.add(f"{prefix}recall", name, figures.recall, hits / max(has_class.sum(), 1))


def groups(audits):
    """Sheets of the default size, drawn evenly over the groups or without regard to them."""
    for task, by in GROUPS:
        model, population, true = trained(task)
        auditor, _ = population.predict(model)
        grouping = read_population(DocumentSource(locate(task)[0]), by).grouping
        truth = {
            (group, name): np.mean(true[members] == name)
            for group, members in grouping.members()
            for name in {*true, *model.classes}
        }
        size, outcomes = max(100, 20 * len(grouping.names)), Outcomes()
        for draw, strata in ("even", grouping.numbers), ("simple", 0 * grouping.numbers):
            for answers in samples(true, strata, size, audits):
                found = audit_groups(auditor, answers, grouping)
                for group, own in found.items():
                    for name, share in own.shares.items():
                        outcomes.add(f"{draw}: share", (group, name), share, truth[group, name])
                for a, b, changes, _ in group_changes(found, grouping.is_over_time):
                    for name, change in changes.items():
                        real = truth[b, name] - truth[a, name]
                        outcomes.add(f"{draw}: change", (a, b, name), change, real)
                if draw == "even":
                    for name, share in auditor.shares(answers).items():
                        outcomes.add("even: overall share", name, share, np.mean(true == name))
        yield from outcomes.rows(f"{task} by {by}", audits)


def rare(audits):
    """Sheets of 100, drawn for each of a task's rarest classes."""
    for task in TASKS:
        (model, population, true), outcomes = trained(task), Outcomes()
        for name in sorted(model.classes, key=lambda name: np.sum(true == name))[:RAREST]:
            auditor, scores = population.predict(model, name)
            given, has_class = np.array(auditor.predicted, object), true == name
            for answers in samples(true, score_bands(scores, given == name), 100, audits):
                found = audit_rare_class(auditor, answers, name, scores)
                add_class(outcomes, "", found, name, has_class, given == name)
                if chosen := found.threshold:
                    is_above = scores >= chosen.probability
                    add_class(outcomes, "threshold's ", chosen, name, has_class, is_above)
                audit = auditor.audit(answers)
                outcomes.add("accuracy", name, audit.accuracy, np.mean(true == given))
                for other, own in audit.classes.items():
                    outcomes.add("any share", (name, other), own.share, np.mean(true == other))
        yield from outcomes.rows(task, audits)


def models(audits):
    """The default recipe against GE-FL, and against itself with 3% of the labels changed."""
    for task in TASKS:
        (model, population, true), outcomes = trained(task), Outcomes()
        new, old = population.predict(model)[0], population.predict(trained(task, "ge-fl")[0])[0]
        is_changed = np.random.default_rng(0).random(len(true)) < 0.03
        mixed = np.where(is_changed, old.predicted, new.predicted).tolist()
        for figure, other in (
            ("GE-FL", old),
            ("near copy", Auditor(new.classes, mixed, new.confidence)),
        ):
            real = np.mean(true == new.predicted) - np.mean(true == other.predicted)
            for answers in samples(true, np.zeros(len(true), int), 100, audits):
                change = compare_models(other, new, answers).accuracy.change
                outcomes.add(f"change from {figure}", None, change, real)
        yield from outcomes.rows(task, audits)


def small(audits):
    """Sheets of 100 from only 120 documents."""
    for task in TASKS:
        (model, population, true), outcomes = trained(task), Outcomes()
        auditor, _ = Population(population.ids[:120], population.texts[:120]).predict(model)
        for answers in samples(true[:120], np.zeros(120, int), 100, audits):
            add_overall(outcomes, auditor, answers, true[:120])
        yield from outcomes.rows(task, audits)


def main():
    studies = {study.__name__: study for study in (groups, rare, models, small)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(studies))
    parser.add_argument("--audits", type=int, default=1_000)
    options = parser.parse_args()
    for study in map(studies.__getitem__, options.studies):
        rows = pd.DataFrame(study(options.audits), columns=["task", "figure", *SUMMARY])
        print(study.__doc__, flush=True)
        for table in rows.set_index("task"), rows.groupby("figure", sort=False).agg(SUMMARY):
            print(f"\n{table.to_markdown(floatfmt='.3f')}\n", flush=True)


if __name__ == "__main__":
    main()
