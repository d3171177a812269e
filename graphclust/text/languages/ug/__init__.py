"""Uyghur in its Arabic script, where all 32 letters are distinct: ي is not ى, and ە is not ھ."""

import re
from functools import lru_cache

from graphclust.text.languages import Language
from graphclust.text.languages.ug.alphabets import to_arabic
from graphclust.text.languages.ug.stemmer import UyghurStemmer
from graphclust.text.spelling import DIGITS, JOINER, drop_arabic_marks, replace_all

STOP_WORDS = {
    "pronouns": """
        مەن مېنى مېنىڭ ماڭا مەندە مەندىن سەن سېنى سېنىڭ ساڭا سەندە سەندىن سىز سىزنى سىزنىڭ سىزگە سىزدە
        سىزدىن سىلەر سىلەرنىڭ بىز بىزنى بىزنىڭ بىزگە بىزدە بىزدىن ئۇ ئۇنى ئۇنىڭ ئۇنىڭغا ئۇنىڭدا ئۇنىڭدىن
        ئۇلار ئۇلارنى ئۇلارنىڭ ئۇلارغا ئۇلاردا ئۇلاردىن بۇ بۇنى بۇنىڭ بۇنىڭغا بۇنىڭدا بۇنىڭدىن بۇلار
        بۇلارنى بۇلارنىڭ شۇ شۇنى شۇنىڭ شۇنىڭغا شۇنىڭدىن مۇشۇ ئاشۇ ماۋۇ ئاۋۇ ئۆز ئۆزى ئۆزۈم ئۆزىنى ئۆزىنىڭ
        ئۆزىگە ئۆزلىرى ئۆزلىرىنىڭ كىم نېمە نېمىشقا قايسى قانداق قاچان قەيەر قەيەردە نەدە ھەممە ھەممىسى
        بارلىق پۈتۈن ھەر ھەرقانداق ھەرقايسى ھېچ ھېچكىم ھېچقانداق ھېچنېمە بەزى بەزىلەر باشقا بۇنداق شۇنداق
        ئۇنداق مۇنداق مۇشۇنداق""",
    "postpositions": """
        بىلەن ئۈچۈن ئارقىلىق توغرىسىدا توغرۇلۇق ھەققىدە بويىچە كېيىن بۇرۇن ئىلگىرى بېرى بۇيان قەدەر ئائىت
        دائىر ئاساسەن نىسبەتەن قارىتا قارىغاندا ئوخشاش كەبى قاتارلىق ئارىسىدا ئىچىدە ئۈستىدە ئاستىدا
        ئالدىدا جەريانىدا سىرت""",
    "conjunctions": """
        ۋە ھەم ھەمدە ياكى يا ئەمما لېكىن بىراق چۈنكى شۇڭا شۇڭلاشقا ئەگەر گەرچە بەلكى يەنى شۇنداقلا
        شۇنىڭدەك بولمىسا ھالبۇكى ناۋادا ئاندىن""",
    "particles": "مۇ چۇ غۇ دە لا پەقەت ھەتتا مانا ئەنە خۇددى گويا ئەمەس نى نىڭ غا گە قا كە دا تا تە دىن تىن",
    "adverbs": """
        ئەڭ بەك ناھايىتى ئىنتايىن تولىمۇ تېخىمۇ تېخى خېلى سەل كۆپ ئاز يەنە يەنىلا قايتا ھازىر ئەمدى دائىم
        ھەمىشە بەزىدە ئادەتتە ئەلۋەتتە بەلكىم تەخمىنەن دەل پەقەتلا بىللە بىرگە""",
    "auxiliaries": """
        بار يوق ئىدى ئىدىم ئىكەن ئىمىش كېرەك لازىم مۇمكىن ئىبارەت بولدى بولىدۇ بولغان بولۇپ بولسا بولسىمۇ
        بولۇش بولۇشى بولمايدۇ بولىدىغان بولغاندا بولاتتى قىلدى قىلىدۇ قىلغان قىلىپ قىلىش قىلىدىغان
        قىلىنغان قىلىنىدۇ دەپ دېدى دېگەن دەيدۇ""",
    "numerals": """
        بىر بىرى ئىككى ئۈچ تۆت بەش ئالتە يەتتە سەككىز توققۇز ئون يۈز مىڭ بىرىنچى ئىككىنچى ئۈچىنچى نەچچە
        قانچە بىرنەچچە بىرقانچە نۇرغۇن""",
    "measure words": "دانە تال نەپەر قېتىم خىل پارچە",
    "interjections": "ئاھ ۋاي ۋاھ ھەي ئەي پاھ ھە ھەئە ياق ماقۇل خوش",
}

# Unicode has no presentation forms for the vowel ە, so fonts borrow two of the Arabic heh's.
_GLYPHS = {"\ufee9": "ە", "\ufeea": "ە"}
_LETTERS = {"ه" + JOINER: "ە", JOINER: "", "ک": "ك", "ی": "ى"}
_HEH_AS_VOWEL = re.compile("ه(?<=[^\nاەوۇۆۈېىه]ه)(?![اەوۇۆۈېىه])")  # A syllable has exactly one vowel.


def respell(lines: str) -> str:
    """Replace the letters that other keyboards put for Uyghur ones. The Arabic heh may be ە or ھ."""
    lines = replace_all(drop_arabic_marks(lines), DIGITS | _LETTERS)
    return _HEH_AS_VOWEL.sub("ە", lines).replace("ه", "ھ")


LANGUAGE = Language(
    name="Uyghur",
    stop_words=STOP_WORDS,
    glyphs=_GLYPHS,
    respell=respell,
    transliterate=to_arabic,
    stemmer=lru_cache(1)(UyghurStemmer),  # Learning takes seconds, and tokenizers are often copied.
    stemmer_learns=True,
)
