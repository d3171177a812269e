import pytest
import Stemmer

from graphclust import Tokenizer
from graphclust.text.languages import SNOWBALL_CODES, get_language, listed_languages
from graphclust.text.languages.ug.stemmer import UyghurStemmer
from graphclust.text.languages.ug.suffixes import LATIN, UYGHUR
from graphclust.text.tokens import encode


def terms(language, text, stem=False):
    return Tokenizer(language, stop_words=False, stem=stem)(text)


@pytest.mark.parametrize("code", listed_languages())
def test_stop_lists_are_grouped_and_every_entry_is_dropped(code):
    groups = get_language(code).stop_words
    assert {"conjunctions", "adverbs", "pronouns", "auxiliaries"} <= groups.keys()
    if code in ("en", "fa", "tr", "ug", "zh"):
        assert {"particles", "numerals", "interjections"} <= groups.keys()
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
    assert Tokenizer("zh")("我们的大学很好，iPhone手机") == ["大学", "好", "iphone", "手机"]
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


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("دانشگاه", "دانش"),
        ("کشتی", "کشت"),
        ("کشتی‌ها", "کشت"),
        ("دادگاه", "داد"),
        ("بازی", "باز"),
        ("هفته", "هفت"),
    ],
)
def test_persian_stems_keep_different_words_apart(word, other):
    assert terms("fa", word, stem=True) != terms("fa", other, stem=True)


def test_persian_forms_of_such_words_still_meet():
    for forms in ("کشتی کشتی‌های", "دانشگاه دانشگاهی دانشگاه‌ها", "نماینده نمایندگان", "می‌گوید می‌گویند"):
        assert len(set(terms("fa", forms, stem=True))) == 1


@pytest.mark.parametrize("language", [None, "fa", "ug"])
def test_letters_equal_their_composed_forms(language):
    assert terms(language, "ری\u0654یس رى\u0654یس ري\u0654یس") == terms(language, "رئیس") * 3
    assert terms(language, "İzmir I\u0307zmir i\u0307zmir") == ["izmir"] * 3


def test_a_power_or_a_fraction_does_not_merge_with_its_number():
    assert terms(None, "10² 10²³ 1½ 101₂ H₂O m² １２") == ["10²", "10²³", "1½", "101₂", "h2o", "m2", "12"]


@pytest.mark.parametrize("stem", [False, True])
def test_turkish_spellings_meet_where_the_corpus_mixes_them(stem):
    texts = ["hükümet hükûmet hukumet", "çalışmaları calismalari ÇALIŞMALARI", "için icin çalışmaları"]
    tokens = encode(texts, Tokenizer("tr", stem=stem))
    assert (tokens.forms, tokens.counts.tolist()) == (["çalışmaları", "hukumet"], [4, 3])
    stored = Tokenizer.from_state(tokens.tokenizer.to_state())
    assert encode(["ağaçlar agaclar"], stored).counts.tolist() == [2]


def test_turkish_diacritics_stay_in_edited_text_and_stop_words_go_in_plain_text():
    assert encode(["kır kir çalışma hükümet"], Tokenizer("tr")).terms == ["hükümet", "kir", "kır", "çalışma"]
    assert encode(["kitaplar icin"] * 100, Tokenizer("tr")).terms == ["kitaplar"]


@pytest.mark.parametrize(
    "spellings",
    [
        "كىتابلار kitablar китаблар",
        "مەكتەپتە Mektepte Мәктәптә",
        "ئۇيغۇرلارنىڭ Uyghurlarning уйғурларниң",
        "سائەتتە sa'ette саәттә",
        "يېڭىلىقلار yéngiliqlar йеңилиқлар",
        "قىلىنغانلىقى qilinghanliqi қилинғанлиқи",
        "دۇنيادا dunyada дуняда",
        "سەنئەتنى sen’etni сәнъәтни",
    ],
)
def test_the_uyghur_alphabets_give_one_stem(spellings):
    assert terms("ug", spellings, stem=True) == terms("ug", spellings.split()[0], stem=True) * 3
    assert encode([spellings], Tokenizer("ug", stem=True)).counts.tolist() == [3]


def test_only_uyghur_stems_change_their_alphabet():
    assert Tokenizer("ug")("kitab bilen үчүн") == ["kitab"]
    assert terms("ug", "Python GDP mp3", stem=True) == ["python", "gdp", "mp3"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @some_one: tea &amp; milk &amp;gt; it&#39;s pic.example.com/a1B2", "tea milk it's"),
        ("@ayşe @bo@example.org rain https://t.co/x9 bit.ly/x9. #weather", "rain weather"),
        (
            "RT-PCR by ann@example.org at AT&T; node.js/npm &copy=1",
            "rt pcr by ann example org at at&t node js npm copy 1",
        ),
    ],
)
def test_the_trappings_of_social_media_are_no_words(text, expected):
    assert terms(None, text) == expected.split()
    assert len(Tokenizer(clean=False)(text)) >= len(expected.split())
