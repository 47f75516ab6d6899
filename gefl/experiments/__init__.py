"""Experiments: a config becomes a grid of cells, cells become rows, rows become a report.

`run` and `load` are for notebooks. The other names are for plug-ins; see docs/plugins.md.
"""

from importlib import import_module
from typing import Any

# Imported on first use, so that a worker loads no pandas, and `gefl report` no numba.
_HOMES = {
    "run": "notebook",
    "load": "notebook",
    "trainer": "parts",
    "feature_selector": "parts",
    "reference_estimator": "parts",
    "strategy": "parts",
    "measure": "parts",
    "Settings": "parts",
    "Task": "cells.supervise",
    "Session": "cells.session",
    "Pool": "cells.split",
    "Predictor": "cells.run",
    "Predicted": "cells.run",
    "Run": "cells.run",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
