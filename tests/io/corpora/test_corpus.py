import bz2
import gc
import gzip
import io
import json
import lzma
import pickle
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust import Corpus, InputError
from graphclust.io.files import zstd

TEXTS = ["one, two", 'say "سلام"']
CONLLU = """\
# newdoc
# sent_id = s1
1-2	cats'll	_	_	_	_	_	_	_	_
1	cats	cat	NOUN	NNS	_	3	nsubj	_	_
2	'll	will	AUX	MD	_	3	aux	_	_
3	nap	_	VERB	VB	_	0	root	_	_
3.1	sleep	sleep	VERB	VB	_	_	_	0:root	_

1	New York	New York	PROPN	NNP	_	0	root	_	_
"""
SAME_CORPUS = {
    "plain.csv": 'id,text\n1,"one, two"\n2,"say ""سلام"""\n',
    "windows.csv": '\ufeffID, Text \r\n1,"one, two"\r\n,\r\n\r\n2,"say ""سلام"""',
    "semicolons.csv": 'sep=;\nid;text\n1;one, two\n2;"say ""سلام"""\n',
    "title.csv": 'Survey, May\n\nText,,\nid,text,note\n1,"one, two",a\n2,"say ""سلام""",b\n',
    "one_column.csv": 'Survey\n\ntext\n"one, two"\n"say ""سلام"""\n',
    "two_headers.tsv": 'Who\t\tWhat\nid\tnote\ttext\n1\t\tone, two\n2\t\tsay "سلام"\n',
    "array.jsonl": json.dumps([{"text": text} for text in TEXTS], indent=1),
    "quoted.tsv": 'text\tid\none, two\t1\n"say ""سلام"""\t2\n',
    "bare.tsv": 'note\ttext\n"a\tone, two\n"b" c\tsay "سلام"\n',
    "objects.json": json.dumps([{"Text": text} for text in TEXTS], indent=1),
    "strings.json": json.dumps(TEXTS),
    "lines.jsonl": '{"id": 1, "text": "one, two"}\r\n\n{"id": 2, "text": "say \\"سلام\\""}',
    "lines.json": "\n".join(json.dumps({"text": text}) for text in TEXTS),
    "leipzig.txt": '1\tone, two\n2\tsay "سلام"\n',
    "windows.txt": '\ufeffone, two\r\nsay "سلام"',
    "mac.txt": 'one, two\rsay "سلام"\r',
}


@pytest.mark.parametrize("name", SAME_CORPUS)
def test_files_as_people_keep_them(file, name):
    corpus = Corpus(file(name, SAME_CORPUS[name]))
    assert list(corpus) == list(corpus) == TEXTS
    assert list(map(str, corpus.ids)) == ["1", "2"]


@pytest.mark.parametrize("name", SAME_CORPUS)
def test_a_held_corpus_needs_its_file_no_more(file, name):
    path = file(name, SAME_CORPUS[name])
    corpus, ids = Corpus(path), Corpus(path).ids
    corpus.hold()
    path.unlink()
    assert (list(corpus), list(corpus), corpus.ids) == (TEXTS, TEXTS, ids)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(file, suffix, module):
    content = module.compress(SAME_CORPUS["plain.csv"].encode())
    assert list(Corpus(file(f"a.CSV.{suffix}", content))) == TEXTS
    with pytest.raises(InputError, match="cut short"):
        list(Corpus(file(f"a.txt.{suffix}", content[:-5])))


def test_only_a_line_feed_starts_an_item(file):
    corpus = Corpus(file("a.txt", "a\u2028b\fc\x85d\re\r\n\n \nlast\n"))
    assert list(corpus) == ["a\u2028b\fc\x85d\re", "", " ", "last"]
    assert list(corpus.lines()) == ["a\u2028b\fc\x85d\re\r", "", " ", "last"]
    assert corpus.ids == range(1, 5)


def test_a_book_on_one_line_and_a_huge_cell(file):
    book = "ئۇيغۇر " * 300_000
    assert list(Corpus(file("book.txt", book))) == [book]
    assert list(Corpus(file("book.csv", f'id,text\n1,"{book}\nend"\n'))) == [f"{book}\nend"]


def test_chosen_columns_and_the_whole_table(file):
    path = file("a.csv", ",Doc Id,Body Text\n0,007,hello\n1,NA\n")
    corpus = Corpus(path, text_column="body_text", id_column="DOC ID")
    assert (list(corpus), corpus.ids) == (["hello", ""], ["007", "NA"])
    assert corpus.columns() == {"column 1": ["0", "1"], "Doc Id": ["007", "NA"], "Body Text": ["hello", None]}


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the next sheet"])
    sheet = book.create_sheet()
    for row in [["Survey"], [], ["Id", "Text"], [7, "one"], [], [8, 1984]]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    corpus = Corpus(tmp_path / "a.xlsx")
    assert (list(corpus), corpus.ids) == (["one", "1984"], [7, 8])


def test_json_values_that_are_not_strings(file):
    corpus = Corpus(
        file("a.jsonl", '{"text": ["a", "b"]}\n{"text": null}\n{"text": NaN}\n{"text": "x\\ud83d"}')
    )
    assert list(corpus) == [["a", "b"], "", "", "x\ufffd"]
    assert corpus.tokenized


def test_a_folder_of_text_and_html(file, tmp_path):
    paths = [file("d/a.txt", "1 < 2\r\nyes"), file("d/sub/b.html", "<p>b</p>")]
    file("d/.hidden.txt", "x"), file("d/picture.png", b"\x89")
    corpus = Corpus(tmp_path / "d")
    assert (list(corpus), corpus.html) == (["1 &lt; 2\nyes", "<p>b</p>"], True)
    assert (corpus.ids, corpus.files) == (list(map(str, paths)), paths)


def test_ids_name_the_file_when_there_are_several(file):
    a, b = file("a.txt", "x\ny\n"), file("b.jsonl", '{"text": "z", "id": "own"}')
    assert Corpus([a, b]).ids == [f"{a}:1", f"{a}:2", "own"]


def test_conllu(file):
    path = file("a.conllu", CONLLU)
    assert list(Corpus(path)) == [["cats", "'ll", "nap"], ["New York"]]
    assert list(Corpus(path, lemmas=True, pos="noun,VERB")) == [["cat", "nap"], []]
    assert Corpus(path).ids == ["s1", 2]


def test_standard_input_is_read_twice_and_then_removed(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAME_CORPUS["lines.jsonl"].encode())))
    corpus = Corpus("-")
    assert list(corpus) == list(corpus) == TEXTS
    del corpus
    gc.collect()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-16", "cp1256", "gb18030"])
def test_other_encodings(file, encoding):
    path = file("a.txt", "\n".join(TEXTS).encode(encoding))
    assert list(Corpus(path, encoding=encoding)) == TEXTS
    with pytest.raises(InputError, match=r"a\.txt, line [12]: the byte 0x.. is not valid utf-8.*`encoding=`"):
        list(Corpus(path))


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", b"x\n" * 600_000 + b"\xff", {}, "line 600001: the byte 0xff"),
        ("a.txt", "short\n" + "x" * 11, {"max_line_length": 10}, "line 2.*`max_line_length=`"),
        ("a.txt", "x", {"encoding": "hex"}, "unknown encoding"),
        ("a.txt", "x", {"text_column": "body"}, "apply to tables"),
        ("a.txt", "x", {"lemmas": True}, "apply to CoNLL-U"),
        ("a.jsonl", '{"text": "a"}\n{"text": }', {}, "line 2: not valid JSON"),
        ("a.jsonl", "[" * 100_000, {}, "`max_nesting=`"),
        ("a.jsonl", '{"body": "a"}', {}, "`text_column=` to choose among 'body'"),
        ("a.json", '{\n"rows": []}', {}, "expected a JSON array"),
        ("a.csv", "id,text\n1,a\n2,a,b\n", {}, "line 3: the row has 3 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', {}, "line 2: the row is malformed"),
        ("a.csv", "TEXT,Text\na,b\n", {}, "several columns"),
        ("a.csv", "id,body\n1,text\n", {}, "no column is named 'text'"),
        ("a.csv", "id,text\n1,a\n", {"id_column": "key"}, "`id_column=`"),
        ("a.xlsx", "id,text\n", {}, "not a readable .xlsx"),
        ("a.conllu", "1 cats cat\n", {}, "line 1: a CoNLL-U word has 10 fields"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_faults_are_named(file, name, content, options, message):
    with pytest.raises(InputError, match=message):
        list(Corpus(file(name, content), **options))


def test_brackets_in_a_string_are_not_nesting(file):
    assert list(Corpus(file("a.jsonl", json.dumps({"text": '"' + "[" * 500})))) == ['"' + "[" * 500]


@given(lines=st.lists(st.text("aک \r\ufeff", max_size=5), max_size=30), n=st.integers(1, 5))
def test_shards_hold_the_corpus_in_order(file, lines, n):
    content = "\n".join(lines).encode()
    paths = [file("a.txt", content), file("b.csv", "text\nx\n"), file("c.txt.gz", gzip.compress(content))]
    for corpus in Corpus(paths), Corpus(paths[0]):
        shards = pickle.loads(pickle.dumps(corpus.shards(n)))
        assert len(shards) <= n
        assert [text for shard in shards for text in shard] == list(corpus)


def test_shards_are_even_and_know_their_line_numbers(file):
    shards = Corpus(file("a.txt", b"word\n" * 999 + b"\xff"), format="lines").shards(4)
    assert all(230 < len(list(shard)) < 270 for shard in shards[:3])
    with pytest.raises(InputError, match="line 1000"):
        list(shards[3])


@pytest.mark.parametrize(
    "name", ["title.csv", "quoted.tsv", "objects.json", "lines.jsonl", "leipzig.txt", "a.conllu"]
)
@given(data=st.data())
def test_a_mutated_file_gives_items_or_our_error(file, mutations, name, data):
    path = file(name, data.draw(mutations(SAME_CORPUS.get(name, CONLLU).encode())))
    with suppress(InputError):
        corpus = Corpus(path)
        assert len(list(corpus)) == len(corpus.ids) == len(list(corpus.lines()))


def test_shards_do_not_depend_on_the_folder_or_the_pipes_of_their_maker(file, tmp_path, monkeypatch):
    monkeypatch.chdir(file("here/a.txt", "tea\n").parent)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"milk\n")))
    corpus = Corpus(["a.txt", "-"])
    monkeypatch.chdir(tmp_path)
    near, piped = pickle.loads(pickle.dumps(corpus.shards(2)))
    piped.parts[0].source.path.unlink()
    assert [*near, *piped] == ["tea", "milk"]
    (tmp_path / "here/a.txt").unlink()
    with pytest.raises(InputError, match=r"worker cannot find .*here.a\.txt; every machine"):
        list(near)


def test_zstandard_frames_are_read_in_turn_and_a_cut_one_is_refused(file):
    frames = zstd.compress(b"one\n") + zstd.compress(b"two\n")
    assert list(Corpus(file("a.TXT.ZST", frames))) == ["one", "two"]
    for name, content, message in [("b.txt.zst", frames[:-3], "cut short"), ("c.txt", frames, "add .zst")]:
        with pytest.raises(InputError, match=message):
            list(Corpus(file(name, content)))
