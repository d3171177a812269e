"""Persian: one spelling for each word, however it was typed, and a light stemmer."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial

from graphclust.text.languages import Language, Stem
from graphclust.text.spelling import DIGITS, JOINER, compose_hamza, drop_arabic_marks, on_lines, replace_all

STOP_WORDS = {
    "prepositions": """
        از به با در بر تا برای بی بدون جز بجز مگر روی زیر بالای میان بین نزد پیش پس سوی سمت طی درباره
        دربارهٔ توسط مانند مثل همچون علیه ضمن طبق جهت کنار پشت درون بیرون داخل مقابل برابر پیرامون بعد قبل
        ازای بنابر""",
    "conjunctions": """
        و یا اما ولی که اگر چون زیرا چه نه هم نیز لیکن بلکه چنانچه چنانکه اگرچه گرچه هرچند بنابراین لذا
        اینکه آنکه آنچه وقتی هنگامی همچنین سپس یعنی وگرنه درحالیکه بطوریکه""",
    "particles": "را آیا می نمی ها های هایی ای ام ات اش ایم اید اند ی تر ترین مان تان شان",
    "pronouns": """
        من تو او وی ما شما ایشان آنها آنان اینها اینان این آن همین همان چنین چنان خود خویش خودم خودت خودش
        خودمان خودتان خودشان مرا آنرا هر هیچ همه برخی بعضی دیگر دیگری دیگران یکدیگر همدیگر کسی کس چیز چیزی
        کدام کی کجا چرا چگونه چطور چقدر تمام تمامی سایر""",
    "adverbs": """
        بسیار بسیاری خیلی بیش بیشتر بیشتری کم کمتر کمی فقط تنها حتی هنوز هرگز همیشه همواره گاه گاهی اکنون
        هم‌اکنون حالا الان اینجا آنجا آنگاه باز دوباره البته شاید حتما اصلا واقعا کاملا تقریبا مثلا همچنان
        اینگونه بالاخره""",
    "auxiliaries": """
        است نیست هست هستم هستی هستیم هستید هستند نیستم نیستیم نیستند بود بودم بودیم بودید بودند بوده بودن
        نبود نبوده بوده‌اند باشد باشم باشیم باشید باشند نباشد می‌باشد می‌باشند باید نباید بایست خواهد خواهم
        خواهیم خواهید خواهند نخواهد می‌توان نمی‌توان می‌تواند نمی‌تواند می‌توانند می‌توانیم بتواند بتوانند
        بتوانیم""",
    "light verbs": """
        شد شدم شدیم شدند شده شده‌اند شدن نشد نشده شود شوم شویم شوند نشود می‌شود می‌شوند نمی‌شود می‌شد کرد کردم
        کردیم کردید کردند کرده کرده‌ام کرده‌ایم کرده‌اند کردن نکرد نکرده کند کنم کنیم کنید کنند نکند می‌کند
        می‌کنم می‌کنیم می‌کنید می‌کنند نمی‌کند نمی‌کنند می‌کرد می‌کردند دارد دارم داریم دارید دارند ندارد ندارم
        نداریم ندارند داشت داشتم داشتیم داشتند داشته داشتن نداشت نداشته داد دادند داده دادن دهد دهیم دهند
        می‌دهد می‌دهند گرفت گرفته گیرد می‌گیرد گردید گردد می‌گردد نمود نموده نماید""",
    "numerals": """
        یک یکی دو سه چهار پنج شش هفت هشت ده بیست سی صد هزار اول اولین نخست نخستین دوم دومین سوم چند چندین""",
    "measure words": "عدد دانه نفر",
    "interjections": "آه آخ وای به‌به آری بله نخیر هان",
}

_VARIANTS = {"ی": "يى", "ک": "ك", "ه": "ۀة", "ا": "أإٱ", ".": "٫", ",": "٬"}
_LETTERS = {variant: letter for letter, variants in _VARIANTS.items() for variant in variants}

# `attach` sees the text before it is normalised, so these patterns accept the Arabic yehs too.
_YEH = "[یيى]"
_OWNER = f"(?:{_YEH}|[متش]|[متش]ان)"  # my, your, his or hers, ours...
_PLURAL = f"ها(?:{_YEH}{_OWNER}?|[متش]ان|(?:ئ|ي\u0654){_YEH})?"
_COMPARATIVE = f"تر(?:{_YEH}ن?)?"
_AFTER_HEH = f"(?:{_YEH}[مد]?|[مش]|ند)"  # what follows the alef in خانه‌ای and رفته‌اند
_IN_WORD = r"[\w\u0300-\u036f\u064b-\u0655]"
_GAP = f" [ {JOINER}]?"
_WORD_END = f"(?![\u064b-\u0652]*+(?:{_IN_WORD}|{JOINER}))"  # A last vowel mark does not continue a word.
_FIXED_SPACES = {"\u00a0": " ", "\u202f": " "}
_SHAPE = "[\ufb50-\ufbff\ufe81-\ufefc]"  # a letter's presentation form

# Each pattern starts with plain letters and looks behind afterwards, which is several times quicker.
_SHAPES = re.compile(f"{_SHAPE}{_SHAPE}*")
_SUFFIX_APART = re.compile(f"{_GAP}(?=(?:{_PLURAL}|{_COMPARATIVE}|ا(?<=ه ا){_AFTER_HEH}){_WORD_END})")
_PREFIX_APART = re.compile(
    f"(م{_YEH})(?={JOINER}? )(?:(?<!{_IN_WORD}..)|(?<=ن..)(?<!{_IN_WORD}...))"
    f"(?<!ماه ..){JOINER}?{_GAP}(?=[\u0621-\u06cc])"  # After "month", it is May.
)

# Inflection, and the ی that makes adjectives. Derivation, as in دانشگاه from دانش, makes a new word. The
# more stems resemble an ending, the more letters must remain.
_ENDING = re.compile(
    rf"(?:(?<=\w\w){_PLURAL}|{JOINER}ا{_AFTER_HEH}|(?<=\w\w\w)(?:ی|ترین|تر|شان)|(?<=\w\w\w\w)(?:ان|ات))$"
)
_LONGEST_ENDING = len("هایشان")
_LAST_LETTERS = frozenset("یيىامتشنرد")  # of any ending
_HAMZAS = {"ئی": "یی", "ؤ": "و"}
_PLURAL_OF_HEH = re.compile(r"(?<=\w\w[دت])گانی?$")  # نمایندگان from نماینده
_PERSON = re.compile(r"^(ن?می\w\w+?)(?:یم|ید|ند|م|د)$")

# Words that only seem to have an ending, and would otherwise meet an unrelated word.
WHOLE_WORDS = """
    کشتی بازی ماهی گوشی صندلی قوری کتری روسری بخاری قالی شیرینی بستنی سینی چینی بینی پیشانی زندگی خالی
    عالی مالی جاری باقی کافی قاضی راضی ماضی حاجی مربی کرسی روزی پری کاری باری یاری زاری جایی دایی حالی
    فعلی دارایی نهایی روحانی دیوانی گرامی نظامی شهرداری سواری گاری قوطی طوطی شوخی دوری مهدی هادی سعدی
    تختی ساری سوری آبادان مالیات عملیات ادبیات انتخابات مجازات مخابرات دخانیات لبنیات صادرات واردات
    مقامات تنها انتها اشتها گرانبها دختر دفتر دکتر کبوتر انگشتر خاکستر بستر کاروان خاندان پوستر تئاتر
    جزییات میلاد میلیارد"""
_WHOLE = frozenset(WHOLE_WORDS.split())


def attach(text: str) -> str:
    """Join the affixes that were typed apart, however their hamza is encoded."""
    return join_affixes(compose_hamza(text))


def join_affixes(text: str) -> str:
    """Put a non-joiner in place of the space in می روم and کتاب ها."""
    halves = text.encode("utf-16-le", "surrogatepass")  # Looking for a byte is many times quicker.
    if 0xFB in halves or 0xFE in halves:
        text = _SHAPES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _SUFFIX_APART.sub(JOINER, replace_all(text, _FIXED_SPACES))
    return _PREFIX_APART.sub(lambda found: found[1] + JOINER, text)


def respell(lines: str) -> str:
    """Use Persian letters and ASCII digits, with no tatweel or vowel marks."""
    return replace_all(drop_arabic_marks(lines), _LETTERS | DIGITS)


def unify(lines: str) -> str:
    """Write affixes joined. Between heh and alef the non-joiner stays: خانه‌ای is not خان‌های."""
    return re.sub(f"{JOINER}(?:(?!ا)|(?<!ه.))", "", lines)


def stemmer(corpus: Sequence[str]) -> Stem:
    """A light stemmer, which needs no `corpus`. Snowball's would cut اسلام to اسل, and دادگاه to داد."""
    return lambda words: list(map(_stem, on_lines(partial(replace_all, replacements=_HAMZAS), list(words))))


def _stem(word: str) -> str:
    """Peel endings from the outside in, so that every form of a word ends up where the word itself does."""
    if "می" in word and word not in _WHOLE and (verb := _PERSON.match(word)):
        word = verb[1]
    while word[-1:] in _LAST_LETTERS and word not in _WHOLE:
        word = _PLURAL_OF_HEH.sub("ه", word) if "گان" in word else word
        if not (ending := _ENDING.search(word, len(word) - _LONGEST_ENDING)):
            break
        word = word[: ending.start()]
    return word


LANGUAGE = Language(
    name="Persian",
    stop_words=STOP_WORDS,
    attach=attach,
    respell=respell,
    unify=unify,
    stemmer=stemmer,
    endings=(("\u200c?های?", ""),),
)
