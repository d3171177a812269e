import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from graphclust.core.matrices import distinct_rows


@given(arrays(np.float32, (12, 3), elements=st.sampled_from([0, 0.5, 1])), st.booleans())
def test_distinct_rows_agree_with_a_search(X, is_sparse):
    rows = X.tolist()
    firsts, places = distinct_rows(sparse.csr_array(X) if is_sparse else X)
    assert firsts.tolist() == sorted(set(map(rows.index, rows)))
    assert firsts[places].tolist() == list(map(rows.index, rows))
