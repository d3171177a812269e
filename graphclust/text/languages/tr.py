"""Turkish: its two letters i, the apostrophe before a name's suffixes, and typing without diacritics."""

import re
from functools import partial

from graphclust.text.languages import Language, snowball
from graphclust.text.spelling import replace_all

STOP_WORDS = {
    "determiners": """
        bir bu şu o her hiç hiçbir bazı birkaç birçok bütün tüm diğer başka öbür aynı böyle şöyle öyle
        kimi herhangi""",
    "pronouns": """
        ben beni bana bende benden benim sen seni sana sende senden senin onu ona onda ondan onun onunla
        biz bizi bize bizde bizden bizim siz sizi size sizde sizden sizin onlar onları onlara onlarda
        onlardan onların bunu buna bunda bundan bunun bununla bunlar bunları bunlara bunlardan bunların
        şunu şuna şunun şunlar şunları kendi kendim kendin kendisi kendini kendine kendisini kendisine
        kendileri kendilerine kendilerini biri birisi birbirine hepsi herkes kimse şey şeyi şeyler kim
        kime kimin ne neyi neler hangi kaç""",
    "postpositions": """
        için ile gibi kadar göre karşı rağmen doğru dolayı ötürü beri önce sonra itibaren üzere boyunca
        dair ait ilişkin hakkında tarafından arasında içinde üzerinde üzerine altında yanında sırasında
        birlikte beraber diye""",
    "conjunctions": """
        ve veya ya yahut veyahut ama fakat ancak lakin oysa oysaki halbuki çünkü zira eğer şayet hem ise
        yani ayrıca hatta madem meğer yoksa üstelik dolayısıyla böylece""",
    "particles": "da de dahi bile ki mı mi mu mü mıdır midir mısın misin musun müsün değil işte",
    "adverbs": """
        çok az daha en pek biraz fazla oldukça gayet sadece yalnız yalnızca artık henüz hâlâ hala şimdi
        hemen yine gene tekrar hep bazen asla belki zaten aslında özellikle burada şurada orada buraya
        oraya buradan nerede nereye nereden nasıl neden niçin niye acaba""",
    "auxiliaries": """
        var yok vardı yoktu vardır yoktur değildir idi imiş iken ol olan olarak oldu olduğu olduğunu olmak
        olması olup olur olsa olsun olacak olacağını oluyor olmuş olmuştur olmayan olmadığını olabilir
        etti eden etmek ediyor eder ederek ettiği ettiğini edildi edilen""",
    "numerals": """
        iki üç dört beş altı yedi sekiz dokuz on yirmi otuz kırk elli yüz bin ilk birinci ikinci üçüncü""",
    "measure words": "tane adet kez defa kere",
    "interjections": "ah aman eh ey haydi hadi hey oh of vay evet hayır tamam peki lütfen",
}

_PLAIN = dict(zip("çğıöşüâîûÇĞİÖŞÜÂÎÛ", "cgiosuaiuCGIOSUAIU", strict=True))
_SUFFIX = re.compile(r"(?<=.)'.*")
# Accents and quotation marks that people type for an apostrophe, and that of Windows-1254 read as Latin-1.
_STAND_IN = re.compile(r"""[`´‘ʼ\x92\u1fef\u1ffd](?<=[^\s(\["“].)(?=\w)""")


def attach(text: str) -> str:
    """Use a true apostrophe inside a word, where any other sign would part the suffix from it."""
    return _STAND_IN.sub("'", text)


def lower(lines: str) -> str:
    """Fold I to ı and İ to i, also where another tool has folded İ to an i with a second dot."""
    return re.sub("(?<=i)\u0307+", "", lines.replace("I", "ı").replace("İ", "i").lower())


def respell(lines: str) -> str:
    """Drop what follows an apostrophe: Ankara'da becomes Ankara."""
    return _SUFFIX.sub("", lines)


LANGUAGE = Language(
    name="Turkish",
    stop_words=STOP_WORDS,
    attach=attach,
    lower=lower,
    respell=respell,
    plain=partial(replace_all, replacements=_PLAIN),
    stemmer=partial(snowball, "tr"),
    endings=(("l[ae]r", ""),),
)
