"""An audit that grows one answer at a time, and is scored again for every new model."""

from collections import Counter
from functools import lru_cache

import numpy as np

from gefl.annotate.collection import Collection
from gefl.annotate.editing.history import History
from gefl.annotate.overview import Overview
from gefl.annotate.server import Json
from gefl.evaluation.audit import Auditor
from gefl.supervision.knowledge import SEPARATOR

_MIN_ANSWERS = 10
_GOLDEN_STEP = 0x9E3779B97F4A7C15  # spreads the copies of one text evenly over the order


class LiveAudit:
    """The sample is the start of one random order, up to the first document with no answer.

    The order comes from the documents' keys, so sorting the file does not change it.
    """

    def __init__(self, collection: Collection, multi_label: bool) -> None:
        self._collection, self._multi_label = collection, multi_label
        copies: Counter[str] = Counter()
        places = []
        for key in collection.keys:
            places.append((int(key, 16) + copies[key] * _GOLDEN_STEP) % 2**64)
            copies[key] += 1
        self._order = np.argsort(np.array(places, np.uint64))
        self.state = lru_cache(1)(self._state)

    def sample(self, history: History) -> tuple[dict[int, str], int | None]:
        """The label of each sampled row, and the row to ask about next.

        A document that was labelled for training is not asked about again.
        """
        given, labels = (history.labels | history.audit).items(), {}
        known = {key: names for key, names in given if self._multi_label or len(names) == 1}
        for row in map(int, self._order):
            if (key := self._collection.keys[row]) in known:
                labels[row] = SEPARATOR.join(sorted(known[key]))
            elif key not in history.skipped["audit"]:
                return labels, row
        return labels, None

    def _state(self, overview: Overview | None, history: History) -> Json:
        labels, asked = self.sample(history)
        is_taught = self._collection.rows_among(history.labels.keys() - history.audit.keys())
        answered = int((~is_taught[list(labels)]).sum())
        report = None
        if overview and answered >= _MIN_ANSWERS:
            auditor = Auditor(
                overview.training.model.classes,
                overview.labels.tolist(),
                overview.confidence,
                self._multi_label,
                np.flatnonzero(is_taught).tolist(),
            )
            report = auditor.audit(labels).as_json()
        return {
            "row": asked,
            "answered": answered,
            "skipped": len(history.skipped["audit"] - history.audit.keys()),
            "needed": _MIN_ANSWERS,
            "report": report,
        }
