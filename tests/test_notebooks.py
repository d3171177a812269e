"""Executes the notebooks on the bundled sample."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_tables_and_pictures(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)  # so that the kernel draws into the notebook
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code), "stored outputs go stale; clear them"
    (own_corpus,) = (cell for cell in code if "sample.path" in cell.source)
    assert own_corpus.metadata.tags == ["parameters"]

    NotebookClient(notebook, timeout=None).execute(cwd=tmp_path)
    shown = {kind for cell in code for output in cell.outputs for kind in output.get("data", ())}
    assert {"text/html", "image/png"} <= shown
