"""Persian: one spelling for each word, however it was typed, and help for Snowball's stemmer."""

import re
import unicodedata
from collections.abc import Sequence

from graphclust.text.languages import Language, Stem, snowball
from graphclust.text.spelling import DIGITS, JOINER, drop_arabic_marks, on_lines, replace_all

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

# Snowball removes one ending, and misses some, so the outer ones are peeled first. Three letters must
# remain, or two before the plural, which few stems resemble (تنها is one).
_INNER = r"(?<=\w\w\w)(?:(?<=[او])یی|ترین|ی)"
_ENDINGS = re.compile(
    rf"(?=[یته{JOINER}])(?:{_INNER}(?:{_PLURAL})?|(?<=\w\w)(?<!^تن){_PLURAL}|{JOINER}ا{_AFTER_HEH})$",
    re.MULTILINE,
)


def attach(text: str) -> str:
    """Put a non-joiner in place of the space in می روم and کتاب ها."""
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
    """Peel stacked endings, then apply Snowball."""
    stem = snowball("fa", corpus)
    return lambda words: stem(on_lines(lambda lines: _ENDINGS.sub("", lines), words))


LANGUAGE = Language(stop_words=STOP_WORDS, attach=attach, respell=respell, unify=unify, stemmer=stemmer)
