"""The library names Python keywords, and the command shows the same messages with its flags."""

import ast
import re
from pathlib import Path

import pytest

import graphclust
from graphclust.cli import main
from graphclust.cli.flags import with_flags

ROOT = Path(graphclust.__file__).parent


@pytest.fixture(scope="module")
def library_strings():
    """Every string outside `cli`, but for docstrings."""
    found = []
    for path in set(ROOT.rglob("*.py")) - set(ROOT.glob("cli/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        found += [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
    return found


def test_no_message_of_the_library_names_a_flag(library_strings):
    assert [text for text in library_strings if re.search(r"(?<![\w-])(--[a-z]|-[koq]\b)", text)] == []


def test_every_marked_keyword_has_a_flag(library_strings):
    marked = {mark for text in library_strings for mark in re.findall(r"`\w+[=(][^`]*`", text)}
    assert len(marked) > 10
    assert [mark for mark in marked if not with_flags(mark, main.graphclust).startswith("-")] == []


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("raise `max_pairs=` or `n_neighbors=`", "raise --max-pairs or --neighbors"),
        ("use `format='lines'`", "use --format lines"),
        ("`header=True`, `header=False`, `exact=False`", "--header, --no-header, --approximate"),
        ("`save_model()` writes one", "--save-model writes one"),
        ("the cell '`x=1` and `weight`'", "the cell '`x=1` and `weight`'"),
    ],
)
def test_keywords_become_flags(message, expected):
    assert with_flags(message, main.graphclust) == expected


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("cluster a -k 2 -k3", "-k"),
        ("cluster a -o b --output=c", "-o/--output"),
        ("graph words a --extra-stop-words b --extra-stop-words c", "--extra-stop-words"),
        ("documents --text-column title a --text-column body", "--text-column"),
        ("tokenize a --stem --no-stem", "--stem/--no-stem"),
    ],
)
def test_a_flag_of_one_value_may_not_repeat(cli, line, flag):
    assert f"{flag} was given 2 times" in cli(*line.split(), status=2).err


def test_a_plain_switch_may_repeat(cli):
    Path("a.edges").write_text("a b\n")
    assert cli("cluster", "a.edges", "--quiet", "--quiet").rows[1:] == [["a", "0"], ["b", "0"]]


def test_errors_and_notes_speak_the_words_of_each_side(cli):
    Path("a.csv").write_text("one,other,size\na,b,2\nb,c,3\n")
    with pytest.raises(graphclust.InputError, match="`weight=` takes"):
        graphclust.read_graph("a.csv", weight="mass")
    said = cli("cluster", "a.csv", "--weight", "mass", status=2).err
    assert "--weight takes" in said
    assert "--no-header reads it as an edge" in said
