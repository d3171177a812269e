"""A fitted model as the JSON values and arrays of a saved file."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.matrices import checked_csr
from graphclust.tasks.languages.corpus.forms import Wrappers
from graphclust.tasks.languages.corpus.word_sets import WordList
from graphclust.tasks.languages.examples import check_names
from graphclust.tasks.languages.labelling.language_models import LanguageModels
from graphclust.tasks.languages.labelling.word_vote import WordVote


def model_state(model: LanguageModels) -> dict[str, Any]:
    """The words and their counts in each language, and what the default method adds to those."""
    method = "classic" if isinstance(model, WordVote) else "refined"
    state = {"method": method, "words": list(model.words), "counts": model.counts, "sizes": model.sizes}
    if method == "refined":
        names = None if model.names is None else list(model.names)
        state |= {"switch_rate": model.switch_rate, **model.repeats.to_state(), "names": names}
    return state


def stored_model(state: Mapping[str, Any]) -> LanguageModels:
    """The inverse of `model_state`."""
    words, counts, sizes = WordList(state["words"]), checked_csr(state["counts"]), np.asarray(state["sizes"])
    numbers = np.concatenate([sizes, counts.data])
    _check(
        counts.shape == (len(sizes), len(words))
        and min(counts.shape) > 0
        and len({word for word in words if isinstance(word, str) and word}) == len(words)
        and bool(np.all((numbers >= 1) & (numbers < 2**63)))
    )
    if state["method"] == "classic":
        return WordVote(words, counts, sizes)
    names = None if state["names"] is None else tuple(state["names"])
    _check(0 < state["switch_rate"] < 1 and (names is None or len(names) == len(sizes)))
    check_names([name for name in names or () if name != ""])
    return LanguageModels(
        words, counts, sizes, float(state["switch_rate"]), Wrappers.from_state(state), names
    )


def _check(fits: bool) -> None:
    if not fits:
        raise InputError("the saved words and counts do not fit together; save the model again")
