"""Columns become groups, however their values and dates are written."""

from datetime import date, datetime

import pytest

from gefl.evaluation.grouping import column_and_period, group_by
from gefl.support.errors import GeflError


def groups(cells, period=None):
    grouping = group_by("when", cells, period)
    return [grouping.names[number] for number in grouping.numbers]


@pytest.mark.parametrize(
    "cells",
    [
        ["2025-01-31", "2025-02-03"],
        ["2025-01", " 2025-02 "],
        ["2025-01-31T23:30:00-05:00", "2025-02-03 00:10:00.5Z"],
        ["2025/01/31", "2025/02/03"],
        ["31/01/2025", "03/02/2025"],
        ["1/31/2025 9:05", "2/3/2025 17:00"],
        ["1/31/2025 9:05 AM", "2/3/2025 5:00 PM"],
        ["31.01.25", "03.02.25"],
        ["31 Jan 2025", "3 Feb 2025"],
        ["January 31, 2025", "February 3, 2025"],
        ["Fri, 31 Jan 2025 23:30:00 -0500", "Mon, 03 Feb 2025 01:00:00 +0900"],
        [date(2025, 1, 31), datetime(2025, 2, 3, 12)],
        [45688, "45691.5"],
        [20250131, 20250203.0],
    ],
)
def test_dates_are_read_as_written(cells):
    assert groups([*cells, None, ""], "month") == ["2025-01", "2025-02", "(blank)", "(blank)"]


def test_each_period():
    periods = [groups(["2024-12-31"], own)[0] for own in ("week", "month", "quarter", "year")]
    assert periods == ["2025-W01", "2024-12", "2024-Q4", "2024"]


def test_case_and_spaces_make_no_group_and_numbers_are_in_order():
    assert groups(["North", "north ", "North", "South"]) == ["North", "North", "North", "South"]
    assert group_by("shop", [10, 9, 2.0]).names == ["2", "9", "10"]


@pytest.mark.parametrize(
    ("cells", "period", "message"),
    [
        (["2025-01-31", "last week"], "month", "such as 'last week'"),
        (["03/04/2025", "05/06/2025"], "month", "day or with the month"),
        (["17", "450"], "month", "cannot be read as dates"),
        (["", None], "month", "is empty"),
        (range(1_000), None, "1,000 groups"),
        ([f"{year}-01-10" for year in range(1800, 2025)], "week", "longer period"),
    ],
)
def test_a_column_that_makes_no_sense_is_refused(cells, period, message):
    with pytest.raises(GeflError, match=message):
        group_by("when", cells, period)


def test_a_column_is_named_with_or_without_a_period():
    headings = ["text", "Date", "dc:year"]
    assert column_and_period("date:Month", headings, "d.csv") == (1, "month")
    assert column_and_period("dc:year", headings, "d.csv") == (2, None)
    for by, message in ("Dates", "Did you mean 'Date'"), ("date:day", "week, month"):
        with pytest.raises(GeflError, match=message):
            column_and_period(by, headings, "d.csv")
