import sys
from collections import Counter
from importlib.util import find_spec, module_from_spec

import pytest
from hypothesis import HealthCheck, settings

from graphclust.core.distributed import connect

# Seeded and quick. No deadline, since a first call compiles its kernel.
settings.register_profile(
    "graphclust",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("graphclust")


@pytest.fixture
def fresh_package(monkeypatch):
    """`import graphclust` gives what a new interpreter would, without the submodules of earlier imports."""
    spec = find_spec("graphclust")
    spec.loader.exec_module(package := module_from_spec(spec))
    monkeypatch.setitem(sys.modules, "graphclust", package)
    return package


@pytest.fixture
def tiny_shares(monkeypatch):
    """Call it to have three threads share even the smallest job, and texts be read in many blocks."""

    def start():
        monkeypatch.setattr("graphclust.core.threads.usable_cores", lambda: 3)
        monkeypatch.setattr("graphclust.text.scanning.BLOCK_SIZE", 4000)
        for name, module in list(sys.modules.items()):
            if name.startswith("graphclust.") and "ENTRIES_AT_ONCE" in vars(module):
                monkeypatch.setattr(module, "ENTRIES_AT_ONCE", 500)

    return start


@pytest.fixture(scope="session")
def client():
    """A Dask cluster of two worker processes on loopback."""
    with connect("local", 2) as client:
        yield client


@pytest.fixture(scope="session")
def word_probability():
    """The slow reference: the probability of a word, from a Counter of words."""

    def grams(word):
        padded = ["edge", *word[:24], "edge"]
        for end in range(2, len(padded) + 1):
            yield [tuple(padded[start:end]) for start in range(end - 1, max(end - 4, 0) - 1, -1)]

    def probability(word, counts, left_out=False):
        seen = Counter(gram for known in counts for ending in grams(known) for gram in ending)
        seen[()] = sum(count for gram, count in seen.items() if len(gram) == 1)
        less, spelt = left_out and counts[word] == 1, 1.0
        for ending in grams(word):
            chance = 1 / 256
            for gram in ending:
                chance = (seen[gram] - less + 10 * chance) / (seen[gram[:-1]] - less + 10)
            spelt *= chance
        return (max(counts[word] - left_out - 0.7, 0) + (1 + 0.7 * len(counts)) * spelt) / (
            1 + counts.total()
        )

    return probability
