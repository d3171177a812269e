from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from graphclust import DocumentClusterer, Tokenizer
from graphclust.tasks.documents import relatedness
from graphclust.tasks.documents.litter import Litter
from graphclust.tasks.documents.wording import Wording
from graphclust.text.tokens import transcribe

RNG = np.random.default_rng(0)
TOPICS = np.arange(160) % 4
TITLES = [[f"t{topic}w{word}" for word in RNG.choice(40, 6, replace=False)] for topic in TOPICS]

#: A form is some runs of fixed words. Each is followed by a number, a choice, or a part of the text.
FORMS = st.lists(st.tuples(st.integers(1, 7), st.sampled_from(["number", "choice", "text"])), max_size=5)


def wording(texts):
    return Wording(transcribe(texts, Tokenizer(pretokenized=True)))


def cleaned(texts):
    litter = Litter.from_state(Litter().extended(wording(texts))[0].to_state())
    rest = litter.clean(wording(texts)).tokens
    return [[rest.terms[term] for term in text] for text in np.split(rest.ids, rest.offsets[1:-1])]


def filled(form, text, rng):
    words, parts = [], iter(np.array_split(text, 1 + sum(gap == "text" for _, gap in form)))
    for i, (length, gap) in enumerate(form):
        words += [f"fixed{i}x{j}" for j in range(length)]
        if gap == "text":
            words += next(parts).tolist()
        else:
            words.append(str(rng.integers(10**4)) if gap == "number" else f"choice{i}x{rng.integers(3)}")
    return words + next(parts).tolist()


@settings(max_examples=15)
@given(FORMS, st.sampled_from([0.5, 1]))
def test_any_form_leaves_the_topics_as_they_were(form, share):
    rng = np.random.default_rng(0)
    texts = [filled(form, text, rng) if rng.random() < share else text for text in TITLES]
    model = DocumentClusterer(4).fit(texts)
    assert adjusted_rand_score(TOPICS, model.labels_) > 0.95
    assert set(model.duplicate_of_) == {-1}
    assert [[word for word in text if word[0] == "t"] for text in cleaned(texts)] == TITLES


def test_the_lift_follows_its_formula():
    texts = wording(TITLES[:30])
    counts = texts.transcript.tokens().matrix().toarray().astype(int)
    holders, total, shared, expected = counts[::4], counts.sum(axis=0), 0, 0
    for (_, term), count in np.ndenumerate(holders):
        weight = np.log(30 / total[term]) ** 2 * count
        shared += weight * (holders[:, term].sum() - count)
        expected += weight * (total[term] - count) * (len(holders) - 1) / 29
    prior, say = relatedness.PRIOR_LIFT, relatedness.PRIOR_WEIGHT
    found = relatedness.Relatedness(texts.exact, texts.terms).lift(*holders.nonzero(), len(holders))
    assert found == pytest.approx((shared + prior * say) / (expected + say))


def test_a_topic_s_own_opening_stays_even_inside_a_form():
    opened = [["bash"] * int(topic == 0) + text for topic, text in zip(TOPICS, TITLES, strict=True)]
    assert cleaned(opened) == opened
    assert cleaned([["the", "problem", "reported", "was", *text, "thanks"] for text in opened]) == opened


def test_the_text_of_copies_stays():
    text = [word for title in TITLES[:16:4] for word in title]
    copied = TITLES + [[*text[:place], "typo", *text[place:]] for place in range(20)]
    assert cleaned(copied) == copied


def test_records_with_one_long_closing_are_no_copies():
    closing = [f"closing{i}" for i in range(60)]
    model = DocumentClusterer().fit([text + closing for text in TITLES])
    assert adjusted_rand_score(TOPICS, model.labels_) == 1 and set(model.duplicate_of_) == {-1}
    assert model.passages_ == [(" ".join(closing), len(TITLES))]


def test_a_repeated_short_text_is_a_placeholder_only_if_it_fits_no_topic():
    model = DocumentClusterer(4).fit(TITLES + [["t1w1", "t1w2"]] * 8 + [["no", "comment"]] * 8)
    assert model.labels_[160:].tolist() == [model.labels_[1]] * 8 + [-1] * 8


@pytest.mark.parametrize(
    ("language", "pattern", "degrees"),
    [
        ("en", "We were {} disappointed with the {}", (["not", "very"], ["room", "breakfast"])),
        ("zh", "这家酒店的{1}{0}", (["很好", "很差"], ["服务", "早餐"])),
    ],
)
def test_opposites_are_no_copies(language, pattern, degrees):
    texts = [pattern.format(*words) for words in product(*degrees)]
    model = DocumentClusterer(language=language).fit([*texts, texts[1] + "!"])
    assert model.duplicate_of_.tolist() == [-1] * 4 + [1]


def test_keep_litter_turns_it_all_off():
    texts = [[*text, "sent", "from", "phone"] for text in TITLES] + [["no", "comment"]] * 8
    model = DocumentClusterer(4, keep_litter=True).fit(texts)
    assert model.passages_ == [] and set(model.duplicate_of_) == {-1} and model.labels_.min() == 0
    assert model.predict([["phone"]]).item() >= 0
