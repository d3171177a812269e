"""What the four tasks have in common."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import NotFittedError

from graphclust.core.errors import InputError
from graphclust.core.overview import Overview
from graphclust.core.types import Array


class _NotFittedError(InputError, NotFittedError):
    """Both what graphclust's users catch, and what scikit-learn's do."""


class Task(ClusterMixin, BaseEstimator):
    """A scikit-learn estimator over texts that can describe its clusters and be saved.

    Attributes
    ----------
    n_clusters_ : int
        The number of clusters found.
    labels_ : array of int
        Each training item's cluster, numbered largest first, or -1. A loaded model has none.
    overview_ : Overview
        The clusters as people are shown them. A loaded model has none.
    """

    n_clusters_: int
    labels_: Array
    overview_: Overview

    def to_state(self) -> dict[str, Any]:
        """All that `predict` needs, as nested JSON values, numeric arrays and CSR arrays."""
        raise NotImplementedError

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a fitted model from `to_state`, checking that its parts fit together."""
        raise NotImplementedError

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_clusters_"):
            raise _NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        if not hasattr(self, "overview_"):
            return super()._repr_mimebundle_(**kwargs)
        from graphclust.viz.notebook import overview_html

        return {"text/plain": repr(self), "text/html": overview_html(self.overview_)}
