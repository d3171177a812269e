from graphclust.tasks.fragments import completed
from graphclust.text.tokens import encode


def test_a_pair_grows_to_the_word_that_nearly_always_holds_it():
    tokens = encode(["投资者说", "有投资者", "投资者买股票", "卖股票", "股票涨", "stock", "只此一次"])
    terms = [[("资者", 5.0), ("股票", 4.0), ("投资", 3.0), ("stock", 2.0), ("此一", 1.0)], []]
    assert completed(terms, tokens) == [[("投资者", 5.0), ("股票", 4.0), ("stock", 2.0), ("此一", 1.0)], []]
