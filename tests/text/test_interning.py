import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphclust.text.interning import FIRST_SLOTS, Numbering, SpanNumbering, Spans

words = st.text(st.sampled_from("ab\n\0😀\ud800"), max_size=4)


@given(st.lists(st.lists(words, max_size=60), max_size=6))
def test_spans_are_numbered_as_a_dictionary_numbers_strings(blocks):
    by_spans, by_strings, merged = SpanNumbering(), Numbering(), SpanNumbering()
    for block in blocks:
        assert by_spans(Spans.of(block)).tolist() == by_strings(block).tolist()
    assert by_spans.words == by_strings.words
    assert merged(by_spans.spans).tolist() == list(range(len(by_strings)))
    assert merged.words == by_strings.words


def test_the_table_grows_in_the_middle_of_a_block():
    many, numbering = [str(number) for number in range(FIRST_SLOTS)], SpanNumbering()
    assert np.array_equal(numbering(Spans.of(many * 2)), [*range(FIRST_SLOTS)] * 2)
    assert numbering.words == many
