import pytest

from graphclust import Corpus, Tokenizer, cooccurrence_graph
from graphclust.text import survey
from graphclust.text.survey import evident_language, glottal_stops
from graphclust.text.tokens import encode

GLOTTAL = ["Le tz'i' xuqumuj le ja'.", "Xpe le ak' ruk' le me's.", "K'o jun che' chi' le ja."] * 2
TEXTS = {
    "en": "A guide to tea for the winter. How to brew tea with milk and honey. What the tea trade was",
    "fr": "L'école est dans la ville. Les enfants sont avec leur maître, qui parle pour eux d'école",
    "de": "Der Zug kommt nicht, und die Leute warten auf dem Bahnsteig mit ihren Koffern",
    "tr": "Bu kitap çocuklar için çok güzel bir hediye, ama fiyatı biraz yüksek",
    "fa": "اين كتاب برای بچه ها بسیار خوب است اما قیمت آن کمی بالا بود",
    "zh": "我们的服务很好，但是这个房间太小了",
    None: "Juna on myöhässä ja ihmiset odottavat asemalla, mutta se ei tule",
}


@pytest.mark.parametrize("code", TEXTS)
def test_the_stop_list_that_fits_is_used_as_if_its_language_were_given(code):
    tokenizer = encode([TEXTS[code]], Tokenizer(stop_words=True)).tokenizer
    assert (tokenizer.evident_language, tokenizer.language) == (code, None)
    assert tokenizer(TEXTS[code]) == Tokenizer(code)(TEXTS[code])
    assert encode([TEXTS[code]]).tokenizer.evident_language is None


def test_no_list_fits_two_languages_or_no_words():
    assert evident_language(f"{TEXTS['en']}\n{TEXTS['de']}") is None
    assert evident_language("") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" ".join(GLOTTAL), "final"),
        ("He 'ono ka 'ai. Ua 'ike 'oe i ka ‘ōlelo.", "initial"),
        ("'ini 'ata 'ulu 'ana 'ike ka ja' wi' ta' ya' che'", "both"),
        ("'Tea,' she said. 'No' and ‘never\nagain’, said 'he'. " * 9, "neither"),
        ("The dogs' and cats' bowls, the boys' and girls' toys. " * 9, "neither"),
        ("他说‘好’就走 ‘네’라고 `so' " * 9, "neither"),
        ("We were goin' and singin' along the road. " * 9 + "It was a long day. " * 500, "neither"),
    ],
    ids=lambda value: value[:9],
)
def test_apostrophes_that_do_not_pair_up_are_letters(text, expected):
    assert glottal_stops(text) == expected


def test_glottal_stops_are_kept_and_remembered():
    tokens = encode(GLOTTAL, Tokenizer(punctuation=True))
    assert {"ja'", "ja", "tz'i'"} <= set(tokens.terms)
    assert "'" not in tokens.terms
    stored = Tokenizer.from_state(tokens.tokenizer.to_state())
    assert encode(["le ja’"], stored).terms == ["ja'", "le"]
    assert encode(GLOTTAL, encode(["'tea'"]).tokenizer).terms.count("ja'") == 0


def test_every_way_of_reading_learns_the_same(client, tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE", 150)
    texts = GLOTTAL + ["'green tea' and 'black coffee'"] * 50
    (path := tmp_path / "corpus.txt").write_text("\n".join(texts), encoding="utf-8")
    expected = list(cooccurrence_graph(texts, n_jobs=1).edges)
    assert ("green", "tea'") in expected
    for corpus, options in (
        (iter(texts), {}),
        (iter(texts), {"memory": "64MB"}),
        (Corpus(path), {"client": client}),
    ):
        assert list(cooccurrence_graph(corpus, **options).edges) == expected


def test_one_word_that_is_on_a_list_by_chance_does_not_choose_it():
    polish = "Nie wiem, bo nie mam czasu i nie ma go w domu. " * 5 + "Prosimy was o bis."
    assert evident_language(polish) is None
