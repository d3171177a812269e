import pytest
import Stemmer

from graphclust import Tokenizer
from graphclust.text.languages import SNOWBALL_CODES, get_language
from graphclust.text.languages.ug.stemmer import UyghurStemmer
from graphclust.text.languages.ug.suffixes import LATIN, UYGHUR


def terms(language, text, stem=False):
    return Tokenizer(language, stop_words=False, stem=stem)(text)


@pytest.mark.parametrize("code", ["en", "fa", "tr", "ug", "zh"])
def test_stop_lists_are_grouped_and_every_entry_is_dropped(code):
    groups = get_language(code).stop_words
    assert {"particles", "conjunctions", "adverbs", "pronouns", "numerals", "interjections"} <= groups.keys()
    assert Tokenizer(code)(", ".join(" ".join(groups.values()).split())) == []


def test_every_snowball_language_has_a_code():
    assert len(SNOWBALL_CODES) >= len([name for name in Stemmer.algorithms() if "porter" not in name])
    assert all(terms(code, "x", stem=True) == ["x"] for code in SNOWBALL_CODES)


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize(
    "word", ["کتاب|ها", "كتاب|هاي", "روش|هایم", "بزرگ|ترین", "کوتاه|تر", "ماه|ها", "می|روم", "نمي|دانم"]
)
def test_the_three_ways_of_typing_a_persian_affix_agree(word, stem):
    joined, *others = (terms("fa", word.replace("|", seam), stem) for seam in ("", "\u200c", " ", "\u200c "))
    assert len(joined) == 1
    assert others == [joined] * 3


@pytest.mark.parametrize(
    "text", ["کتاب \u200cهای", "کتاب\u00a0های", "کتاب  های", "کتاب هاى", "کتاب هایِ", "ﮐﺘﺎﺏ ﻫﺎﯼ"]
)
def test_a_persian_affix_is_joined_however_carelessly_it_was_typed(text):
    assert terms("fa", text) == ["کتابهای"]
    assert terms("fa", "مى \u200cروم") == ["میروم"]


def test_persian_words_that_only_look_like_affixes_stay_apart():
    for text in ("کمی آب", "رسمی است", "کشور ترکیه", "آقای هاشمی", "گفت ای دوست", "به ایران", "ماه می سال"):
        assert terms("fa", text) == text.split()
    assert terms("fa", "خانه ای") == terms("fa", "خانه\u200cای") != terms("fa", "خان\u200cهای")


def test_persian_spelling():
    assert terms("fa", "علي كِتـــاب ﮐﺘﺎﺏ خانۀ خانهٔ") == ["علی", "کتاب", "کتاب", "خانه", "خانه"]
    assert terms("fa", "۱۲۳ ١٢٣ ۲٫۵") == ["123", "123", "2.5"]


@pytest.mark.parametrize(
    ("words", "stem"),
    [
        ("روش روش\u200cهایم روشی روش\u200cهایشان", "روش"),
        ("خانه خانه\u200cای خانه\u200cها", "خانه"),
        ("ایران ایرانی ایرانی\u200cها ایرانیان", "ایران"),
        ("بزرگ بزرگتر بزرگترین بزرگترها", "بزرگ"),
        ("تنها", "تنها"),
    ],
)
def test_persian_stems(words, stem):
    assert set(terms("fa", words, stem=True)) == {stem}


def test_turkish():
    assert terms("tr", "IŞIK İstanbul'da I\u0307ZMİR’in 1923'te") == ["ışık", "istanbul", "izmir", "1923"]
    assert terms("tr", "İstanbul".lower()) == ["istanbul"]
    assert terms("tr", " ".join(f"‘Ankara{sign}nın" for sign in "`´‘ʼ\x92")) == ["ankara"] * 5
    assert terms("tr", "kitapları kitaptan", stem=True) == ["kitap", "kitap"]


def test_chinese_drops_pairs_that_straddle_a_particle():
    assert Tokenizer("zh")("我们的大学很好，iPhone手机") == ["大学", "iphone", "手机"]
    assert Tokenizer("zh", unspaced="characters")("我的书") == ["书"]
    assert Tokenizer("zh")("目的地") == ["目的"]
    assert Tokenizer("zh", unspaced=str.split)("我 的 了结") == ["了结"]


def test_radicals_copied_from_a_pdf_are_characters():
    assert Tokenizer("zh")("\u2f08\u2f2f智能") == ["人工", "工智", "智能"]


def test_uyghur_keeps_its_letters_distinct():
    letters = [letter for letter in UYGHUR if letter != "ئ"]  # The hamza only carries a vowel.
    assert len(set(letters)) == 32
    assert terms("ug", " ".join(letters)) == letters


def test_uyghur_typed_with_other_letters():
    assert terms("ug", "ﻣﻪﻛﺘﻪﭖ مهکتهپ مەكـتەپ") == ["مەكتەپ"] * 3
    assert terms("ug", "هاۋا شەهەر مەشهۇر ﺷﻪﻫﻪﺭ") == ["ھاۋا", "شەھەر", "مەشھۇر", "شەھەر"]
    assert terms("ug", "شه\u200cهه\u200cر") == ["شەھەر"]


def test_uyghur_words_alone():
    for word in ["مەكتەپتە", "مەكتەپتىن", "مەكتەپنىڭ", "مەكتەپكە", "مەكتەپنى", "مەكتىپى"]:
        assert terms("ug", word, stem=True) == ["مەكتەپ"]
    assert terms("ug", "covid 2020 ئۇ", stem=True) == ["covid", "2020", "ئۇ"]


def uyghur(latin):
    return latin.translate(str.maketrans(LATIN, UYGHUR))


@pytest.mark.parametrize(
    ("word", "stem"),
    [
        ("kitablirimizdiki", "kitab"),  # stacked suffixes
        ("kelmigenlerniñ", "kel"),
        ("balilar", "bala"),  # vowel weakening
        ("'işlidi", "'işle"),
        ("'ayiği", "'ayaq"),  # consonant weakening
        ("yürigi", "yürek"),
        ("mektiwi", "mektep"),
        ("'oğli", "'oğul"),  # vowel loss
        ("köñli", "köñül"),
        ("'ağzi", "'éğiz"),
        ("dostluq", "dostluq"),  # Derivation makes a new word.
    ],
)
def test_uyghur_sound_changes_are_undone_with_no_corpus(word, stem):
    assert UyghurStemmer([])([uyghur(word)]) == [uyghur(stem)]


@pytest.mark.parametrize(
    ("word", "stem", "corpus"),
    [("béşi", "baş", "baş başqa başlar baştin"), ("payda", "payda", "paydisi paydini paydiğa paydilar")],
)
def test_the_corpus_chooses_among_uyghur_readings(word, stem, corpus):
    word, stem, corpus = uyghur(word), uyghur(stem), uyghur(corpus).split()
    assert UyghurStemmer([])([word]) != [stem]
    assert UyghurStemmer(corpus)([word]) == UyghurStemmer([*corpus, word])([word]) == [stem]
