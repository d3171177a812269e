"""What only a real process shows: pipes, signals, imports and a read-only install."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from graphclust import sample

COMMAND = [sys.executable, "-m", "graphclust"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], check=True, text=True, **PIPES, **options).stdout


def test_commands_pipe_into_each_other_whatever_the_hash_seed():
    outputs = set()
    for seed in "12":
        options = {"env": os.environ | {"PYTHONHASHSEED": seed}, "check": True, **PIPES}
        text = sample.path("sentences.txt").read_bytes()
        graph = subprocess.run([*COMMAND, "graph", "words", "-"], input=text, **options).stdout
        outputs.add(subprocess.run([*COMMAND, "cluster", "-"], input=graph, **options).stdout)
    assert len(outputs) == 1 and outputs.pop().startswith(b"node\tcluster\n")


def test_help_imports_nothing_heavy():
    loaded = python("import sys, graphclust.cli.main as m; m.run(['--help']); print(*sys.modules)").split()
    assert "cluster" in loaded and not {"numpy", "networkx", "numba", "rich"} & set(loaded)


@pytest.mark.parametrize(
    "line",
    [
        "cluster edges.tsv",
        "documents articles.jsonl --save-model a.model",
        "languages mixed.txt --levels",
        "classes sentences.txt",
        "senses sentences.txt --word bank",
    ],
)
def test_a_command_imports_no_library_that_it_can_do_without(line, cli):
    Path("edges.tsv").write_text("a\tb\nb\tc\n")
    arguments = [str(sample.path(word)) if word in sample.NAMES else word for word in line.split()]
    expected = cli(*arguments).out  # It also compiles, which imports more.
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], **PIPES, check=True)
    loaded = {row.split("|")[-1].strip() for row in done.stderr.decode().splitlines()}
    assert done.stdout.decode() == expected
    assert "numba" in loaded
    heavy = {"sklearn", "pandas", "networkx", "joblib", "scipy.stats", "numba.np.linalg", "numpy.f2py"}
    if arguments[0] in ("cluster", "documents"):
        heavy |= {"scipy.special", "scipy.linalg"}
    assert loaded & heavy == set()


def test_the_deferred_parts_of_numpy_still_work():
    code = """
from graphclust.core.process import defer_numpy_tools
defer_numpy_tools()
import numpy, scipy.sparse
from numpy.polynomial import Polynomial
numpy.testing.assert_equal(1, 1)
print(numpy.polynomial.Polynomial is Polynomial, numpy.testing.__file__ is not None)
"""
    assert python(code).split() == ["True", "True"]


def test_a_closed_pipe_is_silent():
    with subprocess.Popen(
        [*COMMAND, "graph", "words", sample.path("sentences.txt"), "-q"], **PIPES
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_kernel_and_leaves_only_the_earlier_file(number, tmp_path):
    (tmp_path / "out.tsv").write_text("earlier")
    code = """
import numba, numpy, signal, graphclust.cli.main as cli
from graphclust.core.scratch import scratch_folder
from graphclust.io.files import writing

@numba.njit("(int64[:],)", nogil=True)
def endless(state):
    while numpy.random.random() >= 0:
        state[0] += 1

def run(arguments):
    with scratch_folder(), writing("out.tsv") as stream:
        stream.write(b"half")
        print(flush=True)
        endless(numpy.zeros(1, int))

signal.signal(signal.SIGINT, signal.SIG_DFL)
cli.run = run
cli.main()
"""
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path)}, **PIPES}
    with subprocess.Popen([sys.executable, "-c", code], **options) as process:
        try:
            process.stdout.readline()
            time.sleep(0.1)
            assert len(list(tmp_path.iterdir())) == 3
            process.send_signal(number)
            assert process.communicate(timeout=60)[1] == b"" and process.returncode == -number
        finally:
            process.kill()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_kernels_run_where_no_cache_can_be_written():
    code = """
import tempfile
def refuse(*args, **kwargs):
    raise PermissionError
tempfile.TemporaryFile = refuse  # numba's test of whether a folder is writable
import graphclust, graphclust.core.graph as graph
print(graphclust.to_adjacency([(0, 1, 2)]).sum(), type(graph._place_edges._cache).__name__)
"""
    assert python(code).split() == ["4.0", "NullCache"]


@pytest.mark.parametrize(
    ("arguments", "status", "out", "err"),
    [
        ("a.txt 2>&-", 0, "tea\n", ""),
        ("a.txt 2>/dev/full", 0, "tea\n", ""),
        ("a.txt -q -o b.txt >&- <&-", 0, "", ""),
        ("a.txt >&-", 2, "", "Error: cannot write standard output: it is closed\n"),
        ("- <&-", 2, "", "Error: standard input is empty; check the command that feeds it\n"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_closed_standard_streams(tmp_path, arguments, status, out, err):
    (tmp_path / "a.txt").write_text("Tea\n")
    command = ["sh", "-c", f'exec "$@" tokenize {arguments}', "sh", *COMMAND]
    done = subprocess.run(command, cwd=tmp_path, text=True, **PIPES)
    assert (done.returncode, done.stdout, done.stderr) == (status, out, err)


def test_a_full_spill_disk_is_named(tmp_path):
    code = """
import graphclust as gc, resource
try:
    gc.cooccurrence_graph(["a b"], memory="1M")
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
    gc.cooccurrence_graph(["a b c"] * 5000, memory="1M")
except gc.InputError as error:
    print(error)
"""
    message = python(code, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert message.startswith(f"cannot write to {tmp_path}: File too large") and "TMPDIR" in message
    assert not list(tmp_path.iterdir())
