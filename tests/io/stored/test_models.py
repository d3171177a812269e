import runpy
from pathlib import Path

import numpy as np
import pytest

import graphclust
from graphclust import Corpus, InputError, load_model, sample, save_model
from graphclust.io.source import Source
from graphclust.io.stored import models
from graphclust.io.stored.archive import read_archive, write_archive

STORED = Path(__file__).parent
MAKE = runpy.run_path(str(STORED / "make.py"))
predictions = MAKE["predictions"]


@pytest.mark.parametrize(("task", "version"), sorted(path.stem.split("-") for path in STORED.glob("*.model")))
def test_every_format_version_predicts_as_when_it_was_saved(task, version, tmp_path):
    predicted = MAKE["predicted"](task, int(version))
    texts, expected = predicted["texts"], predicted["labels"]
    model = load_model(STORED / f"{task}-{version}.model")
    assert type(model) is getattr(graphclust, models.TASKS[task])
    assert predictions(model, texts) == expected
    save_model(model, tmp_path / "again.model.gz")
    assert predictions(load_model(tmp_path / "again.model.gz"), texts) == expected


def test_the_script_adds_missing_stored_files_and_rewrites_none(file, tmp_path):
    old = file(f"senses-{models.VERSION}.model", "as it was")
    (graph,) = MAKE["make"](tmp_path, ["senses"])
    assert graphclust.read_graph(graph).adj == graphclust.read_graph(STORED / graph.name).adj
    assert (MAKE["make"](tmp_path, ["senses"]), old.read_text()) == ([], "as it was")


def test_a_loaded_model_does_not_depend_on_its_file(tmp_path):
    texts = list(Corpus(sample.path("articles.jsonl")))
    fitted = graphclust.DocumentClusterer(language="en", random_state=0).fit(texts)
    save_model(fitted, path := tmp_path / "m")
    loaded = load_model(path)
    path.write_bytes(bytes(path.stat().st_size))
    assert predictions(loaded, texts) == predictions(fitted, texts)


def test_only_a_fitted_task_is_saved(tmp_path):
    for model, message in [(graphclust.DocumentClusterer(), "not fitted"), ({}, "not dict")]:
        with pytest.raises(InputError, match=message):
            save_model(model, tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_truncated_foreign_and_newer_files(file, tmp_path):
    file("cut", (STORED / "documents-1.model").read_bytes()[:500]), file("pickle", b"\x80\x04N.")
    file("graph", (STORED / "graph-1.npz").read_bytes())
    write_archive(tmp_path / "newer", "model", models.VERSION + 1, {})
    expected = {
        "cut": "cut short",
        "pickle": "not a graphclust model",
        "graph": "holds a graph",
        "newer": "upgrade",
    }
    for name, message in expected.items():
        with pytest.raises(InputError, match=message):
            load_model(tmp_path / name)


def sequences(state):
    """Each dictionary and key that hold a list or an array."""
    for key, item in state.items():
        if isinstance(item, dict):
            yield from sequences(item)
        elif isinstance(item, list) or hasattr(item, "shape"):
            yield state, key


@pytest.mark.parametrize(("task", "version"), sorted(path.stem.split("-") for path in STORED.glob("*.model")))
def test_parts_that_do_not_fit_give_a_result_or_our_error(tmp_path, task, version):
    state, _ = read_archive(Source.at(STORED / f"{task}-{version}.model"), "model", models.VERSION)
    refused = 0
    for home, key in list(sequences(state)):
        original = home[key]
        for other in original[:-1], None, "x", [], np.arange(3):
            home[key] = other
            write_archive(tmp_path / "m", "model", int(version), state)
            try:
                texts = MAKE["predicted"](task, int(version))["texts"]
                assert len(predictions(load_model(tmp_path / "m"), texts)) == len(texts)
            except InputError:
                refused += 1
        home[key] = original
    assert refused
