"""Japanese. It has no stemmer, but with whole terms the forms of a verb join its dictionary form."""

from graphclust.text.languages import Language
from graphclust.text.segmenting import without_readings

STOP_WORDS = {
    "particles": """
        の に は を が と で も へ や か な ね よ て から まで より だけ など ほど しか さえ ばかり くらい
        ぐらい ながら として という といった といって とかいう について によって による にとって において
        における にかけて をもって に対して に対する に関して に関する ものの なんか なんて だって""",
    "conjunctions": """
        しかし そして そうして けれど けれども だけれども だから ですから ですが すると それから それで そこで
        それでも それに それとも それでいて ところが ところで しかも および または あるいは もしくは つまり
        すなわち ただし だから なので ならば でなければ とすれば したら したがって なぜなら にもかかわらず
        及び 又は 又""",
    "auxiliaries": """
        た だ し です ます でした ました ません でしょう ましょう しょう だろう ろうと である であり あります
        ありま あった あったら います いました ない なかった られる られた われる かれる させる らしい
        たらしい そうだ する した して します しました しない しよう される された できる できない しまう
        しまった くれる もらう なさる ください 下さい ござい おります いただき んじゃ""",
    "pronouns": """
        私 僕 俺 我 彼 彼女 彼ら 君 我々 私たち 自分 何 誰 あなた わたし これ それ あれ どれ この その あの
        どの ここ そこ どこ こちら そちら あちら どちら こっち そっち あっち どっち これら それら こんな
        そんな あんな どんな こういう そういう どういう こうした そうした こうして どこか いつか みんな すべて
        そのもの それだけ それも それと 他 他の 同じ""",
    "formal nouns": """
        こと もの ため よう とき ところ うち わけ はず つもり そのため そのまま そのうち 事 物 方 時 所 中 上
        下 前 後 間 内 為 様 等 的 気 通り その時 時に 後で""",
    "adverbs": """
        また まだ もう もっと もっとも とても あまり ほとんど ちょっと すこし いつも やはり やっぱり むしろ
        かえって すでに やがて ついに とうとう ようやく やっと ずっと きっと まるで たった ちょうど さらに
        とくに とにかく なかなか かなり いくら どうして どうしても どうも どうか どうぞ なぜ これから それほど
        そんなに どんなに なるべく おそらく たぶん しばらく かつて 今 今まで 少し 全く 決して 必ず 実は""",
    "numerals": "一 二 三 四 五 六 七 八 九 十 百 千 万 億 第 一つ 二つ 三つ",
    "interjections": "ああ ええ はい いいえ まあ さあ ねえ なるほど",
}

# The endings of conjugated forms, and that of the dictionary form. One ending may belong to several classes.
_CONJUGATIONS = (
    ("[っわいえお].*", "う"),
    ("[かきけこ].*|[いっ][てた].*", "く"),
    ("[らりれろってたまなずよ].*", "る"),
    ("[っちと].*", "つ"),
    ("[さしせそ].*", "す"),
    ("[んまみめ].*", "む"),
    ("[んばびべ].*", "ぶ"),
    ("[んな].*", "ぬ"),
    ("[ぎげ].*|い[でだ].*", "ぐ"),
)
_KANJI = "[一-鿿]"
# A dictionary form is a word of its own: 見える is no form of 見る.
_AFTER_STEM = f"(?<={_KANJI})(?![^らわかさまば]る)"
ENDINGS = (
    (f"(?<={_KANJI}[えけげせねべめれいきぎじちびみり])(?:[てた].*)?", "る"),  # 考え, 考えた
    (f"く(?<={_KANJI}しく)|かっ.*", "い"),
    *((f"{_AFTER_STEM}(?:{ending})", plain) for ending, plain in _CONJUGATIONS),
)

LANGUAGE = Language(
    name="Japanese",
    stop_words=STOP_WORDS,
    attach=without_readings,
    needs_words=True,
    minor_words=r"\p{Hiragana}{1,2}|[っん]\p{Hiragana}+",  # what ICU leaves of endings
    endings=ENDINGS,
)
