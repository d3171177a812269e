from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import graphclust as gc


def test_the_figures_are_those_of_each_terms_contingency_table():
    rng = np.random.default_rng(0)
    words, by = [f"w{i}" for i in range(30)] + ["the"], rng.choice(["a", "b", "c", ""], 200).tolist()
    habits = {group: rng.dirichlet(np.ones(31) / 2) for group in sorted(set(by))}
    texts = [rng.choice(words, rng.integers(20), p=habits[group]).tolist() for group in by]
    expected = []
    for group in "abc":
        own = [text for text, name in zip(texts, by, strict=True) if name == group]
        rest = [text for text, name in zip(texts, by, strict=True) if name not in (group, "")]
        here, there = (Counter(word for text in part for word in text) for part in (own, rest))
        n, m, rows = here.total(), there.total(), []
        for word in sorted(set(here) - {"the"}):  # A stop word is not listed, but counts in the sizes.
            k, j = here[word], there[word]
            g2 = chi2_contingency([[k, n - k], [j, m - j]], correction=False, lambda_="log-likelihood")[0]
            if k / n > j / m and g2 >= 6.63:
                ratio, items = np.log2(k / n / ((j or 0.5) / m)), sum(word in text for text in own)
                rows.append((group, word, k, round(g2, 2), round(ratio, 2), j, items))
        expected += sorted(rows, key=lambda row: -row[3])
    table = gc.key_terms(map(" ".join, texts), by=by, language="en", top=None)
    assert len(expected) > 15
    assert list(zip(*table.values(), strict=True)) == expected


def test_a_dict_keeps_its_order_and_agrees_with_by():
    south, north = ["hot coffee 7. Good."] * 9, ["hot tea", ""] * 9
    table = gc.key_terms({"south": iter(south), "north": north}, top=1, numbers=False)
    assert (table["group"], table["term"]) == (["south", "north"], ["coffee", "tea"])
    turned = gc.key_terms(south + north, by=[2] * 9 + [1] * 18, top=1, numbers=False)
    assert turned["keyness"] == table["keyness"][::-1]
    assert gc.key_terms({"south": south, "north": north}, min_freq=10)["term"] == []


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (["a", "b"], {}, "give a dict"),
        (["a", "b"], {"by": "xy"}, "give a dict"),
        ({"x": ["a"], "y": ["b"]}, {"by": [1, 2]}, "give a dict"),
        ({"x": "a text", "y": "another"}, {}, "collection of texts"),
        (["a", "b"], {"by": ["x", None]}, r"two groups, not 1 \(x\)"),
        (["a", "b"], {"by": [1, 2, 3]}, "3 group values for 2 texts"),
        ({"x": ["a"], "y": []}, {}, "'y' holds no words"),
        ({"x": ["a"], "y": ["b"]}, {"top": 0}, "top"),
    ],
)
def test_bad_input(corpus, options, message):
    with pytest.raises(gc.InputError, match=message):
        gc.key_terms(corpus, **options)
