import textwrap
from pathlib import Path

import pytest

from graphclust import sample


@pytest.mark.parametrize("command", [("classes", "-k", 4), ("senses", "--word", "bank")])
def test_a_command_and_its_model_read_a_book_as_sentences(cli, command):
    Path("book.txt").write_text(textwrap.fill(sample.path("sentences.txt").read_text(), 70))
    result = cli(*command, "book.txt", "--save-model", "m")
    assert result.err.count("Read book.txt as running text") == 1
    assert result.out == cli(*command, "book.txt", "--format", "sentences").out
    assert cli("predict", "m", "book.txt").out == cli("predict", "m", "book.txt", "--format", "sentences").out
