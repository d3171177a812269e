import math
import os
import signal
import tempfile
from collections import Counter
from itertools import permutations

import dask
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from graphclust import Corpus, InputError, Tokenizer, communities, cooccurrence_graph, leiden, sample
from graphclust.core.convert import as_arrays
from graphclust.core.distributed import Job, connect, shard_weights, shards_of
from graphclust.core.view import as_networkx
from graphclust.graphs.cooccurrence import sharding, shuffling
from graphclust.graphs.cooccurrence.linking import Rules
from graphclust.graphs.pruning import among_strongest
from graphclust.graphs.shelf import parse_size
from graphclust.graphs.significance import MEASURES, association
from graphclust.io.files import write_lines
from graphclust.text import scanning

corpora = st.lists(st.lists(st.sampled_from("abcdefghij"), max_size=7), max_size=30)


def weight_of(measure, k, a, b, n):
    expected = a * b / n
    if measure == "count":
        return k
    if measure == "log-likelihood":
        table = [[k, a - k], [b - k, n - a - b + k]]
        return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    return {
        "poisson": -stats.poisson.logpmf(k, expected) / math.log(n),
        "pmi": math.log2(k / expected),
        "npmi": math.log(k / expected) / -math.log(k / n),
        "dice": 2 * k / (a + b),
        "jaccard": k / (a + b - k),
        "association-strength": k * n / (a * b),
    }[measure]


def slow_edges(corpus, window, measure, min_freq, min_pair_count):
    if window == "sentence":
        pairs = Counter(pair for sentence in corpus for pair in permutations(set(sentence), 2))
        margins, total = Counter(w for s in corpus for w in set(s)), sum(map(bool, corpus))
    else:
        near = (
            (s[i], s[j]) for s in corpus for i, j in permutations(range(len(s)), 2) if abs(i - j) <= window
        )
        pairs = Counter(near)
        margins, total = Counter(a for a, _ in pairs.elements()), pairs.total()
    frequency = Counter(word for sentence in corpus for word in sentence)
    return {
        (a, b): (pytest.approx(weight_of(measure, k, margins[a], margins[b], total), rel=1e-5), k)
        for (a, b), k in pairs.items()
        if a < b
        and k >= min_pair_count
        and min(frequency[a], frequency[b]) >= min_freq
        and (measure == "count" or k * total > margins[a] * margins[b])
    }


def contents(G):
    return list(G.nodes(data=True)), list(G.edges(data=True))


@pytest.fixture(scope="module")
def zipfian():
    rng = np.random.default_rng(0)
    return [
        " ".join(f"w{n}" for n in rng.zipf(1.3, rng.integers(25)) % 400 + i % 7 * 100) for i in range(5000)
    ]


@given(
    corpora,
    st.sampled_from(["sentence", 1, 3]),
    st.sampled_from(MEASURES),
    st.integers(1, 6),
    st.integers(1, 3),
)
def test_edges_agree_with_slow_counting(corpus, window, measure, min_freq, min_pair_count):
    options = {"window": window, "measure": measure, "min_freq": min_freq, "min_pair_count": min_pair_count}
    G = cooccurrence_graph(corpus, threshold=0, **options)
    assert {(a, b): (d["weight"], d["count"]) for a, b, d in G.edges(data=True)} == slow_edges(
        corpus, **options
    )
    assert dict(G.nodes(data="frequency")) == {w: sum(s.count(w) for s in corpus) for e in G.edges for w in e}


def test_only_log_likelihood_has_a_default_threshold():
    corpus = [["a", "b"]] * 2 + [["c", "d"]] * 2 + [["e", "f"]]  # G² is 6.73 here, and 5.55 without the last
    assert list(cooccurrence_graph(corpus).edges) == [("a", "b"), ("c", "d")]
    assert len(cooccurrence_graph(corpus[:4])) == 0
    assert len(cooccurrence_graph(corpus[:4], measure="pmi")) == 4


def test_a_count_keeps_the_pairs_that_chance_explains():
    G = cooccurrence_graph(["the tea", "the cup", "the cup of tea"] * 2, measure="count")
    assert G["the"]["tea"]["weight"] == 4 and G["cup"]["tea"]["weight"] == 2 and len(G.edges) == 6


def test_log_likelihood_keeps_its_digits_on_a_huge_corpus():
    assert association("log-likelihood", 3, 1e6, 1e6, 1e12) == pytest.approx(6 * math.log(3) - 4, rel=1e-5)


def strongest_edges(graph, n):
    sources, targets, slots = graph.edges()
    kept = among_strongest(sources, targets, graph.weights[slots], n)
    return graph.from_edges(graph.nodes, sources[kept], targets[kept], graph.weights[slots[kept]])


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.integers(1, 3)), max_size=60),
    st.integers(1, 5),
)
def test_pruning_keeps_the_strongest_of_either_end(edges, n):
    G = nx.empty_graph(10)
    G.add_weighted_edges_from(edges)
    ranked = {u: sorted(G[u], key=lambda v, u=u: (-G[u][v]["weight"], v)) for u in G}
    pruned = strongest_edges(as_arrays(G), n)
    expected = {pair for u in G for v in ranked[u][:n] for pair in ((u, v), (v, u))}
    assert set(zip(pruned.rows.tolist(), pruned.indices.tolist(), strict=True)) == expected


def test_pruning_in_pieces_equals_pruning_the_whole(zipfian, monkeypatch):
    expected = strongest_edges(as_arrays(cooccurrence_graph(zipfian)), 3)
    monkeypatch.setattr("graphclust.graphs.cooccurrence.builder.WORK_AT_ONCE", 9000)
    assert (as_arrays(cooccurrence_graph(zipfian, n_neighbors=3)).matrix() != expected.matrix()).nnz == 0


def test_words_are_linked_within_sentences_and_named_by_real_forms():
    texts = iter(["Rivers flooded. Ponies graze."] * 5 + ["The river floods."])
    G = cooccurrence_graph(texts, tokenizer=Tokenizer("en", stem=True))
    assert list(G.edges(data="count")) == [("flooded", "rivers", 6), ("graze", "ponies", 5)]


def test_around_keeps_a_neighbourhood_or_says_why_not():
    texts = ["a b c", "c d", "e f", "g h", "i j"] * 20 + ["rare"]
    G = cooccurrence_graph(texts, around="B")
    assert list(G) == ["b", "a", "c"] and G.number_of_edges() == 3
    assert list(cooccurrence_graph(texts, around=["f", "b", "B", "a"])) == ["f", "b", "a", "c", "e"]
    for word, cause in (
        ("rare", "frequency is 1"),
        ("zz", "not in the corpus"),
        ("a b", "2 tokens"),
        ("!", "no word"),
    ):
        with pytest.raises(InputError, match=cause):
            cooccurrence_graph(texts, around=word)


@pytest.mark.parametrize("way", ["memory", "disk", "dask"])
def test_an_overlong_sentence_is_refused_by_its_place(way, request):
    how = (
        {"client": request.getfixturevalue("client")}
        if way == "dask"
        else {"memory": "1M"}
        if way == "disk"
        else {}
    )
    texts = ["a b. C d."] * 6 + ["x " * 12]
    with pytest.raises(InputError, match=r"item 7 has a sentence of 12 tokens.*`max_sentence=`"):
        cooccurrence_graph(texts, max_sentence=11, **how)
    assert len(cooccurrence_graph(texts, max_sentence=11, window=2, **how)) == 4
    assert len(cooccurrence_graph([], **how)) == len(cooccurrence_graph(["", "?"], **how)) == 0


@pytest.mark.parametrize(
    "options", [{}, {"window": 2, "min_freq": 5}, {"n_neighbors": 4, "measure": "count"}]
)
def test_every_way_of_counting_gives_the_same_graph(zipfian, options, client, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "BLOCK_SIZE", 20_000)
    (tmp_path / "c.txt").write_text("\n".join(zipfian))
    expected = contents(cooccurrence_graph(zipfian, n_jobs=1, **options))
    assert len(expected[1]) > 1000
    assert contents(cooccurrence_graph(iter(zipfian), memory="1M", **options)) == expected
    assert contents(cooccurrence_graph(zipfian, client=client, **options)) == expected
    assert contents(cooccurrence_graph(Corpus(tmp_path / "c.txt"), client=client, **options)) == expected


@pytest.mark.parametrize("options", [{}, {"window": 2, "min_freq": 5, "n_neighbors": 4}])
@pytest.mark.parametrize("n_shards", [1, 4, 11])
def test_a_shuffle_in_stages_gives_the_same_graph(zipfian, n_shards, options, monkeypatch):
    for module in sharding, shuffling:
        monkeypatch.setattr(module, "FAN_IN", 3)
    monkeypatch.setattr(shuffling, "PAIRS_AT_ONCE", 3000)
    shards, job = [[], *(zipfian[i::n_shards] for i in range(n_shards))], Job()
    given = job.given(Tokenizer()), job.given(Rules(**options))
    graph = sharding.plan(job, shards, [2, 3, *[1] * (n_shards - 1)], *given, None)
    found = as_networkx(dask.get(job.tasks, graph))
    assert contents(found) == contents(cooccurrence_graph(zipfian, **options))


def test_the_tasks_of_many_shards_are_few_and_each_takes_few_inputs():
    job = Job()
    sharding.plan(job, [[]] * 1000, [1] * 1000, "tokenizer", "rules", None)
    inputs = sorted(len(part) for task in job.tasks.values() for part in task if isinstance(part, list))
    assert len(job.tasks) < 50_000 and inputs[-2] <= shuffling.FAN_IN


def test_compressed_files_of_unequal_size_give_the_same_graph_on_dask(zipfian, client, tmp_path):
    paths = [tmp_path / "a.txt.zst", tmp_path / "b.txt.gz"]
    for path, lines in zip(paths, (zipfian[:-9], zipfian[-9:]), strict=True):
        write_lines(path, lines)
    shards = shards_of(corpus := Corpus(paths), client)
    assert [len(list(shard)) for shard in shards] == [len(zipfian) - 9, 9]
    assert shard_weights(shards, client) == [4, 1]
    assert contents(cooccurrence_graph(corpus, client=client)) == contents(cooccurrence_graph(zipfian))


def test_html_files_are_filtered_in_every_way_of_counting(client, tmp_path):
    for i, text in enumerate(["red fox", "grey owl"] * 5):
        (tmp_path / f"{i}.html").write_text(f"<p class='{text[0]}'>{text}</p>")
    for how in {}, {"memory": "1M"}, {"client": client}:
        assert list(cooccurrence_graph(Corpus(tmp_path), **how)) == ["fox", "grey", "owl", "red"]


@pytest.mark.parametrize("ending", [None, ValueError, KeyboardInterrupt])
def test_spill_files_go_away(zipfian, ending, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def texts():
        yield from zipfian
        assert any(tmp_path.iterdir())
        if ending:
            raise ending

    if ending:
        with pytest.raises(ending):
            cooccurrence_graph(texts(), memory="1M")
    else:
        cooccurrence_graph(texts(), memory="1M")
    assert not any(tmp_path.iterdir())


def test_a_killed_worker_changes_nothing(zipfian, tmp_path):
    marker, last = tmp_path / "killed", zipfian[-1]

    def fatal_split(text):
        if text == last and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return text.split()

    with connect("local", 2) as client:
        G = cooccurrence_graph(zipfian, tokenizer=fatal_split, client=client)
    assert marker.exists() and contents(G) == contents(cooccurrence_graph(zipfian))


def test_sizes():
    assert [parse_size(size) for size in ("1G", "1.5 gb", "512MiB", 2**21)] == [
        2**30,
        3 * 2**29,
        2**29,
        2**21,
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"window": 0},
        {"window": "x"},
        {"measure": "x"},
        {"min_freq": 0},
        {"threshold": math.nan},
        {"memory": "100"},
        {"memory": "much"},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        cooccurrence_graph(["a b"], **options)


@pytest.mark.parametrize("window", ["sentence", 3])
def test_threads_that_share_every_step_find_the_same_graph_and_communities(window, tiny_shares, monkeypatch):
    def found():
        G = cooccurrence_graph(Corpus(sample.path("sentences.txt")), window=window)
        return list(G.edges(data=True)), communities(G).to_dict(), leiden(G).to_dict()

    expected = found()
    tiny_shares()
    monkeypatch.setattr("graphclust.clustering.modularity.communities.THREADED_SLOTS", 100)
    assert found() == expected
