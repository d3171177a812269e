from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(cli):
    Path("in.txt").write_text("The ﬁelds flood, www.a.org. A field!\n\nof the\n", encoding="utf-8")
    Path("stop.txt").write_text("Flood\n")


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ("", "the fields flood a field||of the"),
        ("--language en", "fields flood field||"),
        ("--language en --stem --keep-stop-words", "the field flood a field||of the"),
        ("--language en --stop-words stop.txt", "the fields a field||of the"),
        ("--language en --extra-stop-words stop.txt", "fields field||"),
        ("--keep-case --no-normalize --punctuation", "The ﬁelds flood , . A field !||of the"),
        ("--keep-urls", "the fields flood www a org a field||of the"),
        ("--pretokenized --language en", "The ﬁelds flood, www.a.org. A field!||of the"),
    ],
)
def test_a_line_of_tokens_for_each_line(cli, flags, lines):
    assert cli("tokenize", "in.txt", *flags.split()).out == lines.replace("|", "\n") + "\n"


def test_the_summary(cli):
    assert "3 before stemming, 2 after" in cli("tokenize", "in.txt", "--language", "en", "--stem").err
    assert "--language" in cli("tokenize", "in.txt").err
    assert cli("tokenize", "in.txt", "--quiet").err == ""


def test_a_table_suffix_gives_a_table(cli):
    cli("tokenize", "in.txt", "--language", "en", "-o", "out.tsv")
    assert Path("out.tsv").read_text().splitlines() == ["id\ttext", "1\tfields flood field", "2\t", "3\t"]


def test_html_files_lose_their_markup(cli):
    Path("page.html").write_text("<title>Tea</title><p>and cake</p>")
    assert cli("tokenize", "page.html", "--title-weight", 2).out == "tea tea and cake\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--language english", "known codes are ar, ca"),
        ("--stem", "needs a language"),
        ("--pretokenized --keep-case", "--keep-case does not apply"),
        ("--stop-words stop.txt --keep-stop-words", "contradict"),
        ("--stop-words missing.txt", "missing.txt"),
        ("--stop-words stop.txt -o stop.txt", "also an input"),
    ],
)
def test_bad_flags(cli, flags, message):
    assert message in cli("tokenize", "in.txt", *flags.split(), status=2).err
