"""Each topic's share of the documents of a group, or of a span of time."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
from dateutil.parser import parse, parserinfo

from graphclust.core.errors import InputError, is_missing
from graphclust.core.overview import counted
from graphclust.core.types import Array

MAX_BINS = 36
# The part of a value that gives the day: three numbers, or words up to the year. The rest is the time of day.
_DAY = re.compile(r"\d+([-/.])\d\d?\1\d+(?![^T, ])|.{0,20}[A-Za-z]{3}.{0,20}?\b\d{4}\b")
_TIME_BEFORE_YEAR = re.compile(r" \d\d:\S+ \S+(?= \d{4}$)")  # as in "Wed Jan 10 20:19:24 +0000 2024"
_BINS = (
    lambda day: day.isoformat(),
    lambda day: (day - timedelta(day.weekday())).isoformat(),  # the week's Monday
    lambda day: f"{day.year}-{day.month:02}",
    lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    lambda day: str(day.year),
)
_BIN_DAYS = (1, 7, 30.5, 91.5)


def group_shares(labels: Array, groups: Iterable[Any]) -> dict[str, list[Any]]:
    """The columns group, cluster, size and share, with a row for each group and each cluster, -1 last."""
    values = [] if isinstance(groups, str) else list(groups)
    if len(values) != len(labels):
        raise InputError(
            f"there are {counted(len(values), 'group value')} for {counted(len(labels), 'document')}; "
            "give one for each"
        )
    names = group_names(values)
    totals, sizes = Counter(names), Counter(zip(names, labels.tolist(), strict=True))
    clusters = sorted(np.unique(labels).tolist(), key=lambda cluster: (cluster < 0, cluster))
    rows = [(group, cluster) for group in sorted(totals, key=_natural) for cluster in clusters]
    return {
        "group": [group for group, _ in rows],
        "cluster": [cluster for _, cluster in rows],
        "size": [sizes[row] for row in rows],
        "share": [sizes[row] / totals[row[0]] for row in rows],
    }


def group_names(given: Iterable[Any]) -> list[str]:
    """The values as text. Dates become days, weeks, months, quarters or years, so as to make few bins."""
    values = ["" if is_missing(value) or str(value) == "NaT" else str(value).strip() for value in given]
    if not (days := _dates(set(values) - {""})):
        return values
    span = (max(days.values()) - min(days.values())).days
    name = _BINS[sum(span / length >= MAX_BINS for length in _BIN_DAYS)]
    return [value and name(days[value]) for value in values]


def _dates(values: set[str]) -> dict[str, date]:
    """The day of each value, if all are dates. The whole column has the day first, or else the month."""
    texts = {}
    for value in values:
        if not (match := _DAY.match(_TIME_BEFORE_YEAR.sub("", value))):
            return {}
        texts[value] = match[0]
    readings = []
    has_dots = all("." in text for text in texts.values())  # 05.04.2020 always has the day first.
    for day_first in [True] if has_dots else [True, False]:
        with suppress(ValueError, OverflowError):
            days = {text: _parsed(text, day_first) for text in set(texts.values())}
            readings.append({value: days[text] for value, text in texts.items()})
    if len(readings) > 1 and readings[0] != readings[1]:
        example = min(value for value in values if readings[0][value] != readings[1][value])
        raise InputError(f"the date {example} may have the day or the month first; write dates as YYYY-MM-DD")
    return readings[0] if readings else {}


def _parsed(text: str, day_first: bool) -> date:
    """The day that `text` states. Raises ValueError where dateutil would fill in a part or swap two."""
    first = re.split("[-/.]", text)[0]
    is_numeric = not any(map(str.isalpha, text))
    is_year_last = is_numeric and len(first) < 4
    day_first = is_year_last and day_first
    day, again = (
        parse(text, default=default, dayfirst=day_first, fuzzy=True, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
    )
    if is_numeric:
        is_stated = int(first) == (day.day if day_first else day.month if is_year_last else day.year)
    else:
        is_stated = parserinfo.MONTHS[day.month - 1][0].lower() in text.lower()
    if day != again or not is_stated or day.year not in map(int, re.findall(r"\d{4}", text)):
        raise ValueError(text)
    return day


def _natural(name: str) -> tuple[bool, list[Any]]:
    """Sorts "week 9" before "week 10", and no value last."""
    return not name, [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d{1,18})", name))]
