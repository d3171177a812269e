import unicodedata
from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from graphclust import Tokenizer
from graphclust.text.tokens import encode

AWKWARD = st.lists(st.sampled_from([*"aaBB1٢ ..,--'_&+#!\n\u0301\u200c中文ก$", "ab"]), max_size=30).map(
    "".join
)
MARK = "[\u0301\u200c]"
RUN = rf"(?:[aBb1٢]|{MARK})+"
HAN = st.text("学生在图书馆看的很差，。7", min_size=2, max_size=12)


def spans(text, **options):
    text, found = Tokenizer(**options).locate(text)
    return [text[span.start : span.stop] for span in found]


def word_end(text, start):
    """The manual's table of signs, as regular expressions over the text with its marks left out."""
    at = part = start
    while True:
        at = regex.compile(RUN).match(text, at).end()
        word, left, rest = (regex.sub(MARK, "", s) for s in (text[start:at], text[part:at], text[at:]))
        follows = text[at + 1 : at + 2]
        right = regex.match(r"\w*", regex.sub("[_中文ก]", " ", rest[1:]))[0]
        sign, is_named = rest[:1], word[0].isalpha()
        n_left, n_right = (len(s) if s.isalpha() else 9 for s in (left, right))
        if (sign == "'" and follows in [*"aBb"]) or regex.match(r"\d[.,]\d", text[at - 1 :]):
            at += 1
            continue
        if follows.isdigit():
            joins = sign == "_" or (sign == "-" and is_named)
        else:
            is_label = (right[:1] == "B" or word[-1] in "B1٢") and not regex.match(
                rf"-.{MARK}*\.[aBb]", text[at:]
            )
            is_chain = n_left == 1 and regex.match("-[ab]-", rest)
            joins = (
                follows in [*"aBb"]
                and not is_chain
                and {
                    "_": True,
                    "&": word[-1].isalpha() and 1 in (n_left, n_right),
                    ".": n_left + n_right == 2 or (n_left + n_right == 3 and left[0] == right[0] == "B"),
                    "-": (
                        n_left == 1 and part == start and not regex.search(rf"[aBb1٢]{MARK}*-$", text[:start])
                    )
                    or (n_right == 1 and is_label),
                }.get(sign, False)
            )
        if joins:
            at = part = at + 1
            continue
        endings = [r"\+\+(?!\+)", rf"\+(?![+aBb1٢中文ก]|{MARK})"] * is_named + ["#(?![aBb])"] * (n_left == 1)
        endings += [r"\."] * (part > start and text[part - 1] == "." and n_left <= 2)
        if not (endings and (ending := regex.compile("|".join(endings)).match(text, at))):
            return at
        if not regex.match("'[aBb]", text[ending.end() :]):
            return ending.end()
        at = ending.end() + 1


def runs(text):
    """Words, runs of unspaced characters, and punctuation."""
    at = 0
    while found := regex.compile(rf"([aBb1٢])|(?:[中文ก]{MARK}*)+|(?:\.+|-+|[,'_&+#!$]){MARK}*").search(
        text, at
    ):
        at = word_end(text, found.start()) if found[1] else found.end()
        yield text[found.start() : at]


@given(AWKWARD, st.booleans())
def test_tokens_are_those_of_a_slow_reference(text, pairs):
    options = {"punctuation": True, "unspaced": "pairs" if pairs else "characters", "clean": False}
    expected = []
    for run in runs(Tokenizer(**options).locate(text)[0]):
        characters = regex.findall(rf"[中文ก]{MARK}*", run)
        expected += (["".join(pair) for pair in pairwise(characters)] if pairs else characters) or [run]
    assert spans(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++, C#, F♯ and C.", "c++ c# f# and c"),
        ("C/C++11 g++'s CD4+ a+b 18+ issue#4 #a #b", "c c++ 11 g++'s cd4+ a b 18 issue 4 a b"),
        (
            "IL-6 IL\u201110-induced COVID-19 کووید-19 1914-1918",
            "il-6 il-10 induced covid-19 کووید-19 1914 1918",
        ),
        ("The U.S. and U.S law, anti-U.S.-led", "the u.s. and u.s. law anti u.s. led"),
        ("a Ph.D. e.g. т.е. ه.ش It ended.Then", "a ph.d. e.g. т.е. ه.ش. it ended then"),
        ("R&D AT&T S&P500 rock&roll", "r&d at&t s&p500 rock roll"),
        ("e-mail X-ray β-catenin TNF-α Objective-C 3-D", "e-mail x-ray β-catenin tnf-α objective-c 3-d"),
        (
            "social-network rent-a-car chamou-o 20-year I—no",
            "social network rent a car chamou o 20 year i no",
        ),
        ("Mr_Darcy _very_ name____date", "mr_darcy very name date"),
        ("Hawai‘i o‘zbek ‘tea’ 한-미", "hawai'i o'zbek tea 한 미"),
        ("用Ｃ＋＋写", "用 c++ 写"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_sign_stays_where_cutting_would_lose_the_meaning(text, expected, form):
    assert Tokenizer()(unicodedata.normalize(form, text)) == expected.split()


def test_names_with_signs_survive_the_steps_of_a_language():
    assert Tokenizer("en", stem=True)("The U.S.'s e-mails on C++'s rules") == [
        "u.s.",
        "e-mail",
        "c++",
        "rule",
    ]
    assert Tokenizer("tr")("Covid-19'un C#'ta") == ["covid-19", "c#"]


@pytest.mark.parametrize(
    ("code", "text", "kept", "content"),
    [
        ("fr", "L'école d’École jusqu'à l'11", "l' école d' école jusqu' à l' 11", "école école 11"),
        ("fr", "qu'aujourd'hui Ç'a presqu'île", "qu' aujourd'hui ç' a presqu'île", "aujourd'hui presqu'île"),
        ("fr", "lʼécole d´école A-t-il vu", "l' école d' école a t il vu", "école école vu"),
        ("it", "Dell'acqua un'ora O'Neill", "dell' acqua un' ora o'neill", "acqua ora o'neill"),
        ("ca", "L'escola porta'ls col·legi", "l' escola porta 'ls col·legi", "escola porta col·legi"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_elided_word_is_a_token_of_its_own(code, text, kept, content, form):
    text = unicodedata.normalize(form, text)
    assert Tokenizer(code, stop_words=False)(text) == kept.split()
    assert Tokenizer(code)(text) == content.split()


def test_chinese_particles_part_the_text_and_swallow_nothing():
    assert Tokenizer("zh")("是否，的确，总是，很多") == []
    assert Tokenizer("zh")("服务很差，服务很好，价格也贵") == ["服务", "差", "服务", "好", "价格", "贵"]
    kept = Tokenizer("zh", stop_words=False)("我们的项目的确很好")
    assert " ".join(kept) == "我们 的 项目 目的 的确 很 好"


@given(st.text("的了是很也我们这太不差好贵服务，", max_size=12))
def test_no_chinese_content_character_vanishes(text):
    assert set(text) & set("差好贵服务") <= set("".join(Tokenizer("zh")(text)))


@given(st.lists(HAN.map("学生".__add__), min_size=1, max_size=3), st.sampled_from(" \u3000"))
def test_spaces_between_all_characters_change_nothing(texts, space):
    tokenizer, spaced = Tokenizer("zh"), [space.join(text) for text in texts]
    assert list(map(tokenizer, spaced)) == list(map(tokenizer, texts))
    found, expected = (encode(corpus, tokenizer, sentences=True) for corpus in (spaced + texts, texts * 2))
    assert found.terms == expected.terms
    assert (found.ids.tolist(), found.offsets.tolist()) == (expected.ids.tolist(), expected.offsets.tolist())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我 爱 看 图书馆 书", "我 爱 看 图书 书馆 书"),
        ("学 生 用 an iPhone 看 书。", "学生 生用 an iphone 看书"),
        ("学 生\n图书 看 书", "学生 图书 看 书"),
        ("ね こ が\tい ぬ", "ねこ こが いぬ"),
    ],
)
def test_spaces_between_words_stay(text, expected):
    assert Tokenizer()(text) == expected.split()
    assert Tokenizer(pretokenized=True)(text) == text.split()
