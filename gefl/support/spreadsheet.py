"""Cells for a CSV file that a spreadsheet will not run as formulas."""

from functools import lru_cache

import polars as pl

from gefl.support.terminal import CONTROL_CHARACTER

_FORMULA = r"^\s*[=+\-@]"
_NUMBER = r"^[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?$"


def inert(texts: list[str]) -> pl.Series:
    """A spreadsheet reads a cell that starts with an apostrophe as text."""
    cell = pl.first().str.replace_all(CONTROL_CHARACTER, "\ufffd")
    is_formula = cell.str.contains(_FORMULA) & ~cell.str.contains(_NUMBER)
    safe = pl.when(is_formula).then(pl.lit("'") + cell).when(cell != "").then(cell)
    return pl.Series(texts, dtype=pl.String).to_frame().select(safe).to_series()


@lru_cache(maxsize=4096)
def inert_text(text: str) -> str:
    return inert([text]).item() or ""
