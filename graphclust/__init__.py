"""Graph-based clustering of words and documents.

The public names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

_HOMES = {
    "Corpus": "io.corpus",
    "load_model": "io.models",
    "save_model": "io.models",
    "read_graph": "io.graph_files",
    "write_graph": "io.graph_files",
    "DocumentClusterer": "tasks.documents",
    "InputError": "core.errors",
    "LanguageSeparator": "tasks.languages.separator",
    "Partition": "core.partition",
    "chinese_whispers": "clustering.whispers",
    "soft_partition": "clustering.whispers",
    "TextVectorizer": "text.vectorizer",
    "Tokenizer": "text.tokenizer",
    "cooccurrence_graph": "graphs.cooccurrence",
    "second_order_graph": "graphs.second_order",
    "WordClassInducer": "tasks.word_classes.inducer",
    "SenseInducer": "tasks.senses.inducer",
    "evaluate": "clustering.scores",
    "from_adjacency": "core.convert",
    "kmeans": "clustering.kmeans",
    "similarity_graph": "graphs.similarity",
    "Dendrogram": "core.dendrogram",
    "average_linkage": "clustering.linkage",
    "complete_linkage": "clustering.linkage",
    "single_linkage": "clustering.linkage",
    "AverageLinkage": "clustering.estimators",
    "ChineseWhispers": "clustering.estimators",
    "SeededKMeans": "clustering.estimators",
    "to_adjacency": "core.convert",
    "draw_clusters": "viz.clusters",
    "draw_confusion": "viz.confusion",
    "draw_dendrogram": "viz.dendrogram",
    "draw_rounds": "viz.rounds",
    "draw_sizes": "viz.bars",
    "draw_terms": "viz.bars",
    "write_report": "viz.report",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphclust' has no attribute {name!r}")
    return getattr(import_module(f"graphclust.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
