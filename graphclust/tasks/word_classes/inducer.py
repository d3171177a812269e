"""Word classes, much like parts of speech, induced from raw text."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Self

import numpy as np

from graphclust.clustering.exchange import class_transitions, trait_holders
from graphclust.clustering.linkage import average_linkage
from graphclust.core.errors import InputError, check_choice, check_count
from graphclust.core.partition import by_size
from graphclust.core.seeds import generator
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.second_order import bigram_counts
from graphclust.tasks.base import Task
from graphclust.tasks.sharding import on_cluster
from graphclust.tasks.word_classes.methods import classic_classes, refined_classes
from graphclust.tasks.word_classes.overview import bit_paths, class_overview
from graphclust.tasks.word_classes.spelling import learn_traits, merge_openers
from graphclust.tasks.word_classes.tagger import Guesser, tag_tokens
from graphclust.text.tokenizer import Tokenizer, content_tokenizer, tokenizer_state
from graphclust.text.tokens import Tokens, encode

METHODS = ("refined", "classic")
MAX_CLASSES = 5000  # The tables grow with the square of the count, and so does the time for a frequent word.


class WordClassInducer(Task):
    """Sort the words of a corpus into classes of words that can replace each other, and tag text with them.

    Parameters
    ----------
    n_clusters : int, optional
        The number of classes, which is chosen from the corpus by default.
    method : {"refined", "classic"}
        "classic" is Chinese Whispers on the second-order graph. It leaves out the most frequent words and the
        rare ones, and it can merge its classes down to `n_clusters` but not split them. "refined" starts
        from clusters of that graph, and moves words between classes until the classes predict their
        neighbours well. Spelling guides it with rare words, and it gives every word a class.
    language : str, optional
        A code such as "fa" or "tr", for that language's rules of spelling.
    tokenizer : callable, optional
        In place of `language`, a `Tokenizer` or any function from a text to its tokens. The default keeps
        punctuation and stop words.
    random_state : int, numpy.random.Generator or None
    n_jobs : int, optional
        Threads. The default is every core. It does not change the result.

    Attributes
    ----------
    words_ : list of str
        The words of the corpus, most frequent first.
    counts_, labels_ : array of int
        Each word's frequency, and its class. Classes count from 0, that with the most words first.
    n_clusters_ : int
    dendrogram_ : Dendrogram
        The classes, merged by average linkage on the likeness of their contexts.
    paths_ : list of str
        Each class's path in that tree, as the bit strings of Brown clustering.
    overview_ : Overview

    Examples
    --------
    >>> texts = [f"{a} {b} {c}" for a in ("a", "the") for b in ("cat", "dog") for c in ("ran", "sat")]
    >>> seen, unseen = WordClassInducer(3).fit(texts).predict(["a cat ran", "the fox sat"])
    >>> seen.tolist() == unseen.tolist()
    True
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: str = "refined",
        language: str | None = None,
        tokenizer: Tokenize | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.language = language
        self.tokenizer = tokenizer
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, texts: Texts, y: None = None) -> Self:
        """Find the classes of the words in `texts`: strings, or token lists of one sentence each."""
        check_choice("method", self.method, METHODS)
        check_count("n_clusters", self.n_clusters, optional=True)
        if (self.n_clusters or 0) > MAX_CLASSES:
            raise InputError(f"{self.n_clusters:,} classes are too many; ask for at most {MAX_CLASSES:,}")
        default = Tokenizer(self.language, stop_words=False, punctuation=True, unspaced="characters")
        tokenizer = content_tokenizer(self.language, default if self.tokenizer is None else self.tokenizer)
        tokens = encode(texts, tokenizer, sentences=True, n_jobs=self.n_jobs)
        if not tokens.terms:
            raise InputError("the corpus holds no words; check the input and the text column")
        labels, self._guesser = self._classic(tokens) if self.method == "classic" else self._refined(tokens)
        self._tokenizer = tokens.tokenizer
        self._classes = dict(zip(tokens.terms, labels.tolist(), strict=True))
        self.n_clusters_ = int(labels.max()) + 1
        self._describe(tokens, labels)
        return self

    def predict(self, texts: Texts, *, client: Any = None) -> list[Array]:
        """The classes of each text's tokens. An unseen word is judged by its spelling and its neighbours.

        A Dask `client` spreads the work over its cluster.
        """
        if client is not None:
            return on_cluster(type(self).predict, self, texts, client)
        tokens, tags = self._tag(texts)
        return [tags[start:stop] for start, stop in pairwise(tokens.offsets[tokens.items].tolist())]

    def tag(self, texts: Texts) -> dict[str, Any]:
        """A table of every token of `texts`, in order, as columns that ``pandas.DataFrame`` accepts.

        They are the ``token`` as it was typed, its ``cluster``, and its ``position`` in its sentence, from 1.
        """
        tokens, tags = self._tag(texts)
        starts = np.repeat(tokens.offsets[:-1], np.diff(tokens.offsets))
        typed = np.array(tokens.spellings, object)[tokens.spelling_ids].tolist()
        return {"token": typed, "cluster": tags, "position": np.arange(1, len(tags) + 1) - starts}

    def to_state(self) -> dict[str, Any]:
        """The text pipeline, each word's class, and the tables by which unseen words are judged."""
        self._check_fitted()
        return {
            "tokenizer": tokenizer_state(self._tokenizer),
            "terms": list(self._classes),
            "labels": np.array(list(self._classes.values()), np.int32),
            "guesser": self._guesser and self._guesser.to_state(),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a fitted model from `to_state`."""
        terms, labels, guesser = state["terms"], np.asarray(state["labels"], np.int64), state["guesser"]
        if labels.shape != (len(terms),) or not -1 <= labels.min() <= labels.max() < len(terms):
            raise InputError("the model is damaged: its words and their classes do not match")
        tokenizer = Tokenizer.from_state(state["tokenizer"])
        model = cls(method="classic" if guesser is None else "refined", tokenizer=tokenizer)
        model.n_clusters_ = int(labels.max()) + 1
        model._tokenizer, model._classes = tokenizer, dict(zip(terms, labels.tolist(), strict=True))
        model._guesser = None if guesser is None else Guesser.from_state(guesser, model.n_clusters_)
        return model

    def _classic(self, tokens: Tokens) -> tuple[Array, Guesser | None]:
        bigrams = bigram_counts(tokens.ids, tokens.offsets, len(tokens.terms))
        rng = generator(self.random_state)
        labels = classic_classes(bigrams, self.n_clusters, rng, self.n_jobs)
        if labels.max() < 0:
            raise InputError(
                "no two words share a significant neighbour; give more text, or use the default method"
            )
        return labels, None

    def _refined(self, tokens: Tokens) -> tuple[Array, Guesser | None]:
        words = merge_openers(tokens)
        if (self.n_clusters or 0) > (n_words := len(words.terms)):
            raise InputError(
                f"the corpus has {n_words:,} words to sort, too few for {self.n_clusters:,} classes"
            )
        bigrams = bigram_counts(words.ids, words.offsets, n_words)
        names, traits = learn_traits(words.terms, words.cases)
        rng = generator(self.random_state)
        found = refined_classes(bigrams, traits, self.n_clusters, rng, self.n_jobs)
        labels, old = by_size(found[words.word_of])
        classes, k = np.argsort(old)[found], len(old)
        transitions = class_transitions(bigrams, np.append(classes, k), k + 1)
        return labels, Guesser(transitions, np.bincount(classes), names, trait_holders(traits, classes, k))

    def _describe(self, tokens: Tokens, labels: Array) -> None:
        order = np.argsort(-tokens.counts, kind="stable")
        self.words_ = [tokens.forms[term] for term in order.tolist()]
        self.counts_, self.labels_ = tokens.counts[order], labels[order]
        bigrams = bigram_counts(np.argsort(order).astype(np.int32)[tokens.ids], tokens.offsets, len(order))
        self.overview_ = class_overview(self.words_, self.labels_, bigrams)
        self.dendrogram_ = average_linkage(self.overview_.affinity)
        self.paths_ = bit_paths(self.dendrogram_)

    def _tag(self, texts: Texts) -> tuple[Tokens, Array]:
        self._check_fitted()
        tokens = encode(texts, self._tokenizer, sentences=True, n_jobs=self.n_jobs)
        return tokens, tag_tokens(tokens, self._classes, self._guesser)
