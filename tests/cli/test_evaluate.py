from pathlib import Path

import pytest

FOUND = "id\tcluster\n1\t0\n2\t0\n3\t1\n4\t1\n"


def scored(cli, gold, found=FOUND):
    Path("found.tsv").write_text(found)
    Path("gold.csv").write_text(gold, encoding="utf-8")
    result = cli("evaluate", "found.tsv", "gold.csv")
    return {measure: float(value) for measure, name, value in result.rows[1:] if not name}, result.err


@pytest.mark.parametrize(
    "gold",
    [
        ",id,topic\n0,1,x\n1,2,x\n2,3,y\n3,4,y\n",
        "id,body,topic\n1,a,x\n2,b,x\n3,c,y\n4,d,y\n",
        "topic,ID\n\u00e9,1\ne\u0301,2\ny,3\ny,4\n",
    ],
)
def test_the_ids_and_the_classes_are_found_among_other_columns(cli, gold):
    scores, summary = scored(cli, gold)
    assert scores["nmi"] == 1 and "column 'topic'" in summary


def test_unassigned_items_as_pandas_writes_them(cli):
    found = "id\tcluster\n1\t0.0\n2\t0\n3\t-1.0\n4\t\n"
    assert scored(cli, "id,label\n1,x\n2,x\n3,y\n4,y\n", found)[0]["many_to_one"] == 0.5


def test_ids_that_are_off_by_one_are_pointed_out(cli):
    assert "such as '4' and '0'" in scored(cli, ",label\n0,x\n1,x\n2,y\n3,y\n")[1]
