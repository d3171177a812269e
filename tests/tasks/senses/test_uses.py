import pytest

from graphclust import Tokenizer
from graphclust.tasks.senses.uses import NEARNESS, REACH, SIDE_WEIGHT, STOP_WEIGHT, Uses


def features(texts, word):
    X, names = Uses.find(texts, word, Tokenizer("en", stem=True), 1).features()
    return [{name: weight for name, weight in zip(names, row, strict=True) if weight} for row in X.toarray()]


def test_features_are_the_words_nearby_the_two_beside_and_the_form():
    (found,) = features(["earlier item", "Rivers 1999 the Banks river", "later item"], "bank")
    assert found == pytest.approx(
        {
            "~river": 1 + NEARNESS,
            "~0000": (1 + NEARNESS / 2) * STOP_WEIGHT,
            "~the": (1 + NEARNESS) * STOP_WEIGHT,
            **dict.fromkeys(["<the", ">river", "=Banks"], SIDE_WEIGHT),
        }
    )


def test_a_long_item_gives_the_context_of_each_occurrence_and_no_more():
    gap = " x" * REACH
    (found,) = features([f"loan bank{gap} far{gap} bank mud"], "bank")
    assert {name for name in found if name[0] == "~"} == {"~loan", "~x", "~mud"}


def test_a_phrase_does_not_run_over_two_items():
    assert features(["far left", "bank loan", "left bank mud"], "left bank") == [
        {"~mud": 1 + NEARNESS, ">mud": SIDE_WEIGHT, "=left": SIDE_WEIGHT}
    ]
