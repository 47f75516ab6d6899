import numpy as np
from threadpoolctl import threadpool_limits

from gefl.annotate.simulated_work import SimulatedWork
from gefl.corpora.named import load_corpus
from gefl.model.training import count_texts
from gefl.supervision.oracle import Oracle


@threadpool_limits.wrap(1)
def test_the_order_depends_on_answers_but_not_on_how_much_was_asked_before(tickets):
    corpus = load_corpus("generated-tickets")
    counted = count_texts(corpus.texts, None, "ge-fl")
    classes, labels = np.unique(corpus.labels, return_inverse=True)

    def work(labels):
        return SimulatedWork(counted, tuple(classes), Oracle(counted.counts, labels, 4), lift=1.2)

    resumed, misled = work(labels), work(np.roll(labels, 1)).first_shown(25).tolist()
    resumed.first_shown(7)
    shown = resumed.first_shown(25).tolist()
    assert shown == work(labels).first_shown(25).tolist()
    assert len(set(shown)) == 25
    assert shown[:5] == misled[:5]  # before the first refit, no label has had a say
    assert shown != misled
