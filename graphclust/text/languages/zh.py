"""Chinese, in simplified and traditional characters. Words do not inflect, so there is no stemmer."""

from graphclust.text.languages import Language

STOP_WORDS = {
    "particles": "的 地 得 了 着 著 过 過 之 所 吗 嗎 呢 吧 啊 呀 啦 嘛 么 麼 们 們 等 等等 的话 的話 而已",
    "conjunctions": """
        和 与 與 及 或 而 且 但 并 並 则 則 若 以及 或者 还是 還是 而且 并且 並且 但是 可是 不过 不過 然而
        因为 因為 所以 因此 于是 於是 如果 虽然 雖然 尽管 儘管 即使 无论 無論 不管 只要 只有 不但 不仅
        不僅 然后 然後 此外 另外 同时 同時 以便 否则 否則 而是 要是""",
    "prepositions": """
        在 从 從 对 對 向 往 于 於 以 为 為 把 被 给 給 让 讓 由 跟 比 到 对于 對於 关于 關於 由于 由於
        为了 為了 根据 根據 按照 通过 通過 除了 随着 隨著 之后 之後 之前 之间 之間 以后 以後 以前 以来
        以來""",
    "adverbs": """
        不 没 沒 也 都 就 还 還 又 再 才 很 太 更 最 已 将 將 只 却 卻 便 曾 没有 沒有 已经 已經 曾经 曾經
        正在 非常 十分 比较 比較 一直 一定 一起 仍然 依然 甚至 几乎 幾乎 其实 其實 当然 當然 也许 也許
        只是 还有 還有 是否 总是 總是 的确 的確 很多""",
    "auxiliaries": "是 有 会 會 能 要 可 可以 可能 能够 能夠 应该 應該 就是 不是 也是 都是 不会 不會 不能",
    "measure words": """
        个 個 些 位 件 条 條 张 張 种 種 次 名 份 块 塊 一个 一個 一些 一种 一種 一次 一下 一点 一點""",
    "pronouns": """
        我 你 您 他 她 它 这 這 那 其 此 该 該 每 各 某 谁 誰 哪 我们 我們 你们 你們 他们 他們 她们 她們
        它们 它們 咱们 咱們 自己 大家 这个 這個 那个 那個 这些 這些 那些 这样 這樣 那样 那樣 这种 這種
        这里 這裡 那里 那裡 这么 這麼 那么 那麼 什么 什麼 怎么 怎麼 如何 哪里 哪裡 其中 其他 所有 任何""",
    "numerals": "一 二 两 兩 三 四 五 六 七 八 九 十 百 千 万 萬 亿 億 几 幾 第 第一 第二",
    "interjections": "哦 噢 嗯 哎 唉 喂 哇 嘿 哈 哈哈 呵呵 哎呀",
}

# But for the stop words and a few others, a pair that holds one of the clitics would straddle two words.
LANGUAGE = Language(
    name="Chinese",
    stop_words=STOP_WORDS,
    clitics="的 了 是 这 這 们 們 吗 嗎 呢 很 也 她",
    bound_pairs="目的 的士 了解 是非 也门 也門",
    # Those of the literary language, and the words of place and time that follow a noun.
    minor_words="[曰云吾汝尔爾乃遂皆亦矣乎者焉哉耳欲即未无無非何安虽雖如故因至自必当當方正今尽盡相使令中上下前后後内內里裡时時来來去]",
)
