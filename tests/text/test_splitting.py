from itertools import pairwise

import pytest

from graphclust import Tokenizer
from graphclust.text.tokens import encode


@pytest.mark.parametrize(
    "marked",
    [
        "It rains. |We stay! |Do you? |Yes",
        "Dr. Lee met J. Doe in the U.S. Senate at 3.15 today",
        "See Fig. 2 and Lee et al. 2001 for cats, dogs etc. and more",
        'She said "Go." |They went (to example.org) at once',
        "Prof. Lee met Mrs. Doe and Bob. |They called the FBI. |Gen. Roe came",
        "Doç. Ak ve Doc\u0327. Can geldi",
        "all in small letters. |still two sentences",
        "spaced . |periods",
        "Okulda 3. sınıf var. |Yaşı 9. |Evet",
        "A heading\r\n \r\n|A line that is\nwrapped",
        "他说：“好。”|我们走吧！|好",
        "او رفت. |کجا رفت؟ |نمی‌دانم",
        "यह घर है। |वह गया",
    ],
)
def test_sentences(marked):
    tokenizer = Tokenizer(unspaced="characters")
    tokens = encode([marked.replace("|", "")], tokenizer, sentences=True)
    found = [[tokens.terms[i] for i in tokens.ids[a:b]] for a, b in pairwise(tokens.offsets)]
    assert found == [tokenizer(sentence) for sentence in marked.split("|")]
