"""Small files that would take minutes or gigabytes. Each is refused, under a cap on memory and time."""

import gzip
import subprocess
import sys
import zipfile

import pytest

from graphclust.io.tables.table_files import write_table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")

UNDER_CAPS = """
import resource, sys, time, openpyxl
from graphclust import Corpus, InputError, load_model, read_graph

size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 300 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 30,) * 2)
for path in sys.argv[1:]:
    try:
        list({"x": Corpus, "m": load_model}.get(path.split(".")[1][0], read_graph)(path))
    except InputError as error:
        print(error)
"""


def packed(start, filler, megabytes):
    return gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler))) * megabytes


def test_quick_refusals(tmp_path, file):
    write_table(tmp_path / "plain.xlsx", {"text": ["tea"]})
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain:
        parts = {name: plain.read(name) for name in plain.namelist()}
    for name, old, new in [
        ("row", b'<row r="2"', b'<row r="99999999999"'),
        ("bomb", b"tea", b"a" * 101 * 10**6),
    ]:
        with zipfile.ZipFile(tmp_path / f"{name}.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
            for part, content in parts.items():
                book.writestr(part, content.replace(old, new))
    file("line.graphml.gz", packed(b'<graphml><graph id="', b"a", 120))
    file("tag.gexf.gz", packed(b"<gexf><!--", b"a" * 1023 + b"\n", 120))
    file("line.gml.gz", packed(b"graph [ ", b"a", 400))
    file("line.tsv.gz", packed(b"a\t", b"a", 400))
    file("zeros.model.gz", packed(b"", b"\0", 400))
    file("zeros.npz.gz", packed(b"", b"\0", 400))
    expected = {
        "row.xlsx": "a row past 1,048,576",
        "bomb.xlsx": "times its size",
        "line.graphml.gz": "`max_line_length=`",
        "tag.gexf.gz": "tag or comment is over",
        "line.gml.gz": "`max_line_length=`",
        "line.tsv.gz": "`max_line_length=`",
        "zeros.model.gz": "not a graphclust model",
        "zeros.npz.gz": "not a graphclust graph",
    }
    command = [sys.executable, "-c", UNDER_CAPS, *expected]
    messages = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout
    for (name, cause), message in zip(expected.items(), messages.splitlines(), strict=True):
        assert message.startswith(name) and cause in message
