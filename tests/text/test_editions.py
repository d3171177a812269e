import pytest

from graphclust import Tokenizer
from graphclust.text.tokens import encode

# The states and their tokens come from the release that wrote models of format 3.
STATE = {"stop_words": [], "_corpus_words": None, "_is_plain": None, "_edition": 2}
TEXT = (
    "C++ and IL-6 in the U.S. by e-mail, Mr_Darcy. L'école d’Hawai‘i. Ri achi' ja' ya' wi' ta'.\n"
    "学 生 看 书\n我们的服务很差，目的"
)
TOKENS = "c and il 6 in the u s by e mail mr darcy l'école d'hawai i ri achi ja ya wi ta 学 生 看 书 "


@pytest.mark.parametrize(
    ("state", "pairs"),
    [
        ({"language": None}, "我们 们的 的服 服务 务很 很差 目的"),
        ({"language": "fr"}, "我们 们的 的服 服务 务很 很差 目的"),
        ({"language": "zh", "stop_words": True}, "服务 目的"),
    ],
)
def test_a_stored_tokenizer_keeps_the_rules_of_its_release(state, pairs):
    opened = Tokenizer.from_state(STATE | state)
    for tokenizer in (opened, Tokenizer.from_state(opened.to_state())):
        tokens = encode([TEXT], tokenizer)
        assert [tokens.terms[i] for i in tokens.ids] == tokenizer(TEXT) == (TOKENS + pairs).split()
