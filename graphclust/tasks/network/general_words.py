"""Words that are no stop words, and yet name no subject, such as "said" and "thing".

Dialogue makes such words gather in passages as names do, so counting alone cannot tell them apart. The lists
are model-written.
"""

from collections.abc import Sequence

import numpy as np
import regex

from graphclust.core.types import Array, Tokenize
from graphclust.text.tokenizer import Tokenizer

WORDS = {
    "en": """
        say says said saying tell tells told telling ask asks asked reply replied answered cried
        exclaimed added continued returned speak speaks spoke spoken speaking talk talked talking call
        calls called know knows knew known knowing think thinks thought thinking believe believed
        suppose supposed mean meant feel feels felt see sees saw seen seeing look looks looked looking
        hear hears heard seem seems seemed appear appears appeared want wants wanted wish wished liked
        need needs needed try tried trying go goes went gone going come comes came coming make makes
        made making take takes took taken taking give gives gave given giving put puts let keep keeps
        kept find finds found bring brings brought begin began begun become becomes became turn turned
        leave left stand stood sit sat send sent use uses used using show shows showed shown include
        includes included including based thing things young way ways time times day days year years moment
        moments part parts kind sort lot lots good better best great little long new old last next sure
        certain certainly dear dearest sir Mr Mrs Miss back right whole able possible likely actually
        exactly today tonight course probably possibly slightly fairly equally Chapter CHAPTER chapter O oh
        ah ha aye nay yea ye thou thee thy thine hath hast doth dost shalt unto tis twas""",
    "de": """
        sagen sagte sagt gesagt fragte antwortete rief sprach sehen sah sieht wissen weiß wußte wusste denken
        dachte glauben glaube gehen ging geht kommen kam kommt machen machte macht gemacht geben gab gibt
        nehmen nahm lassen ließ stehen stand steht finden fand schien Ding Dinge Zeit Tag Tage Jahr Jahre
        Jahren Mal gut gute guten große großen kleine kleinen neue neuen alte alten Herr Herrn Kapitel""",
    "es": """
        decir dice dijo digo dicho decía respondió preguntó ver vio visto saber sé sabe creo parece ir va
        venir hacer hace hizo hecho dar dio poner puso querer quiero quiere cosa cosas vez veces tiempo día
        días año años parte manera modo bueno buena buen gran grande nuevo nueva señor Señor capítulo
        Capítulo""",
    "fr": """
        dire dit disait répondit demanda reprit ajouta écria voir vu vit voyait savoir sais sait crois pense
        semble aller va allait venir vient venait faire fait fit faisait donner prendre prit mettre mit
        vouloir veux veut voudrais chose choses fois temps jour jours an ans année moment façon bon bonne
        grand grande petit petite nouveau nouvelle Monsieur monsieur Madame madame M Mme chapitre Chapitre
        CHAPITRE qu jusqu lorsqu""",
    "pt": """
        dizer diz disse dizia digo diga respondeu perguntou falar falava ver vi viu saber sei sabe creio
        parece ir vai ia vir veio fazer faz fez fazia dar deu querer quero quer queria ficou coisa coisas
        cousa vez vezes tempo dia dias ano anos parte modo bom boa grande novo nova senhor oh capítulo
        Capítulo CAPÍTULO""",
    "zh": """
        今日 次日 今天 现在 当时 此时 如此 不可 不知 不得 不敢 何不 何故 如今 于是 只见 忽然 正是 原来
        二人 一人 众人 一面 知道 觉得 看见 起来 出来 进来 过来 说道 笑道 问道 告诉 时候 东西 事情 表示
        认为 进行 現在 當時 此時 只見 原來 眾人 覺得 看見 起來 出來 進來 過來 說道 問道 告訴 時候 東西
        認為 進行""",
    "ja": """
        思う 言う 云う 見る 見える 聞く 答える 考える 知る 分かる 分る 解る 行く 来る 帰る 出る 出す 入る
        入れる 取る 持つ 立つ 置く 付く 出来る 行う 好い 良い 多い 人 一人 二人 先 日 年 月 お前""",
}
# A lone Chinese character is mostly part of a name or a verb, and hiragana alone mostly spells grammar.
SHAPES = {"zh": regex.compile(r"\p{Han}"), "ja": regex.compile(r"[\p{Hiragana}ー]+")}
# A lone small letter is a scrap, as of "l' eau" or "e-e-evening". A capital may be a name.
_SCRAP = regex.compile(r"\p{Ll}")


def are_general(forms: Sequence[str], tokenizer: Tokenize) -> Array:
    """Which terms are general. None is if it is listed, or if no built-in stop list applies."""
    if (
        not isinstance(tokenizer, Tokenizer)
        or tokenizer.reads_lists
        or tokenizer.stop_words not in (True, None)
    ):
        return np.zeros(len(forms), bool)
    code = tokenizer.language or tokenizer.evident_language or ""
    words, shape = set(WORDS.get(code, "").split()), SHAPES.get(code)
    listed = {term for _, term in tokenizer.listed}

    def is_general(form: str) -> bool:
        return bool(form in words or _SCRAP.fullmatch(form) or (shape and shape.fullmatch(form)))

    return np.array([form not in listed and is_general(form) for form in forms], bool)
