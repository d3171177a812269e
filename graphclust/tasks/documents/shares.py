"""Each topic's share of the documents of a group, or of a span of time."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.overview import counted
from graphclust.core.types import Array
from graphclust.tasks.groups import group_names, natural_order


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
    rows = [(group, cluster) for group in sorted(totals, key=natural_order) for cluster in clusters]
    return {
        "group": [group for group, _ in rows],
        "cluster": [cluster for _, cluster in rows],
        "size": [sizes[row] for row in rows],
        "share": [sizes[row] / totals[row[0]] for row in rows],
    }
