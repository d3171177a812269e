import pickle

import pytest

from graphclust.io.stored.migration.steps import VERSION, upgraded
from graphclust.text.tokens import encode

# The states and their tokens come from the release that wrote models of format 3.
STATE = {"stop_words": [], "_corpus_words": None, "_is_plain": None, "_edition": 2}
TEXT = (
    "C++ and IL-6 in the U.S. by e-mail, Mr_Darcy. lʼeau L'école d’Hawai‘i. Ri achi' ja' ya' wi' ta'.\n"
    "学 生 看 书\n我们的服务很差，目的"
)
TOKENS = "c and il 6 in the u s by e mail mr darcy lʼeau l'école d'hawai i ri achi ja ya wi ta 学 生 看 书 "


def opened(settings, version):
    """The tokenizer of a model with these `settings`: as it is loaded, after saving again, and pickled."""
    first = upgraded("classes", {"tokenizer": settings}, version)["tokenizer"]
    again = upgraded("classes", {"tokenizer": first.to_state()}, VERSION)["tokenizer"]
    return first, again, pickle.loads(pickle.dumps(first))


@pytest.mark.parametrize(
    ("state", "pairs"),
    [
        ({"language": None}, "我们 们的 的服 服务 务很 很差 目的"),
        ({"language": "fr"}, "我们 们的 的服 服务 务很 很差 目的"),
        ({"language": "zh", "stop_words": True}, "服务 目的"),
    ],
)
def test_a_stored_tokenizer_keeps_the_rules_of_its_release(state, pairs):
    for tokenizer in opened(STATE | state, 3):
        tokens = encode([TEXT], tokenizer)
        assert [tokens.terms[i] for i in tokens.ids] == tokenizer(TEXT) == (TOKENS + pairs).split()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (None, "RT @ann &amp; 10² t.co/x", "rt ann amp 102 t co x"),
        ("fa", "دانشگاه کشتی‌ها ری\u0654یس", "دانش کشت رییس"),
        ("tr", "hükümet hukumet", "hükümet hukumet"),
        ("ug", "kitablar bilen", "kitablar bilen"),
    ],
)
def test_a_tokenizer_stored_by_the_first_release_keeps_its_rules(language, text, expected):
    for tokenizer in opened({"language": language, "stem": language is not None}, 1):
        tokens = encode([text], tokenizer)
        assert [tokens.terms[i] for i in tokens.ids] == expected.split()
