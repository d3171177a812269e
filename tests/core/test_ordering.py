from hypothesis import given
from hypothesis import strategies as st

from graphclust.core.ordering import text_order

ODD = st.lists(st.sampled_from(["a", "b", "\0", "abcdefg", "é", "کتاب", "\ud800", "\uffff", "😀"])).map(
    "".join
)


@given(st.lists(st.text("ab\0", max_size=10)) | st.lists(ODD))
def test_texts_come_in_pythons_order(texts):
    order = text_order(texts).tolist()
    assert sorted(order) == list(range(len(texts)))
    assert [texts[i] for i in order] == sorted(texts)
