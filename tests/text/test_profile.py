"""Whether documents are like those trained on."""

import numpy as np
import pytest

from gefl.corpora.named import load_corpus
from gefl.text.profile import Likeness, profile_of

TASKS = "airline banking77 cfpb dbpedia14 sst2 stackoverflow trec tweet-emotion thucnews"
FRENCH = [f"Mon colis numéro {word} est arrivé cassé hier soir" for word in ["un", "deux", "trois"]]
FRENCH += [f"Je voudrais annuler mon {word} dès demain" for word in ("contrat", "vol", "compte")]


def remark(profile, *batches):
    likeness = Likeness(profile)
    for batch in batches:
        likeness.add(batch)
    return likeness.remark


def test_other_documents_get_a_remark_and_the_same_kind_none(tickets):
    profile = profile_of(tickets[0][:400])
    assert "unlike" in remark(profile, FRENCH[:3], FRENCH[3:])
    assert remark(profile, tickets[0][400:]) is None
    assert remark(profile, tickets[0][400:], FRENCH) is None


def test_little_evidence_gets_no_remark(tickets):
    profile = profile_of(tickets[0])
    assert remark(profile, FRENCH[:1] * 100) is None
    assert remark(profile, ["", "?", "\ud83d"], []) is None
    assert remark(profile_of(tickets[0][:5]), FRENCH) is None


def test_order_and_copies_make_no_difference(tickets):
    texts = [f"{text} {number}" for text in tickets[0] for number in range(4)]
    assert profile_of(texts) == profile_of(texts[::-1] + texts[:1] * 500)


def test_movie_sentences_are_unlike_financial_complaints(need_corpus):
    need_corpus("cfpb"), need_corpus("sst2")
    assert remark(profile_of(load_corpus("cfpb").texts), load_corpus("sst2").texts[:20])


@pytest.mark.parametrize("task", TASKS.split())
def test_held_out_documents_get_no_remark(need_corpus, task):
    need_corpus(task)
    texts = load_corpus(task).texts
    texts = [texts[row] for row in np.random.default_rng(0).permutation(len(texts))[:1_500]]
    for trained in 30, 100, 1_000:
        profile = profile_of(texts[:trained])
        for size in 5, 20, 500:
            batches = (texts[start : start + size] for start in range(1_000, 1_500, size))
            assert not any(remark(profile, batch) for batch in batches)
