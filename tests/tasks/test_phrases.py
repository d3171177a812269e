from graphclust import DocumentClusterer
from graphclust.tasks.phrases import without_repeats

ENDINGS = ["today", "again", "twice", "abroad", "online", "somehow"]


def terms_of(first, second, endings, language, gap):
    texts = [f"{start}{gap}{ending}" for start in (first, second) for ending in endings]
    model = DocumentClusterer(2, language=language).fit(texts)
    return [model.top_terms()[label] for label in model.labels_[[0, -1]]]


def test_a_word_gives_way_to_its_phrase_but_not_across_a_stop_word():
    cards, parcels = terms_of("Credit card was declined", "Parcel is in the depot", ENDINGS, "en", " ")
    assert {"credit card", "declined"} <= {term.lower() for term in cards}
    assert not {"credit", "card"} & set(cards)
    assert {"parcel", "depot"} <= set(parcels)


def test_chinese_terms_are_no_fragments():
    endings = ["今天", "昨天", "上午", "晚上", "去年", "周末"]
    shares, games = terms_of("投资者，股票", "运动员，比赛", endings, "zh", "，")
    assert set(shares) in ({"股票", "投资者"}, {"股票", "投资"})
    assert set(games) in ({"比赛", "运动员"}, {"比赛", "运动"})


def test_near_repeats_are_left_out():
    words = ["card", "refund", "credit card", "refunds", "Credit", "refuse"]
    kept = without_repeats((word, 6 - place) for place, word in enumerate(words))
    assert kept == [("credit card", 6), ("refund", 5), ("refuse", 1)]
