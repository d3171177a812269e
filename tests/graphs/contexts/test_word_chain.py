import numpy as np
import pytest

from graphclust.graphs.contexts.word_chain import read_chain

TEXTS = [f"Word{i} follows word{i % 7} here. It ends." for i in range(2000)]


def sample(n_tokens):
    with read_chain(TEXTS, None, None, 1) as chain:
        return chain.sample(n_tokens).tolist(), len(chain.lexicon.terms), len(list(chain.parts))


@pytest.mark.parametrize(("n_tokens", "expected"), [(3000, 3000), (10**6, 12_000)])
def test_a_sample_is_whole_sentences_however_the_corpus_was_cut(n_tokens, expected, tiny_shares):
    whole, edge, n_parts = sample(n_tokens)
    tiny_shares()
    cut, _, n_more = sample(n_tokens)
    assert n_parts == 1 < n_more and cut == whole
    assert set(np.diff(np.flatnonzero(np.equal(whole, edge))) - 1) == {2, 4}
    assert whole[0] == whole[-1] == edge
    assert len(whole) - whole.count(edge) == pytest.approx(expected, rel=0.02)
