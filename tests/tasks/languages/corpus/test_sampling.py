import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from graphclust import LanguageSeparator, write_report
from graphclust.tasks.languages.corpus import sampling
from graphclust.tasks.languages.corpus.sampling import Sample


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE", 20_000)
    monkeypatch.setattr(sampling, "MISFITS", 100)
    monkeypatch.setattr(sampling, "EXCERPT", 500)


def test_the_sample_is_bounded_and_even():
    texts = [f"line {i:05}" for i in range(30_000)]
    sample = Sample.of(iter(texts), np.random.default_rng(0))
    assert (sample.total, sample.is_whole) == (30_000, False)
    assert sample.items == [texts[row] for row in sample.rows]
    assert len(sample.items) == 20_000 // 11
    assert np.bincount(sample.rows // 10_000) == pytest.approx(606, rel=0.15)


def test_long_texts_are_sampled_in_excerpts():
    sample = Sample.of(["a" * 100_000, ["b"] * 20_000, ""], np.random.default_rng(0))
    assert set(sample.rows) >= {0, 1}
    assert max(map(len, sample.items)) <= 500


@pytest.mark.parametrize("k", [None, 3])
def test_a_language_that_the_sample_misses_is_found_among_the_misfits(invented, tmp_path, k):
    texts, truth = invented.corpus([invented.vocabulary(seed) for seed in range(3)], [6000, 4000, 25])
    model = LanguageSeparator(k).fit(texts)
    assert model.n_clusters_ == 3
    assert adjusted_rand_score(truth, model.labels_) > 0.99
    assert np.mean(model.labels_[truth == 2] == 2) > 0.9
    assert np.array_equal(model.predict(texts), model.labels_)

    overview = model.overview_
    assert list(map(len, overview.members)) == np.bincount(model.labels_[model.labels_ >= 0]).tolist()
    assert all(overview.text(members[0]) == texts[members[0]] for members in overview.members)
    assert all(
        word in texts[row]
        for row in model.graphs_["words"]
        if isinstance(row, int)
        for word in model.graphs_["words"][row]
    )
    write_report(model, tmp_path / "report.html")


def test_a_budget_and_a_cluster_change_nothing(invented, client):
    texts, _ = invented.corpus([invented.vocabulary(seed) for seed in range(2)], [4000] * 2)
    plain, spilt = LanguageSeparator().fit(texts), LanguageSeparator(memory="1M").fit(texts)
    assert isinstance(spilt._findings.verdict.labels, np.memmap)
    for other in spilt, LanguageSeparator().fit(texts, client=client):
        np.testing.assert_equal(tuple(other._findings.verdict), tuple(plain._findings.verdict))
