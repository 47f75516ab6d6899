"""The audit's estimates, against independent formulas and by simulation on made-up corpora."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from gefl.evaluation.audit import Auditor
from gefl.evaluation.intervals import Domain, clustered_proportion, stratified_proportion
from gefl.supervision.knowledge import indicators
from gefl.support.errors import GeflError

CLASSES = ("a", "b", "c", "rare")


def corpus(size, seed=0):
    """A model that is right as often as it is confident, and whose errors swell the class a."""
    rng = np.random.default_rng(seed)
    true, confidence = rng.choice(CLASSES, size, p=[0.2, 0.4, 0.35, 0.05]), rng.beta(3, 1, size)
    predicted = np.where(rng.random(size) < confidence, true, np.where(true == "a", "b", "a"))
    return true, predicted, Auditor(CLASSES, predicted.tolist(), confidence), confidence


def audits(auditor, true, draws, size=100):
    rng = np.random.default_rng(1)
    samples = (rng.choice(len(true), size, replace=False).tolist() for _ in range(draws))
    return [auditor.audit({row: str(true[row]) for row in rows}) for rows in samples]


def coverage(estimates, truth):
    return np.mean([low - 1e-9 <= truth <= high + 1e-9 for _, low, high in estimates])


def simple(sampled, size=10**12):
    return Domain.whole(size, np.full(sampled, size / sampled))


def stratified(*strata):
    """From each stratum's size, sampled documents, hits and guessed rate."""
    numbers = np.repeat(range(len(strata)), [sampled for _, sampled, *_ in strata])
    is_hit = np.concatenate([np.arange(sampled) < hits for _, sampled, hits, _ in strata])
    whole = simple(len(numbers), sum(size for size, *_ in strata))
    parts = [(whole.part(numbers == n, own[0]), own[3]) for n, own in enumerate(strata)]
    return stratified_proportion(parts, is_hit)


@pytest.mark.parametrize("hits", [0, 1, 37, 100])
def test_a_proportion_matches_scipy(hits):
    interval = simple(100).proportion(np.arange(100) < hits)[1:]
    assert interval == pytest.approx(stats.binomtest(hits, 100).proportion_ci())


@pytest.mark.parametrize(("sampled", "size"), [(100, 101), (100, 120), (100, 200), (20, 30)])
def test_a_large_part_of_few_documents_covers_every_possible_truth(sampled, size):
    hits, truths = np.arange(sampled + 1), np.arange(size + 1)[:, np.newaxis]
    chances = stats.hypergeom.pmf(hits, size, truths, sampled)
    for figures in (
        [simple(sampled, size).proportion(np.arange(sampled) < own) for own in hits],
        [stratified((size, sampled, own, 0)) for own in hits],
    ):
        _, low, high = size * np.array(figures).T
        is_held = (low - 1e-6 <= truths) & (truths <= high + 1e-6)
        assert (chances * is_held).sum(axis=1).min() >= 0.95


def test_one_stratum_has_the_mid_p_interval():
    _, low, high = stratified((10**12, 40, 7, 0))
    assert stats.binom.sf(7, 40, low) + stats.binom.pmf(7, 40, low) / 2 == pytest.approx(0.025)
    assert stats.binom.cdf(6, 40, high) + stats.binom.pmf(7, 40, high) / 2 == pytest.approx(0.025)


def test_large_strata_have_the_textbook_variance():
    variance = 0.3**2 * 0.8 * (0.8 * 0.2 / 6_000) + 0.7**2 * 0.9 * (0.1 * 0.9 / 7_000)
    estimate, low, high = stratified((30_000, 6_000, 4_800, 0), (70_000, 7_000, 700, 0))
    assert (estimate, high - low) == pytest.approx((0.31, 2 * 1.96 * variance**0.5), rel=3e-3)


def test_a_stratum_that_was_not_sampled_can_have_any_rate():
    assert stratified((10, 0, 0, 0.5), (90, 90, 9, 0)) == pytest.approx((0.14, 0.09, 0.19))


def test_trials_that_always_agree_count_as_one():
    hits = np.array([3] * 30 + [0] * 20)
    clustered = clustered_proportion(hits, np.full(50, 3), simple(50))
    assert clustered == pytest.approx(simple(50).proportion(hits > 0))


@pytest.mark.parametrize("size", [150, 5_000])
def test_intervals_cover_the_truth(size):
    true, predicted, auditor, _ = corpus(size)
    results = audits(auditor, true, 600)
    assert coverage([r.accuracy for r in results], np.mean(true == predicted)) >= 0.93
    precision, recall, *_ = metrics.precision_recall_fscore_support(true, predicted)
    for number, name in enumerate(CLASSES):
        own = [result.classes[name] for result in results]
        assert coverage([c.share for c in own], np.mean(true == name)) >= 0.93
        if name == "rare":  # seldom sampled often enough for a precision
            continue
        assert coverage([c.precision for c in own if c.precision], precision[number]) >= 0.93
        assert coverage([c.recall for c in own if c.recall], recall[number]) >= 0.93


def test_shares_are_corrected_add_up_and_beat_the_sample_alone():
    true, predicted, auditor, _ = corpus(5_000)
    results = audits(auditor, true, 200)
    assert np.mean(predicted == "a") > 0.33
    corrected = np.mean([result.classes["a"].share.estimate for result in results])
    assert corrected == pytest.approx(np.mean(true == "a"), abs=0.007)
    assert sum(c.share.estimate for c in results[0].classes.values()) == pytest.approx(1)
    every = [c for result in results for c in result.classes.values()]
    alone = [np.ptp(stats.binomtest(k, 100).proportion_ci(method="wilson")) for k in range(101)]
    assert sum(c.share.high - c.share.low for c in every) < 0.85 * sum(
        alone[c.audited] for c in every
    )


def test_thresholds_reach_the_wanted_accuracy():
    true, predicted, auditor, confidence = corpus(5_000)
    results = audits(auditor, true, 100, size=500)

    def reached(thresholds):
        return np.array(
            [(true == predicted)[confidence >= t.confidence].mean() for t in thresholds]
        )

    first = results[0].threshold
    assert first.share == np.mean(confidence >= first.confidence)
    assert reached(r.threshold for r in results).mean() == pytest.approx(0.9, abs=0.01)
    safe = reached(r.safe_threshold for r in results if r.safe_threshold)
    assert len(safe) > 20
    assert np.sum(safe < 0.9) <= 5


def test_an_audit_of_everything_with_several_labels_is_exact():
    true = ["a|b", "a", "", "b|c", "c"] * 10
    predicted = ["a|b", "a|c", "a", "a|b", ""] * 10
    result = Auditor("abc", predicted, np.ones(50), multi_label=True).audit(dict(enumerate(true)))
    f1 = metrics.f1_score(indicators(true, "abc"), indicators(predicted, "abc"), average="micro")
    assert result.micro_f1 == pytest.approx([f1] * 3)
    assert result.accuracy == pytest.approx([0.2] * 3)
    assert result.classes["a"].share == pytest.approx([0.4] * 3)
    assert {confusion[:3] for confusion in result.confusions} == {
        ("(none)", "a", 10), ("(none)", "c", 10), ("c", "a", 10), ("c", "(none)", 10),
    }  # fmt: skip


def test_documents_that_were_trained_on_count_towards_the_shares_alone():
    true, predicted = ["a"] * 50 + ["b"] * 50, ["a"] * 50 + ["a", "b"] * 25
    auditor = Auditor("ab", predicted, np.ones(100), trained_on=range(50))
    result = auditor.audit(dict(enumerate(true)))
    assert (result.accuracy.estimate, result.audited, result.trained_on) == (0.5, 50, 50)
    assert result.classes["a"].share == pytest.approx([0.5] * 3)
    with pytest.raises(GeflError, match="trained on"):
        auditor.audit({0: "a", 1: "a"})
