import csv
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from graphclust import InputError
from graphclust.core.scratch import remove_temporaries
from graphclust.io.tables.numbers import parse_numbers
from graphclust.io.tables.table_files import read_table, write_table

TEXT = st.text(st.sampled_from("a1 \t\r\n,;|\"'=+-@#%_x\u2028\x01\x1bک"), max_size=8)


@pytest.mark.parametrize(
    "suffix", ["tsv", "csv", "csv.gz", "xlsx", "xlsx.gz", "parquet", "parquet.gz", "json", "ndjson"]
)
@settings(max_examples=25)
@given(texts=st.lists(TEXT, min_size=1, max_size=4))
@example(texts=["_x0041_", "'=1", "007", "NA", "#N/A", "1e5", "-5", "-1,5", " "])
def test_a_table_comes_back_as_it_was_written(tmp_path, suffix, texts):
    write_table(path := tmp_path / f"t.{suffix}", {"text": texts, "cluster": np.arange(len(texts)) - 1})
    assert read_table(path) == {"text": texts, "cluster": [str(i - 1) for i in range(len(texts))]}


@given(texts=st.lists(TEXT, min_size=1))
def test_tsv_is_exact_in_the_excel_tab_dialect(tmp_path, texts):
    write_table(path := tmp_path / "t.tsv", {"a": texts, "b": texts})
    with path.open(newline="", encoding="utf-8") as stream:
        assert list(csv.reader(stream, "excel-tab")) == [["a", "b"], *([text, text] for text in texts)]


def test_csv_escapes_formulas_but_not_numbers(tmp_path):
    write_table(path := tmp_path / "t.csv", {"=a": ["=1+1", "+x", "-x", "@x", "-5", -1, "'-x", "a=b"]})
    assert path.read_text().split() == ["'=a", "'=1+1", "'+x", "'-x", "'@x", "-5", "-1", "''-x", "a=b"]


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    write_table(path := tmp_path / "t.xlsx", {"a": ["=1+1", 10**17 + 1], "b": np.float32([-1, 0.1])})
    cells = [(c.value, c.data_type) for row in openpyxl.load_workbook(path).active["A2:B3"] for c in row]
    assert cells == [("=1+1", "s"), (-1, "n"), ("100000000000000001", "s"), (0.1, "n")]


def test_entities_in_a_workbook_are_never_expanded(tmp_path):
    write_table(tmp_path / "t.xlsx", {"a": ["word"]})
    with zipfile.ZipFile(tmp_path / "t.xlsx") as old, zipfile.ZipFile(tmp_path / "u.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name)
            declared = b'<!DOCTYPE x [<!ENTITY e "other">]>' + part.replace(b">word<", b">&e;<")
            new.writestr(name, declared if b">word<" in part else part)
    with pytest.raises(InputError, match="never expanded"):
        read_table(tmp_path / "u.xlsx")


def test_a_workbook_refuses_what_it_would_cut_short(tmp_path):
    with pytest.raises(InputError, match="40,000 characters"):
        write_table(tmp_path / "t.xlsx", {"a": ["x" * 40_000]})
    with pytest.raises(InputError, match="2,000,000 rows"):
        write_table(tmp_path / "t.xlsx", {"a": range(2_000_000)})


@pytest.mark.parametrize(
    ("cells", "semicolons", "expected"),
    [
        (["1.234", "1e3"], True, [1.234, 1000]),
        (["0,5", "1,234"], False, [0.5, 1.234]),
        (["0,125"], False, [0.125]),
        (["1,234"], True, [1.234]),
        (["1.234,5", "2.000"], False, [1234.5, 2000]),
        (["1,234.5", "2,000"], True, [1234.5, 2000]),
        (["1\u00a0234", "۲٫۵"], False, [1234, 2.5]),
    ],
)
def test_numbers_in_either_convention(cells, semicolons, expected):
    assert parse_numbers(cells, semicolons, None).tolist() == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["7", "1,234"], "1: '1,234' may mean 1234 or 1.234"),
        (["0.5", "0,5"], "another decimal"),
        (["1", "x"], "1: 'x'"),
    ],
)
def test_ambiguous_numbers_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        parse_numbers(cells, False, lambda i, cause: InputError(f"{i}: {cause}"))


def test_a_quoted_cell_that_may_have_swallowed_rows_is_pointed_out(tmp_path, caplog):
    (path := tmp_path / "t.tsv").write_text('id\ttext\n1\t"Two\nlines"\n2\t"Hello\n3\tit is 5"\n')
    assert read_table(path)["id"] == ["1", "2"]
    assert "line 4: a quoted cell runs over lines that look like rows" in caplog.text


def test_an_interrupted_workbook_leaves_no_file(tmp_path, monkeypatch):
    def interrupt(*_):
        assert list(tmp_path.glob("openpyxl*"))
        remove_temporaries()  # as the command does on Ctrl-C
        assert not list(tmp_path.iterdir())
        raise KeyboardInterrupt

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("openpyxl.Workbook.save", lambda book, _: (book.worksheets[0].close(), interrupt()))
    with pytest.raises(KeyboardInterrupt):
        write_table(tmp_path / "a.xlsx", {"id": [1]})
