"""Refit in the background. Of the requests that arrive meanwhile, only the last is served."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from gefl.support.errors import GeflError

Inputs = TypeVar("Inputs")

_HEAD_START_SECONDS = 0.02  # for the response to the answer that set off the refit


class Refitter(Generic[Inputs]):
    def __init__(self, refit: Callable[[Inputs], None]) -> None:
        self._refit = refit
        self._changed = threading.Condition()
        self._wanted: Inputs | None = None
        self._done: Inputs | None = None
        self.error: str | None = None
        threading.Thread(target=self._run, name="refitter", daemon=True).start()

    @property
    def is_busy(self) -> bool:
        return self._wanted != self._done

    def request(self, inputs: Inputs) -> None:
        with self._changed:
            self._wanted = inputs
            self._changed.notify()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.is_busy)
            time.sleep(_HEAD_START_SECONDS)
            inputs = self._wanted
            assert inputs is not None
            try:
                self._refit(inputs)
                self.error = None
            except GeflError as error:
                self.error = str(error)
            except Exception as error:  # labelling must go on, and the page must not wait for ever
                logging.exception("Refitting failed")
                self.error = f"Refitting failed ({error!r}). Your answers are saved."
            self._done = inputs
