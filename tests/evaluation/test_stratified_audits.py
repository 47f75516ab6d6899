"""Audits by group, of a rare class and of two models, by simulation on made-up corpora."""

import numpy as np
import pytest
from scipy.special import expit

from gefl.evaluation.audit import Answers, Auditor
from gefl.evaluation.audit_sheet import draw_rows
from gefl.evaluation.comparison import compare_models
from gefl.evaluation.group_shares import audit_groups, group_changes
from gefl.evaluation.grouping import group_by
from gefl.evaluation.rare_class import audit_rare_class, score_bands


def auditor_of(is_given, **options):
    return Auditor("ab", np.where(is_given, "a", "b").tolist(), np.ones(len(is_given)), **options)


def samples(has_class, strata, size, draws=200):
    for seed in range(draws):
        rows = draw_rows(strata, size, seed)
        weights = np.bincount(strata)[strata[rows]] / np.bincount(strata[rows])[strata[rows]]
        labels = {row: "a" if has_class[row] else "b" for row in rows.tolist()}
        yield Answers(labels, len(strata), dict(zip(labels, weights, strict=True)))


def assert_sound(estimates, truth, bias=0.02):
    estimate, low, high = np.array(estimates).T
    assert np.mean((low - 1e-9 <= truth) & (truth <= high + 1e-9)) >= 0.93
    assert estimate.mean() == pytest.approx(truth, abs=bias)


def test_a_rise_that_the_model_understates_is_recovered():
    rng, months = np.random.default_rng(0), np.repeat([0, 1], [4_000, 1_000])
    has_class = rng.random(5_000) < np.array([0.13, 0.47])[months]
    is_given = has_class & (rng.random(5_000) < np.array([1, 0.55])[months])
    auditor, grouping = auditor_of(is_given), group_by("month", months.tolist())
    drawn = list(samples(has_class, months, 150))
    found = [audit_groups(auditor, answers, grouping) for answers in drawn]
    first, second = has_class[months == 0].mean(), has_class[months == 1].mean()
    assert found[0]["1"].predicted_shares["a"] < 0.3
    assert_sound([groups["0"].shares["a"] for groups in found], first)
    assert_sound([groups["1"].shares["a"] for groups in found], second)
    changes = [group_changes(groups, True)[0] for groups in found]
    assert_sound([change.shares["a"] for change in changes], second - first)
    assert np.mean(["a" in change.clear for change in changes]) > 0.9
    audits = [auditor.audit(answers) for answers in drawn]
    assert_sound([audit.accuracy for audit in audits], np.mean(has_class == is_given), 0.005)
    assert_sound([audit.classes["a"].share for audit in audits], has_class.mean(), 0.005)


def test_many_groups_that_do_not_differ_show_no_clear_change():
    rng, weeks = np.random.default_rng(0), np.repeat(range(30), 300)
    has_class = np.tile(np.arange(300) < 120, 30)
    auditor, grouping = auditor_of(rng.random(9_000) < 0.5), group_by("week", weeks.tolist())
    found = [
        group_changes(audit_groups(auditor, answers, grouping), True)
        for answers in samples(has_class, weeks, 1_200, draws=20)
    ]
    assert sum(any(c.shares["a"].excludes_zero for c in changes) for changes in found) > 4
    assert sum(any(c.clear for c in changes) for changes in found) <= 1


def test_a_rare_class_gets_figures_that_a_simple_sample_cannot():
    rng = np.random.default_rng(0)
    scores = expit(rng.normal(-6.5, 3, 5_000))
    has_class, is_given = rng.random(5_000) < scores, scores > 0.5
    auditor, hits = auditor_of(is_given), np.sum(has_class & is_given)
    found = [
        audit_rare_class(auditor, answers, "a", scores, 0.8)
        for answers in samples(has_class, score_bands(scores, is_given), 100)
    ]
    assert has_class.mean() < 0.04 and np.mean([own.audited for own in found]) > 20
    assert_sound([own.share for own in found], has_class.mean(), 0.003)
    assert_sound([own.precision for own in found], hits / is_given.sum())
    assert_sound([own.recall for own in found], hits / has_class.sum(), 0.1)
    reached = [np.mean(scores[has_class] >= own.threshold.probability) for own in found]
    assert np.median(reached) == pytest.approx(0.8, abs=0.08)


def test_a_stratum_with_no_answers_widens_the_intervals():
    auditor = auditor_of(np.ones(1_000, bool))
    half = Answers(dict.fromkeys(range(50), "a"), 1_000, dict.fromkeys(range(50), 10.0))
    audit = auditor.audit(half)
    assert max(audit.accuracy.low, audit.classes["a"].share.low) < 0.5


def test_two_models_are_compared_more_sharply_than_their_accuracies():
    rng = np.random.default_rng(0)
    has_class, luck = rng.random(5_000) < 0.5, rng.random(5_000)
    old = has_class ^ (luck < 0.3)
    new = has_class ^ ((luck > 0.1) & (luck < 0.31))
    found = [
        compare_models(auditor_of(old), auditor_of(new), answers)
        for answers in samples(has_class, np.zeros(5_000, int), 150)
    ]
    assert found[0].moved == np.sum(old != new)
    changes = [own.accuracy.change for own in found]
    assert_sound(changes, np.mean(new == has_class) - np.mean(old == has_class), 0.005)
    assert np.mean([change.excludes_zero for change in changes]) > 0.7
    assert np.mean([own.accuracy.old.high < own.accuracy.new.low for own in found]) < 0.3


def test_a_document_that_either_model_was_trained_on_compares_nothing():
    has_class = np.arange(100) < 50
    old, new = auditor_of(has_class, trained_on=range(50)), auditor_of(np.zeros(100, bool))
    (everything,) = samples(has_class, np.zeros(100, int), 100, draws=1)
    assert compare_models(old, new, everything).accuracy.change == (0, 0, 0)
