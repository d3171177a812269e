"""Applying a fitted task to many texts on a Dask cluster."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from graphclust.core.distributed import cluster_map, shards_of
from graphclust.core.types import Texts
from graphclust.tasks.base import Task

T = TypeVar("T", bound=Task)


def on_cluster(apply: Callable[[T, Texts], Any], model: T, texts: Texts, client: Any) -> Any:
    """``apply(model, texts)``, shard by shard on the workers. It must judge each text by itself.

    Its result is an array, a list, or a tuple or mapping of those. The shards' results are joined end to end.
    """
    model._check_fitted()
    light = type(model)(**model.get_params(deep=False) | {"n_jobs": 1})._keep(model._model, model.n_clusters_)
    return _joined(list(cluster_map(client, _applied, shards_of(texts, client), apply, light)))


def _applied(shard: Texts, apply: Callable[[T, Texts], Any], model: T) -> Any:
    return apply(model, shard)


def _joined(parts: list[Any]) -> Any:
    if isinstance(parts[0], Mapping):
        return {name: _joined([part[name] for part in parts]) for name in parts[0]}
    if isinstance(parts[0], tuple):
        return tuple(_joined(list(column)) for column in zip(*parts, strict=True))
    return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else list(chain.from_iterable(parts))
