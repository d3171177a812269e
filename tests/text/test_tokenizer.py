import json
import pickle
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphclust import InputError, Tokenizer
from graphclust.text.tokens import encode

LANGUAGES = [None, "en", "fa", "tr", "ug", "zh", "de"]
PIECES = [
    *"İIıéÅΣςﬁﷺأۀئآهيیەـ۱が한≠…' .\n\u0307\u0301\u0654\u064e\u200c\u200d\u00ad\ufeea`´\u1fef\u00a0\u2000",
    "ها",
    "می",
    "www.",
    "ای",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=20).map("".join)


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=100)
@given(text=TEXTS)
def test_normalising_twice_changes_nothing(language, text):
    tokenizer = Tokenizer(language)
    once = tokenizer.forms(text.split("\n"))
    assert tokenizer.forms(once) == once


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=100)
@given(text=TEXTS)
def test_canonically_equivalent_texts_give_the_same_tokens(language, text):
    tokenizer = Tokenizer(language, punctuation=True, stem=language is not None)
    assert tokenizer(unicodedata.normalize("NFD", text)) == tokenizer(text)
    assert tokenizer(unicodedata.normalize("NFC", text)) == tokenizer(text)


@pytest.mark.parametrize("language", LANGUAGES)
@given(
    text=TEXTS | st.text(st.characters(exclude_categories=())) | st.text("<>![]-&#x;/a "), html=st.booleans()
)
def test_any_string_gives_tokens_without_spaces(language, text, html):
    tokens = Tokenizer(language, html=html, punctuation=True, stem=language is not None)(text)
    assert " ".join(tokens).split() == tokens


@pytest.mark.parametrize(
    "word",
    ["हिन्दी", "தமிழ்", "می\u200cروم", "كَتَبَ", "مەكتەپنىڭ", "ئايىغى", "straße", "οδός", "한국어", "col·legi"],
)
def test_the_neutral_steps_harm_no_script(word):
    assert Tokenizer()(f"({word})") == [word]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({}, "Ｔhe ﬁrst co\u00adop\x00isn’t İstanbul", "the first coop isn't istanbul"),
        ({}, "\ufeffsee https://a.org/b?c=1, www.d.org. Ok", "see ok"),
        ({}, "WWW.A.ORG Www.b.org ok", "ok"),
        ({"language": "EN-us"}, "the cat", "cat"),
        ({"extra_stop_words": ["Co-op", "有限公司"], "punctuation": True}, "co-op 好，有限公司", "- 好 ,"),
        ({"language": "fa", "extra_stop_words": ["کتاب ها"]}, "کتاب ها کتاب", "کتاب"),
        ({"html": True}, "<title>Cats</title>dog<svg><title>Menu</title></svg>", "cats dog"),
        ({}, "ﻛﺘﺎﺏ", "كتاب"),
        ({"clean": False}, "http://a.org", "http a org"),
        ({"clean": lambda text: text.split("--")[0]}, "body -- signature", "body"),
        ({"normalize": False}, "ﬁrst Ａ", "ﬁrst ａ"),
        ({"normalize": lambda word: word.replace("ou", "o")}, "Colour", "color"),
        ({"fold_case": False, "language": "en"}, "The Hague", "Hague"),
        ({"punctuation": True}, "Well... $3.50!", "well ... $ 3.50 !"),
        ({"unspaced": lambda text: [text[:2], text[2:]]}, "北京图书馆", "北京 图书馆"),
        ({"pretokenized": True, "language": "en"}, "The  ﬁ,\twww.a.b 中文字", "The ﬁ, www.a.b 中文字"),
        ({"pretokenized": True, "language": "en", "stop_words": True, "stem": True}, "The cats", "cat"),
        ({"language": "en"}, "the computer research of it", "computer research"),
        ({"language": "en", "stop_words": False}, "the cat", "the cat"),
        ({"language": "en", "stop_words": ["CAT"]}, "the cat", "the"),
        ({"language": "en", "extra_stop_words": {"cat"}}, "the cat sat", "sat"),
        ({"language": "de", "stem": True}, "Häuser", "haus"),
        ({"stem": lambda word: word[:3]}, "rivers", "riv"),
    ],
)
def test_each_step_can_be_switched_or_replaced(options, text, expected):
    assert Tokenizer(**options)(text) == expected.split()


def test_html_leaves_what_a_reader_sees():
    page = """<!doctype html><head><title>Tea &amp; cake</title><style>p {color: red}</style></head>
        <script>if (a < b) go("<p>")</script><!-- note -->
        <p title="a > b">Caf&eacute; <b>op</b>en<br>late</p>now"""
    assert Tokenizer(html=True)(page) == ["tea", "cake", "café", "open", "late", "now"]
    assert Tokenizer(html=True, title_weight=3)(page).count("tea") == 3
    assert "tea" not in Tokenizer(html=True, title_weight=0)(page)


@pytest.mark.parametrize(
    "broken", ["<![x]>", "<![ >", "&#" + "9" * 5000 + ";", "<!-- <p> -->", "\u200c" * 50_000], ids=len
)
def test_broken_html_hides_nothing_after_it(broken):
    assert Tokenizer(html=True)(f"a{broken} b" + "<c " * 20_000) == ["a", "b", *"c" * 20_000]


def test_locate_gives_the_place_of_every_word():
    text, spans = Tokenizer("en", stem=True).locate("The Banks!")
    assert [(text[start:stop], term) for start, stop, term in spans] == [("The", None), ("Banks", "bank")]


def test_stop_words_are_derived_once_and_spare_short_topics():
    topics = ["schnelle Fahrzeug Strasse"] * 60 + ["Zug Bahnsteig Schaffner"] * 30
    texts = [f"der Wagen{i} und das {topic}" for i, topic in enumerate(topics)]
    learnt = encode(texts, Tokenizer("da")).tokenizer  # This language has no list.
    assert learnt("der Zug und das Fahrzeug") == ["zug", "fahrzeug"]
    assert encode(["der Zug fährt"], learnt).terms == ["fährt", "zug"]


def test_what_was_learnt_survives_saving():
    learnt = encode(["گېزىت گېزىتلەر گېزىتكە"], Tokenizer("ug", stem=True, extra_stop_words=["x"])).tokenizer
    assert learnt("گېزىتى x") == ["گېزىت"] != Tokenizer("ug", stem=True)("گېزىتى")
    for copy in (
        Tokenizer.from_state(json.loads(json.dumps(learnt.to_state()))),
        pickle.loads(pickle.dumps(learnt)),
    ):
        assert copy == learnt
        assert copy("گېزىتى x") == ["گېزىت"]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Tokenizer("xx"), "known codes are ar, .*ug.*zh"),
        (lambda: Tokenizer(stem=True), "needs a language"),
        (lambda: Tokenizer(stop_words="english"), "list of words"),
        (lambda: Tokenizer(stop_words=[1]), "list of words"),
        (lambda: Tokenizer(title_weight=2), "HTML only"),
        (lambda: Tokenizer(unspaced="triples"), "pairs, characters"),
        (lambda: Tokenizer(pretokenized=True, unspaced=list), "pretokenized"),
        (lambda: Tokenizer()(["a"]), "one string"),
        (lambda: Tokenizer(stem=str.upper).to_state(), "function given as stem"),
        (lambda: Tokenizer.from_state({"colour": 1}), "damaged"),
    ],
)
def test_bad_settings_are_explained(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_tokenising_does_not_import_scikit_learn():
    check = "import sys, graphclust.text.tokens; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("name", Tokenizer().to_state())
@pytest.mark.parametrize("value", ["yes", 2.5, [1], [[]]])
def test_a_wrongly_typed_setting_is_refused_at_once(name, value):
    with pytest.raises(InputError, match="damaged"):
        Tokenizer.from_state(Tokenizer("en").to_state() | {name: value})
