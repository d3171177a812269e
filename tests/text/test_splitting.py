from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from graphclust import Tokenizer
from graphclust.text.tokens import encode

AWKWARD = st.text("aB1٢ .,-'!\n\u0301\u200c中文ก$", max_size=40)
MARK = "[\u0301\u200c]"
WORD = rf"[aB1٢](?:[aB1٢]|{MARK}|'(?=[aB])|(?<=\d)[.,](?=\d))*"


def spans(text, **options):
    return [text[span.start : span.stop] for span in Tokenizer(**options).locate(text)[1]]


@given(AWKWARD)
def test_tokens_are_those_of_a_regular_expression(text):
    expected = regex.findall(rf"{WORD}|(?:\.+|-+|[,'!$中文ก]){MARK}*", text)
    assert spans(text, punctuation=True, unspaced="characters") == expected


@given(AWKWARD)
def test_pairs_overlap_and_a_lone_character_stands_alone(text):
    expected = []
    for run in regex.findall(rf"{WORD}|(?:[中文ก]{MARK}*)+", text):
        characters = regex.findall(rf"[中文ก]{MARK}*", run)
        expected += ["".join(pair) for pair in pairwise(characters)] or [run]
    assert spans(text) == expected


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
