from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from graphclust import InputError
from graphclust.tasks.documents.shares import group_shares
from graphclust.tasks.groups import group_names


def test_every_group_has_every_cluster_in_a_natural_order():
    shares = group_shares(np.array([0, 1, -1, 0]), ["week 10", "week 9", None, "week 9"])
    assert shares["group"][::3] == ["week 9", "week 10", ""]
    assert shares["cluster"] == [0, 1, -1] * 3
    assert shares["share"] == [0.5, 0.5, 0, 1, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["2024-01-05T09:30:00Z", "2024-01-20 10:00"], ["2024-01-05", "2024-01-20"]),
        ([date(2024, 1, 5), datetime(2024, 4, 4, 12)], ["2024-01-01", "2024-04-01"]),
        (pd.to_datetime(["2024-01-05", None, "2025-06-30"]), ["2024-01", "", "2025-06"]),
        (["05.04.2020", "01.12.2024"], ["2020-Q2", "2024-Q4"]),
        (["1/25/2000", "3/4/2024"], ["2000", "2024"]),
        (["5 Jan 2024", "January 21st, 2024", "07-Jan-2024"], ["2024-01-05", "2024-01-21", "2024-01-07"]),
        (["Mon, 8 Jan 2024 10:00 +0100", "Wed Jan 10 20:19:24 +0000 2024"], ["2024-01-08", "2024-01-10"]),
        (["2024/1/5 下午3:00", "Tues, 9 Jan 2024", "25/1/2024"], ["2024-01-05", "2024-01-09", "2024-01-25"]),
        (["1/25/2000", "25/1/2000"], ["1/25/2000", "25/1/2000"]),
        *(([text], [text]) for text in ("5 cats 2024", "Jan 2024", "week 3 of 5 2024", "1.2.3", "20240105")),
        ([2023, 2024], ["2023", "2024"]),
        ([2023, "NA", "n.d."], ["2023", "", ""]),
        (["5 Jan 2024", "#N/A"], ["2024-01-05", ""]),
        (["EU", "NA"], ["EU", "NA"]),
        (["2024-01-05", "soon"], ["2024-01-05", "soon"]),
    ],
)
def test_dates_are_binned_by_their_span(values, names):
    assert group_names(values) == names


def test_unclear_dates_and_missing_values_are_refused():
    for values in ["03/04/2024", "05/06/2024"], ["03/03/2024", "05.06.2024"], ["3-4-2024", "2024-01-25"]:
        with pytest.raises(InputError, match="day or the month first"):
            group_names(values)
    with pytest.raises(InputError, match="1 group value for 2 documents"):
        group_shares(np.zeros(2, int), ["a"])
