import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust.graphs.repeats.forms import Form, covered, find_forms
from graphclust.graphs.repeats.shingles import PAD, WIDTH

TEXTS = [[f"w{word}" for word in row] for row in np.random.default_rng(0).integers(500, size=(40, 8))]


@given(st.lists(st.lists(st.sampled_from("ab"), max_size=6), min_size=1, max_size=8), st.integers(2, 4))
def test_recurring_shingles_match_a_plain_count(shingled, texts, least):
    holders = {}
    for number, text in enumerate(texts):
        padded = [None] * PAD + text + [None] * PAD
        for start in range(len(text) + PAD):
            if any(shingle := tuple(padded[start : start + WIDTH])):
                holders.setdefault(shingle, set()).add(number)
    stream = shingled(texts)
    graph, starts = stream.recurring(least)
    is_blank = (stream.words[starts[:, None] + np.arange(WIDTH)] == stream.blank).all(axis=1)
    # With an empty text between two others, a run of blanks recurs too.
    found = [np.flatnonzero(row).tolist() for row in graph.toarray()[~is_blank]]
    assert sorted(found) == sorted(sorted(held) for held in holders.values() if len(held) >= least)


@pytest.mark.parametrize(
    "template",
    ["dear team {0} {1}", "{0} click here to read more {1}", "sent by {0} on behalf of the {1} regards"],
)
def test_a_form_covers_its_own_words_wherever_it_stands(shingled, template):
    texts = [template.format(" ".join(text[:4]), " ".join(text[4:])).split() for text in TEXTS]
    old, new = shingled(texts[:20] + TEXTS[20:30]), shingled([*texts[30:], ["read", "by", "team"]])
    (finding,) = find_forms(old, np.arange(len(old.codes)) != old.blank)
    assert finding.holders.tolist() == list(range(20))
    is_covered = new.unpadded(covered(new, [Form.from_state(finding.form.to_state())]))
    assert is_covered.tolist() == [word[0] != "w" for text in texts[30:] for word in text] + [False] * 3
