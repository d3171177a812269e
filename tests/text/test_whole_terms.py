"""Phrases, lists, whole words and the user's own terms, through the tokenizer."""

import json
from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphclust as gc
from graphclust import InputError, Tokenizer
from graphclust.text import phrase_finding, term_learning
from graphclust.text.joining import BLANK, BREAK, HYPHEN, Trie
from graphclust.text.phrase_finding import CONNECTOR, CONTENT, FUNCTION, Stream, find_phrases
from graphclust.text.tokens import encode, tokenizer_for

FILLERS = [a + b + c for a in "bdfg" for b in ("al", "em", "ip", "ot", "un") for c in ("ka", "lo", "mi")]


def padded(*sentences, times=6):
    """The sentences several times over, among words that form no phrase."""
    rng = np.random.default_rng(0)
    noise = [" of the ".join(rng.choice(FILLERS, 4)) + " and they were there." for _ in range(40)]
    return noise + list(sentences) * times


def counted(texts, **options):
    tokens = encode(texts, Tokenizer(**options))
    return dict(zip(tokens.forms, tokens.counts.tolist(), strict=True))


NOVEL = padded(
    "Then Mr. Darcy was here.", "It was Mr Darcy's.", "So said Lady Catherine de Bourgh.", "A lady."
)


def test_names_are_single_terms_in_their_usual_case():
    found = counted(NOVEL, language="en", phrases=True)
    expected = {"Mr Darcy": 12, "Lady Catherine de Bourgh": 6, "said": 6, "lady": 6}
    assert {form: n for form, n in found.items() if form not in FILLERS} == expected


def test_plurals_hyphens_and_titles_join_the_usual_spelling():
    texts = padded("It is a digital twin.", "It is our digital twin.", "On Digital Twins.", "A digital-twin.")
    assert counted(texts, language="en", phrases=True)["digital twin"] == 24


def test_a_name_or_an_invariable_word_is_no_plural():
    found = counted(["Adam, Adams; new, news; city, cities, city; EV, EVs, EV"], language="en", phrases=True)
    assert found == {"Adam": 1, "Adams": 1, "new": 1, "news": 1, "city": 3, "EV": 3}


@pytest.mark.parametrize("between", [", ", ". ", "\n\n", " - ", "\t"])
def test_no_phrase_crosses_a_break(between):
    tokenizer = Tokenizer(terms=["digital twin"])
    assert tokenizer(f"digital\ntwin: digital{between}Twin") == ["digital twin", "digital", "twin"]
    assert encode(["digital", "twin"], tokenizer).terms == ["digital", "twin"]


def test_punctuation_inside_a_phrase_is_no_token():
    tokenizer = Tokenizer(terms=["Mr Darcy", "well-being"], punctuation=True)
    text, spans = tokenizer.locate("Mr. Darcy, well-being.")
    assert [text[span.start : span.stop] for span in spans] == ["Mr. Darcy", ",", "well-being", "."]
    assert encode([text], tokenizer).forms == [",", ".", "Mr Darcy", "well-being"]


def test_an_abbreviation_in_running_text_joins_its_long_form():
    texts = ["On the Internet of Things (IoT).", "IoT, IoT.", "A light emitting diode (LED) led; led, led."]
    found = counted(texts, language="en", phrases=True)
    assert (found["Internet of Things"], found["led"]) == (4, 4)


def test_what_was_learnt_is_saved_and_applies_to_new_text():
    learnt = encode(NOVEL, Tokenizer("en", phrases=True, terms={"Lizzy": "Elizabeth"})).tokenizer
    loaded = Tokenizer.from_state(json.loads(json.dumps(learnt.to_state())))
    assert loaded == learnt
    assert encode(["MR DARCY'S Lizzy"], loaded).terms == ["elizabeth", "mr darcy"]


@pytest.mark.parametrize("head", [2_000, 10**6])
def test_every_way_of_reading_gives_the_same_tokens(head, monkeypatch):
    monkeypatch.setattr(term_learning, "HEAD", head)
    texts, tokenizer = NOVEL[::-1] * 4, Tokenizer("en", phrases=True)
    tokens = encode(texts, tokenizer)
    expected = [term for text in texts for term in tokens.tokenizer(text)]
    assert "mr darcy" in expected
    for other in tokens, encode(iter(texts), tokenizer), encode(*tokenizer_for(iter(texts), tokenizer)):
        assert [other.terms[i] for i in other.ids] == expected
        assert dict(zip(other.terms, other.counts, strict=True)) == Counter(expected)


@given(
    st.lists(st.lists(st.integers(0, 2), min_size=2, max_size=4).map(tuple), unique=True, max_size=6),
    st.lists(st.tuples(st.integers(-1, 2), st.sampled_from([BLANK, BLANK, BLANK, BREAK])), max_size=30),
)
def test_the_trie_takes_the_longest_phrase_from_the_left(phrases, tokens):
    ids, seams = [token[0] for token in tokens], [token[1] for token in tokens]
    expected, at = [], 0
    while at < len(ids):
        fits = [
            p
            for p in phrases
            if tuple(ids[at : at + len(p)]) == p and BREAK not in seams[at + 1 : at + len(p)]
        ]
        best = max(fits, key=len, default=(None,))
        expected += [(at, at + len(best), phrases.index(best))] if fits else []
        at += len(best)
    found = Trie.of(phrases, 3).find(np.array(ids, np.int32), np.array(seams, np.uint8))
    assert list(zip(*found, strict=True)) == expected


KEYWORDS = [
    "Internet of Things (IoT); digital twins; IT",
    "iot;  Digital  Twin ; cyber security",
    "IoT; digital twin; cybersecurity; Earth (planet)",
    "Internet of Things; digital twin; Cybersecurity; cybersecurity.",
    "",
]


def test_a_list_is_read_as_whole_terms():
    expected = {"Internet of Things": 4, "digital twin": 4, "cybersecurity": 4, "IT": 1, "Earth (planet)": 1}
    assert counted(KEYWORDS, language="en", phrases=True) == expected
    assert counted([text.replace(";", "//") for text in KEYWORDS], separator="//") == expected


def test_authors_stay_apart():
    names = ["Li, Y.", "Li, Y.S.", "Li, YS", "Jo Wood", "Jo Woods", "Li An", "Lian"]
    assert counted(["; ".join(names)], separator=";") == dict.fromkeys(names, 1)


@pytest.mark.parametrize(
    "texts",
    [["I came; I saw.", "I came; I left."], ["the rose is red;", "the rose is red;"], ["a; b", "c", "c"]],
)
def test_prose_is_no_list(texts):
    assert encode(texts, Tokenizer(separator=True)).tokenizer.separator is False


@given(st.text("ab ;-\n", max_size=20))
def test_entries_are_what_splitting_gives(text):
    prepared, spans = Tokenizer(separator=";").locate(text)
    entries = [entry.strip() for entry in text.replace("\n", ";").split(";") if entry.strip(" -")]
    assert [prepared[span.start : span.stop] for span in spans] == entries


@pytest.mark.parametrize(
    ("name", "content", "column", "nodes"),
    [
        ("a.csv", 'id,keywords\n1,"air quality, health"\n2,tea\n', None, {"air quality", "health", "tea"}),
        ("a.jsonl", '{"tags": ["air quality", "Health"]}\n', None, {"air quality", "Health"}),
        ("a.ris", "TY  - JOUR\nAU  - Doe, Jo\nAU  - 张三\nER  - \n", "AU", {"Doe, Jo", "张三"}),
    ],
)
def test_a_column_that_is_named_as_a_list_needs_no_option(tmp_path, name, content, column, nodes):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert set(encode(gc.Corpus(tmp_path / name, text_column=column), Tokenizer(phrases=True)).forms) == nodes


def test_the_users_terms_are_kept_merged_and_dropped():
    terms = {"Lizzy": "Eliza", "Eliza": "Elizabeth Bennet", "said": None, "The Hague": "The Hague"}
    texts = ["Lizzy's aunts said: Elizabeth Bennet, and Eliza, are in the Hague."]
    assert counted(texts, language="en", terms=terms) == {"Elizabeth Bennet": 3, "aunts": 1, "The Hague": 1}
    assert counted(texts, terms=terms, only_terms=True) == {"Elizabeth Bennet": 3, "The Hague": 1}
    assert counted(NOVEL, terms=["Darcy"], only_terms=True, phrases=True) == {"Darcy": 12}


@pytest.mark.parametrize(
    ("content", "terms"),
    [
        (
            "Mr Darcy\n\nLizzy\tElizabeth\nJane\t\n",
            {"Mr Darcy": "Mr Darcy", "Lizzy": "Elizabeth", "Jane": "Jane"},
        ),
        (
            "\ufefflabel\treplace by\r\niot\tthe net\r\nstudy\t\r\naim\r\n",
            {"iot": "the net", "study": None, "aim": None},
        ),
        ('Label,Replace by\n"doe, j","doe, jo"\n', {"doe, j": "doe, jo"}),
        ("replace by;label\nb;a\n", {"a": "b"}),
        ("My list\n\nid\tlabel\treplace by\tnote\n1\ta\tb\tsure\n2\tc\n", {"a": "b", "c": None}),
        ("sep=,\nlabel,replace by,note\na,b,\n", {"a": "b"}),
        ("Doe, Jo\n", {"Doe, Jo": "Doe, Jo"}),
    ],
)
def test_reading_a_file_of_terms(tmp_path, content, terms):
    (tmp_path / "terms.txt").write_bytes(content.encode())
    assert gc.read_terms(tmp_path / "terms.txt") == terms


@pytest.mark.parametrize("content", ['Lizzy,Liz\n"Doe, Jo",\n', "Lizzy;Liz\nDoe, Jo;\n"])
def test_a_csv_file_of_terms_has_cells(tmp_path, content):
    (tmp_path / "terms.csv").write_text(content)
    assert gc.read_terms(tmp_path / "terms.csv") == {"Lizzy": "Liz", "Doe, Jo": "Doe, Jo"}


@pytest.mark.parametrize("content", ["\n", "term,replace by\na,b\n", "a\tb\tc\n", "\tb\n", "a\tb\na\tc\n"])
def test_a_bad_file_of_terms_is_refused(tmp_path, content):
    (tmp_path / "terms.txt").write_text(content)
    with pytest.raises(InputError, match=r"terms\.txt"):
        gc.read_terms(tmp_path / "terms.txt")


@pytest.mark.parametrize(
    "options", [{"separator": ""}, {"terms": "a.txt"}, {"terms": {"a": 1}}, {"only_terms": True}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Tokenizer(**options)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们的大学，IL-6𠀀", ["我们", "的", "大学", "il-6", "𠀀"]),
        ("鎌倉《かまくら》の先生", ["鎌倉", "の", "先生"]),
        ("读《大学》", ["读", "大学"]),
        ("ฉันกินข้าว", ["ฉัน", "กิน", "ข้าว"]),
    ],
)
def test_whole_words_in_scripts_without_spaces(text, words):
    assert Tokenizer(unspaced="words")(text) == words


def test_a_listed_name_is_cut_out_before_the_dictionary_is_asked():
    assert Tokenizer(terms=["孔明"], only_terms=True)("孔明天下山") == ["孔明"]


def test_a_recurring_name_that_the_dictionary_lacks_is_joined():
    texts = padded("司马懿曰", "司马懿，出", "问，司马懿", "于禁曰", "问，于禁", "孔明曰", "操曰", "又曰")
    found = counted(texts, language="zh", phrases=True)
    assert (found["司马懿"], found["于禁"], found["孔明"]) == (18, 12, 6)


def test_japanese_verbs_are_whole_and_join_their_dictionary_form():
    texts = ["先生の話を聞いた。", "先生に聞きました。", "私は父に聞く。", "山が見える。", "海を見る。"]
    found = counted(texts, stop_words=True, phrases=True)
    assert found == {"先生": 2, "話": 1, "聞く": 3, "父": 1, "山": 1, "見える": 1, "海": 1, "見る": 1}
    assert encode(texts, Tokenizer(stop_words=True)).tokenizer.evident_language is None


def test_a_function_word_is_in_a_phrase_only_where_it_is_mostly_hyphenated():
    found = counted(
        padded("So to-morrow.", "For an hour.", "In an hour.", "It is an-hour."), language="en", phrases=True
    )
    assert (found["to-morrow"], found["hour"]) == (6, 18)


def test_a_long_form_starts_with_no_function_word():
    texts = ["By the Office of Federal Trade (OFT).", "An Equal Employment Office (EEO).", "OFT, EEO"]
    found = counted(texts, language="en", phrases=True)
    assert found == {"Office of Federal Trade": 3, "Equal Employment Office": 3}


def test_keywords_lose_the_capitals_that_a_database_gave_them():
    texts = ["Decision making; Real- time; Baltic Sea", "group decision; real time data; deep sea"]
    assert {"decision making", "real-time", "Baltic Sea"} < set(counted(texts, separator=";"))


@pytest.mark.parametrize(
    ("language", "text", "term"),
    [
        ("en", "harbours harbor harbor", "harbor"),
        ("es", "naciones nación nación", "nación"),
        ("fr", "journaux journal journal", "journal"),
        ("pt", "nações nação nação", "nação"),
        ("ca", "cases casa casa", "casa"),
        ("tr", "kitaplar kitap kitap", "kitap"),
        ("fa", "کتاب‌ها کتاب کتاب", "کتاب"),
    ],
)
def test_plurals_of_each_language(language, text, term):
    assert counted([text], language=language, phrases=True) == {term: 3}


@given(st.integers(0, 1000))
def test_dropping_the_tokens_of_rare_pairs_loses_no_phrase(seed):
    rng = np.random.default_rng(seed)
    ids = np.concatenate([[w, w + 1, w + 2] if w % 7 == 0 else [w] for w in rng.integers(40, size=150)])
    seams = rng.choice(np.array([BREAK, BLANK, HYPHEN], np.uint8), len(ids), p=[0.1, 0.7, 0.2])
    stream = Stream(ids.astype(np.int32), seams, rng.random(len(ids)) < 0.4)
    roles = rng.choice(np.array([CONTENT, CONNECTOR, FUNCTION], np.uint8), 42, p=[0.8, 0.1, 0.1])
    found = find_phrases(stream, roles, [])
    with mock.patch.object(phrase_finding, "_recurring", lambda *_: np.arange(len(ids))):
        assert found == find_phrases(stream, roles, [])


@pytest.mark.parametrize("options", [{"memory": "100M"}, {"n_jobs": 2}])
def test_a_graph_of_phrases_is_the_same_however_it_is_counted(options):
    texts, tokenizer = padded("Then Mr Darcy, and Lady Catherine."), Tokenizer("en", phrases=True)
    graphs = [gc.cooccurrence_graph(texts, tokenizer=tokenizer, **given) for given in ({}, options)]
    assert graphs[0].has_edge("Mr Darcy", "Lady Catherine")
    assert set(graphs[0].edges) == set(graphs[1].edges)


def test_a_saved_model_joins_the_phrases_that_it_learnt(tmp_path):
    texts = padded("So Mr Darcy, then tea.", "So Mr Bennet, then tea.")
    gc.save_model(gc.Thesaurus(tokenizer=Tokenizer("en", phrases=True)).fit(texts), tmp_path / "a.model")
    assert gc.load_model(tmp_path / "a.model").similar("Mr. DARCY")[0][0] == "Mr Bennet"


def test_a_chinese_word_is_found_wherever_it_stands_and_its_collocates_are_words():
    texts = ["孔明天下山", "大学生孔明", "他们喜欢音乐"] * 5
    assert len(gc.concordance(texts, "孔明")["word"]) == 10
    assert set(gc.collocates(texts, "孔明")["other"]) == {"大学生", "天下", "山"}


PIECES = [
    "Digital Twin",
    "digital twins",
    "(DTs)",
    "dt",
    "E-",
    "e",
    "Nav",
    "Mr.",
    "'s",
    "-",
    "- ",
    ".",
    ";",
    "\n",
]
PIECES += ["司马", "懿", "聞いた", "\u00ad", "ﬁ", "İ", "4.0", "of", *[" "] * 8]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=5),
    st.sampled_from([None, "en", "tr", "fa", "ja"]),
    st.sampled_from([{"phrases": True}, {"separator": ";"}, {"terms": {"Mr Nav": "dt", "懿": None}}]),
    st.booleans(),
    st.booleans(),
)
def test_terms_have_distinct_names_and_are_the_same_text_by_text(texts, language, options, signs, folds):
    texts = texts * 3
    tokens = encode(texts, Tokenizer(language, punctuation=signs, fold_case=folds, **options))
    assert len(set(tokens.forms)) == len(tokens.terms)
    assert [tokens.terms[i] for i in tokens.ids] == [
        term for text in texts for term in tokens.tokenizer(text)
    ]


def test_a_qualifier_in_brackets_is_no_long_form():
    found = counted(["Port (Portugal); port; DT (Digital Twin); Digital Twin (DTs)"], separator=";")
    assert found == {"Port (Portugal)": 1, "port": 1, "Digital Twin": 2}


@pytest.mark.parametrize(
    ("language", "apart", "closed"),
    [("en", "cyber security", "cybersecurity"), ("fa", "سرمایه گذاری", "سرمایه\u200cگذاری")],
)
def test_a_phrase_joins_the_word_that_it_is_also_written_as(language, apart, closed):
    assert counted([*padded(apart), closed], language=language, phrases=True)[apart] == 7
