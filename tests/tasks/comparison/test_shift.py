from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import spearmanr

import graphclust as gc
from graphclust.tasks.comparison.company import BLOCKS, MOST_USES, Company, matched_neighbors

WORDS = [f"w{i}" for i in range(120)]


def speeches(rng, n=80, rates=None, moved=()):
    """Texts whose sentences each hold one of `WORDS`, with some of its own company and some common words.

    The words' frequencies run from about 15 to 1,500, and each text has favourite words and pet phrases.
    The `moved` words take other company in three uses of four.
    """
    shares = 1 / np.arange(1, 121) * [(rates or {}).get(word, 1) for word in WORDS]
    texts = []
    for _ in range(n):
        bias, pets = shares * rng.gamma(2, size=120), rng.integers(5, size=120)
        heads = rng.choice(120, 100, p=bias / bias.sum())
        own = np.where(rng.random((100, 3)) < 0.3, pets[heads, None], rng.integers(5, size=(100, 3)))
        own += 5 * (np.isin(heads, [WORDS.index(word) for word in moved]) & (rng.random(100) < 0.75))[:, None]
        common = rng.integers(50, size=100).tolist()
        rows = zip(heads.tolist(), own.tolist(), common, strict=True)
        texts.append(" ".join(f"w{w} c{w}x{a} c{w}x{b} c{w}x{c} any{k}!" for w, (a, b, c), k in rows))
    return texts


def shifts(first, second, **options):
    """The rows of `WORDS`, in the table's order."""
    table = gc.word_shifts({1: first, 2: second}, tokenizer=gc.Tokenizer(), top=None, **options)
    rows = (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
    return {row["term"]: row for row in rows if row["term"] in WORDS}


def test_between_shuffled_groups_no_word_shifts_and_frequency_plays_no_part():
    rng, rows = np.random.default_rng(0), []
    texts = speeches(rng, 160)
    for cut in (80, 80, 40, 120):  # Groups of unequal size too.
        rng.shuffle(texts)
        rows += shifts(texts[:cut], texts[cut:], fdr=1).values()
    assert len(rows) > 300
    assert min(row["q"] for row in rows) > 0.05
    counts = [row["first_count"] + row["second_count"] for row in rows]
    assert abs(spearmanr(counts, [row["shift"] for row in rows])[0]) < 0.1


@pytest.mark.parametrize("seed", range(2))
def test_planted_changes_lead_at_any_frequency_and_changes_of_frequency_do_not_show(seed):
    rng, moved = np.random.default_rng(seed), ["w0", "w4", "w12", "w30"]
    rates = {"w1": 0.05, "w6": 0.2, "w20": 10, "w50": 30, "w4": 0.3}
    found = shifts(speeches(rng), speeches(rng, rates=rates, moved=moved), fdr=1)
    assert set(list(found)[:4]) == set(moved) == {word for word, row in found.items() if row["q"] <= 0.05}
    assert found["w0"]["first_count"] > 20 * found["w30"]["first_count"]
    assert np.ptp([found[word]["shift"] for word in moved]) < 0.3
    assert found["w50"]["second_count"] > 10 * found["w50"]["first_count"]
    assert max(found[word]["shift"] for word in rates if word not in moved) < 0.1
    assert set(found["w12"]["first_neighbors"].split(", ")[:5]) == {f"c12x{i}" for i in range(5)}
    assert set(found["w12"]["second_neighbors"].split(", ")[:5]) == {f"c12x{i}" for i in range(5, 10)}


def test_what_one_text_repeats_is_no_shift():
    rng = np.random.default_rng(0)
    assert shifts(speeches(rng), [*speeches(rng), "w9 red herring! " * 300]) == {}


def test_two_single_texts_can_be_compared():
    rng = np.random.default_rng(0)
    found = shifts([" ".join(speeches(rng, 40))], [" ".join(speeches(rng, 40, moved=["w5"]))])
    assert list(found) == ["w5"]


@pytest.mark.parametrize(("seed", "n_units"), [(0, 30), (1, 300), (2, 9000)])
def test_the_kernel_agrees_with_a_plain_count(seed, n_units):
    rng = np.random.default_rng(seed)
    offsets = np.append(0, np.cumsum(rng.integers(8, size=n_units)))
    ids, blocks = rng.integers(5, size=offsets[-1], dtype=np.int32), rng.integers(2 * BLOCKS, size=n_units)
    uses, rows = np.flatnonzero(ids == 0), np.full(5, -1)
    units = np.searchsorted(offsets, uses, side="right") - 1
    held = [np.flatnonzero(blocks[units] == block) for block in range(2 * BLOCKS)]
    ranked = [sorted(half, key=len, reverse=True) for half in (held[:BLOCKS], held[BLOCKS:])]
    expected = Counter()
    for pair, both in enumerate(zip(*ranked, strict=True)):
        quota = min(*map(len, both), MOST_USES)
        for side, k in product((0, 1), range(1, quota + 1)):
            i = both[side][-(-k * len(both[side]) // quota) - 1]
            near = (p for p in range(offsets[units[i]], offsets[units[i] + 1]) if abs(p - uses[i]) <= 2)
            expected.update((side, ids[p], pair) for p in near if ids[p])
    terms, counts = matched_neighbors(uses, units, blocks, ids, offsets, 2, rows)
    assert {(s, terms[t], p): counts[s, t, p] for s, t, p in np.argwhere(counts)} == expected
    assert (rows == -1).all()


def test_the_moments_are_those_over_all_swaps():
    first, second = np.random.default_rng(0).poisson([[[2]], [[1]]], (2, 9, 6)).astype(float)

    def across(blocks):
        return sum(blocks[:, i] @ blocks[:, j] for i in range(6) for j in range(6) if i != j)

    swapped = np.array([across((first - second) * signs) for signs in product((1, -1), repeat=6)])
    total, deviation = swapped[0], swapped.std()
    shift = (total - deviation) / (across(first) + across(second))
    expected = shift, total / deviation, np.mean(swapped**3) / deviation**3
    assert Company(np.arange(9), first, second).figures() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": [1, 2, 3]}, "two groups, not 3"),
        ({"by": [1, 2, 2]}, "no word has 10 uses"),
        ({"by": [1, 2, 2], "fdr": 0}, "fdr"),
        ({"by": [1, 2, 2], "window": 0}, "window"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(gc.InputError, match=message):
        gc.word_shifts(["green tea"] * 3, **options)
