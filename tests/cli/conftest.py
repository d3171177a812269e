import csv
import io
from dataclasses import dataclass

import pytest

from graphclust.cli.main import run


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        """The rows of standard output, header included."""
        return list(csv.reader(io.StringIO(self.out), dialect="excel-tab"))


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command line in this process and in a temporary folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        result = Result(run(list(map(str, arguments))), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return call
