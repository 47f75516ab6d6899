"""Divides documents into groups by a column: by its values, or by the periods of its dates."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np

from gefl.corpora.documents import as_text
from gefl.support.arrays import Array
from gefl.support.errors import GeflError, did_you_mean

BLANK = "(blank)"
MAX_GROUPS = 200

_PERIOD_FORMATS = {"week": "%G-W%V", "month": "%Y-%m", "quarter": "%Y-Q{}", "year": "%Y"}


@dataclass(frozen=True)
class Grouping:
    """The group of each document."""

    title: str
    """What the groups are, such as 'region' or 'month'."""
    names: list[str]
    """In order, with the group of blank cells last."""
    numbers: Array
    """(documents,) each document's position in `names`."""
    starts: dict[str, date] = field(default_factory=dict)
    """The first day of each group, if the groups are periods."""

    @property
    def is_over_time(self) -> bool:
        return bool(self.starts)

    def members(self) -> Iterator[tuple[str, Array]]:
        """Each group's name, and a mask of its documents."""
        return ((name, self.numbers == number) for number, name in enumerate(self.names))


def column_and_period(by: str, headings: Sequence[str], origin: str) -> tuple[int, str | None]:
    """Find the column that `--by COLUMN` or `--by COLUMN:PERIOD` names.

    Args:
        by: The option's value.
        headings: The names of the documents' columns.
        origin: What messages call the documents.

    Returns:
        The column's position among the headings, and the period if one is named.
    """
    keys = [heading.strip().casefold() for heading in headings]
    if by.strip().casefold() in keys:
        return keys.index(by.strip().casefold()), None
    name, _, period = by.rpartition(":") if ":" in by else (by, "", "")
    if name.strip().casefold() not in keys:
        raise GeflError(
            f"{origin} has no column '{name}' to group by. {did_you_mean(name, headings)}"
        )
    if period.lower() not in _PERIOD_FORMATS:
        raise GeflError(f"--by {by}: after the colon, write week, month, quarter or year.")
    return keys.index(name.strip().casefold()), period.lower()


def group_by(heading: str, cells: Sequence[Any], period: str | None = None) -> Grouping:
    """Group documents by the cells of one column.

    Args:
        heading: The column's name.
        cells: Each document's cell. Letter case and surrounding spaces make no difference.
        period: week, month, quarter or year, if the cells are dates.
    """
    texts = [as_text(cell).strip() for cell in cells]
    values = [value for value, _ in Counter(texts).most_common() if value]
    starts = {}
    if period:
        firsts = _period_starts(heading, values, period)
        name_of = {day: _period_name(day, period) for day in sorted(set(firsts))}
        group_of = dict(zip(values, map(name_of.__getitem__, firsts), strict=True))
        starts = {name: day for day, name in name_of.items()}
    else:
        commonest_spellings = {value.casefold(): value for value in reversed(values)}
        group_of = {value: commonest_spellings[value.casefold()] for value in values}
    names = sorted(set(group_of.values()) - {BLANK}, key=_numbers_in_order)
    if len(names) > MAX_GROUPS:
        remedy = f"Choose a column with fewer values or, if these are dates, --by {heading}:month."
        raise GeflError(
            f"The column '{heading}' makes {len(names):,} groups, and the limit is {MAX_GROUPS}. "
            + (f"Choose a longer period, such as --by {heading}:year." if period else remedy)
        )
    names += [BLANK] * ("" in texts or BLANK in group_of)
    number_of = {name: number for number, name in enumerate(names)}
    numbers = np.array([number_of[group_of.get(text, BLANK)] for text in texts])
    return Grouping(period or heading, names, numbers, starts)


def _numbers_in_order(name: str) -> tuple[int, str]:
    return len(name) * name.isdecimal(), name.casefold()


def _period_starts(heading: str, values: list[str], period: str) -> list[date]:
    """The first day of each date's period. All must have one format, which settles 03/04/2025."""
    import pandas as pd

    if not values:
        raise GeflError(f"The column '{heading}' is empty. Choose a column of dates.")
    # A date counts as it is written, so its time zone is dropped.
    local = pd.Series(values).str.replace(
        r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d)\b", r"\1", regex=True
    )
    readings = [
        pd.to_datetime(local, format=own, errors="coerce", utc=True) for own in _formats(local[:20])
    ]
    if local.str.fullmatch(r"[2-6]\d{4}(?:\.\d+)?").all():  # These are Excel's day numbers.
        readings = [pd.to_datetime(local.astype(float), unit="D", origin="1899-12-30", utc=True)]
    complete = [dates for dates in readings if dates.notna().all()]
    if not complete:
        unread = min((dates.isna() for dates in readings), key=sum)
        raise GeflError(
            f"The column '{heading}' has values that cannot be read as dates, such as "
            f"'{values[unread.argmax()][:40]}'. Write them all like 2025-03-31, or blank them."
        )
    periods = (dates.dt.tz_localize(None).dt.to_period(period[0].upper()) for dates in complete)
    first, *others = (own.dt.start_time.dt.date.tolist() for own in periods)
    if any(other != first for other in others):
        raise GeflError(
            f"In the column '{heading}', dates such as '{values[0]}' could start with the day or "
            "with the month. Write them like 2025-03-31, or save the file as a workbook."
        )
    return first


def _formats(examples: Sequence[str]) -> list[str]:
    """The formats that some dates may have. One that starts with the year goes on to the month."""
    from pandas.tseries.api import guess_datetime_format

    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(text, day) for text in examples for day in (False, True)}
    # pandas makes no guess for a year of two digits.
    short = [f"%{a}{mark}%{b}{mark}%y" for mark in "/." for a, b in ("dm", "md")]
    usable = (own for own in guesses if own and "%Y" in own and own[:2] + own[3:5] != "%Y%d")
    return ["ISO8601", *sorted(usable), *short, *(f"{own} %H:%M" for own in short)]


def _period_name(start: date, period: str) -> str:
    return start.strftime(_PERIOD_FORMATS[period]).format((start.month + 2) // 3)
