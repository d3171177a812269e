import numpy as np
import pytest

from graphclust.clustering.bipartite.reassignment import reassign
from graphclust.tasks.languages.discovery.distance import MIN_DISTANCE, Distances


@pytest.fixture
def distance(invented, read):
    def between(first, second, sizes=(500, 500)):
        texts, truth = invented.corpus([first, second], sizes)
        lines = read(texts).lines()
        distances = Distances(lines, truth, reassign(lines, lines.model, truth).rates)
        assert distances.between(0, 1) == distances.between(1, 0)
        return distances.between(0, 1)

    return between


@pytest.mark.parametrize("sizes", [(40, 40), (500, 500), (2000, 40)])
def test_topics_are_close_and_languages_apart_at_any_size(invented, distance, sizes):
    words = invented.vocabulary(0)
    assert distance(words, words, sizes) < 0.2
    assert distance(*invented.topics(words, 2), sizes) < MIN_DISTANCE
    assert distance(words, invented.vocabulary(1), sizes) > MIN_DISTANCE


def test_respelt_words_count_for_more_than_replaced_ones(invented, distance):
    words = invented.vocabulary(0)
    replaced = [words[-rank] if rank % 3 == 1 and rank < 100 else word for rank, word in enumerate(words)]
    assert distance(words, replaced) < MIN_DISTANCE < distance(words, invented.relative(words))


def test_accents_count_for_less_than_letters(invented, distance):
    words = invented.vocabulary(0)
    accented = [word + "\u0301" * (rank % 3 == 1) for rank, word in enumerate(words)]
    assert distance(words, accented) < distance(words, invented.relative(words)) - 1


def test_the_distance_of_two_lines_that_share_nothing_is_finite(read):
    lines, labels = read(["a", "б"]).lines(), np.arange(2)
    assert np.isfinite(Distances(lines, labels, reassign(lines, lines.model, labels).rates).between(0, 1))
