"""An audit that grows one answer at a time, and is scored again for every new model."""

from collections import Counter
from functools import lru_cache

import numpy as np

from gefl.annotate.collection import Collection
from gefl.annotate.given_labels import GivenLabels, joined
from gefl.annotate.overview import Overview
from gefl.annotate.server import Json
from gefl.evaluation.audit import Audit, Auditor
from gefl.support.arrays import Array

_MIN_ANSWERS = 10
_GOLDEN_STEP = 0x9E3779B97F4A7C15  # This spreads the copies of one text evenly over the order.


class LiveAudit:
    """The sample is the start of one random order, up to the first document with no answer.

    The order comes from the documents' keys, so sorting the file does not change it. A document
    that was labelled for training is not asked about again.
    """

    def __init__(self, collection: Collection, multi_label: bool) -> None:
        self._collection, self._multi_label = collection, multi_label
        copies: Counter[str] = Counter()
        sort_keys = []
        for key in collection.keys:
            sort_keys.append((int(key, 16) + copies[key] * _GOLDEN_STEP) % 2**64)
            copies[key] += 1
        self._order = np.argsort(np.array(sort_keys, np.uint64))
        self.state = lru_cache(1)(self._state)

    def sample(self, given: GivenLabels) -> dict[int, str]:
        """The label of each row in the sample."""
        is_open = self._is_open(given)
        rows = self._order[: is_open.argmax() if is_open.any() else None].tolist()
        answers = ((row, given.usable.get(self._collection.keys[row])) for row in rows)
        return {row: joined(answer) for row, answer in answers if answer}

    def findings(self, overview: Overview, given: GivenLabels) -> tuple[Auditor, Audit | None]:
        """The model's labels, and their audit once there are enough answers."""
        auditor = Auditor(
            overview.training.model.classes,
            overview.labels.tolist(),
            overview.confidence,
            self._multi_label,
            list(given.training),
        )
        labels = self.sample(given)
        is_enough = len(labels.keys() - given.training.keys()) >= _MIN_ANSWERS
        return auditor, auditor.audit(labels) if is_enough else None

    def _is_open(self, given: GivenLabels) -> Array:
        """For each place in the order, whether its document has yet to be answered."""
        done = [*given.usable, *given.history.skipped_in_audit]
        return ~self._collection.rows_among(done)[self._order]

    def _state(self, overview: Overview | None, given: GivenLabels) -> Json:
        labels, open_places = self.sample(given), np.flatnonzero(self._is_open(given))
        audited = {key for key, each in given.history.answers.items() if each.source == "audit"}
        usable, keys = audited & given.usable.keys(), self._collection.keys
        counted = {keys[row] for row in labels} & usable
        # A new or newly unlabelled document can come before some that are already answered.
        waiting = [self._collection.row_of[key] for key in usable - counted]
        last_waiting = np.flatnonzero(np.isin(self._order, waiting)).max(initial=0)
        audit = self.findings(overview, given)[1] if overview and counted else None
        return {
            "row": int(self._order[open_places[0]]) if len(open_places) else None,
            "answered": len(audited),
            "unusable": len(audited - usable),
            "waiting": len(waiting),
            "to_catch_up": len(
                {keys[r] for r in self._order[open_places[open_places < last_waiting]]}
            ),
            "skipped": len(given.history.skipped_in_audit - audited),
            "needed": _MIN_ANSWERS,
            "report": audit and audit.as_json(),
        }
