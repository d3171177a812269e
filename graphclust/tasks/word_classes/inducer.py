"""Word classes, much like parts of speech, induced from raw text."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from graphclust.clustering.hierarchy.linkage import average_linkage, merge_clusters
from graphclust.clustering.propagation.whispers import propagate
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.directed import DirectedGraph
from graphclust.core.errors import InputError
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership
from graphclust.core.options import FLAG, READING, SEED, one_of, optional, whole_number
from graphclust.core.partition import by_size
from graphclust.core.seeds import generator
from graphclust.core.threads import side_by_side
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.contexts.bigrams import bigram_graph
from graphclust.graphs.contexts.word_chain import Chain, read_chain
from graphclust.graphs.shelf import SIZE
from graphclust.tasks.base import Task
from graphclust.tasks.sharding import on_cluster
from graphclust.tasks.word_classes.closed_sets import closed_sets, united
from graphclust.tasks.word_classes.context import Ambiguity
from graphclust.tasks.word_classes.findings import ClassFindings, bit_paths
from graphclust.tasks.word_classes.methods import block_model, by_word, shared_neighbors, similar_contexts
from graphclust.tasks.word_classes.spelling import learn_traits, merge_openers
from graphclust.tasks.word_classes.tagger import Guesser, class_probabilities, tag_tokens
from graphclust.text.running_text import running_text
from graphclust.text.tokenizer import Tokenizer, chosen_tokenizer, tokenizer_state
from graphclust.text.tokens import Tokens, encode

METHODS = ("refined", "classic")
MOST_PAIRS = 16_000_000  # the most distinct bigrams that are kept, which bounds the memory
MAX_CLASSES = 5000  # The tables grow with the square of the count, and so does the time for a frequent word.


class _Induced(NamedTuple):
    """Each term's class, a second-order graph over the numbers of `context_words`, and what tags tokens."""

    labels: Array
    contexts: ArrayGraph
    context_words: Sequence[str]
    guesser: Guesser | None = None
    ambiguity: Ambiguity | None = None


@dataclass(eq=False, repr=False)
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
    in_context : bool, default True
        Let the default method give a frequent word several classes, among which each token's context chooses.
    memory : int or str, optional
        A budget for counting, in bytes or such as "500M". The default is "1G". It does not change the result.
    random_state : int, numpy.random.Generator or None
    n_jobs : int, optional
        Threads. The default is every core. It does not change the result.

    Attributes
    ----------
    words_ : list of str
        The words of the corpus, most frequent first.
    counts_, labels_ : array of int
        Each word's frequency, and its main class. Classes count from 0, that with the most words first.
    shares_ : CSR array
        The share of each word's (row) uses in each class (column).
    n_clusters_ : int
    graphs_ : dict of networkx.Graph
        "bigrams" points from each word to those that follow it. "contexts" is the second-order graph.
    overview_ : Overview

    Examples
    --------
    >>> import graphclust as gc
    >>> texts = [f"{a} {b} {c}" for a in ("a", "the") for b in ("cat", "dog") for c in ("ran", "sat")]
    >>> seen, unseen = gc.WordClassInducer(3).fit(texts).predict(["a cat ran", "the fox sat"])
    >>> seen.tolist() == unseen.tolist()
    True
    """

    n_clusters: int | None = None
    _: KW_ONLY
    method: str = "refined"
    language: str | None = None
    tokenizer: Tokenize | None = None
    in_context: bool = True
    memory: int | str | None = None
    random_state: Any = 0
    n_jobs: int | None = None

    _constraints: ClassVar = READING | {
        "n_clusters": optional(whole_number(1, MAX_CLASSES)),
        "method": one_of(METHODS),
        "in_context": FLAG,
        "memory": optional(SIZE),
        "random_state": SEED,
    }

    def fit(self, texts: Texts, y: None = None, *, client: Any = None) -> Self:
        """Find the classes of the words in `texts`: strings, or token lists of one sentence each.

        With a Dask `client`, its workers read the texts.
        """
        with self._read(texts, client) as chain:
            if not (lexicon := chain.lexicon).terms:
                raise InputError("the corpus holds no words; check the input and the text column")
            bigrams = bigram_graph(chain, MOST_PAIRS)
            induce = self._classic if self.method == "classic" else self._refined
            labels, contexts, names, guesser, ambiguity = induce(chain, bigrams, generator(self.random_state))

        order = np.argsort(-lexicon.counts, kind="stable")
        self.words_ = [lexicon.forms[term] for term in order.tolist()]
        self.counts_, self.labels_ = lexicon.counts[order], labels[order]
        terms = [lexicon.terms[term] for term in order.tolist()]
        self.shares_ = (
            membership(self.labels_, dtype=float).T.tocsr()
            if ambiguity is None
            else ambiguity.table(terms, self.labels_)
        )
        model = lexicon.tokenizer, dict(zip(lexicon.terms, labels.tolist(), strict=True)), guesser, ambiguity
        findings = ClassFindings(bigrams, labels, contexts, names, self.counts_, self.shares_)
        return self._keep(model, int(labels.max()) + 1, findings)

    @cached_property
    def dendrogram_(self) -> Dendrogram:
        """The classes, merged by average linkage on the likeness of their contexts."""
        return average_linkage(self.overview_.affinity)

    @cached_property
    def paths_(self) -> list[str]:
        """Each class's path in that tree, as the bit strings of Brown clustering."""
        return bit_paths(self.dendrogram_)

    def predict(self, texts: Texts, *, client: Any = None) -> list[Array]:
        """The classes of each text's tokens, in context.

        An unseen word is judged by its spelling and its neighbours. A Dask `client` shares the work.
        """
        if client is not None:
            return on_cluster(type(self).predict, self, texts, client)
        return _by_text(*self._tag(texts))

    def predict_proba(self, texts: Texts, *, client: Any = None) -> list[Array]:
        """For each text, the probability of each class (column) for each of its tokens (row).

        A word with one class has it for certain. The context weighs those of a word with several, and the
        spelling and the neighbours weigh all classes for an unseen word. A Dask `client` shares the work.
        """
        if client is not None:
            return on_cluster(type(self).predict_proba, self, texts, client)
        tokens, (_, classes, guesser, ambiguity) = self._encoded(texts), self._model
        chances = class_probabilities(tokens, classes, guesser, self.n_clusters_)
        if ambiguity is not None:
            places, posteriors = ambiguity.posteriors(tokens, chances.argmax(axis=1), classes, self.n_jobs)
            chances[places] = posteriors
        return _by_text(tokens, chances)

    def tag(self, texts: Texts) -> dict[str, Any]:
        """A table of every token of `texts`, in order, as columns that ``pandas.DataFrame`` accepts.

        They are the ``token`` as it was typed, its ``cluster``, and its ``position`` in its sentence, from 1.
        """
        self._check_fitted()
        tokens, tags = self._tag(running_text(texts, self._model[0]))
        starts = np.repeat(tokens.offsets[:-1], np.diff(tokens.offsets))
        typed = np.array(tokens.spellings, object)[tokens.spelling_ids].tolist()
        return {"token": typed, "cluster": tags, "position": np.arange(1, len(tags) + 1) - starts}

    def to_state(self) -> dict[str, Any]:
        """The text pipeline, each word's class, and the tables by which unseen words are judged."""
        self._check_fitted()
        tokenizer, classes, guesser, ambiguity = self._model
        return {
            "tokenizer": tokenizer_state(tokenizer),
            "terms": list(classes),
            "labels": np.array(list(classes.values()), np.int32),
            "guesser": guesser and guesser.to_state(),
            "ambiguity": ambiguity and ambiguity.to_state(),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a fitted model from `to_state`."""
        terms, labels, guesser = state["terms"], np.asarray(state["labels"], np.int64), state["guesser"]
        if labels.shape != (len(terms),) or not -1 <= labels.min() <= labels.max() < len(terms):
            raise InputError("the model is damaged: its words and their classes do not match")
        tokenizer = Tokenizer.from_state(state["tokenizer"])
        model = cls(method="classic" if guesser is None else "refined", tokenizer=tokenizer)
        classes, k = dict(zip(terms, labels.tolist(), strict=True)), int(labels.max()) + 1
        if guesser is None:
            return model._keep((tokenizer, classes, None, None), k)
        further = state["ambiguity"]
        if further is not None and labels.min() < 0:
            raise InputError("the model is damaged: a word has no class")
        ambiguity = None if further is None else Ambiguity.from_state(further, k)
        return model._keep((tokenizer, classes, Guesser.from_state(guesser, k), ambiguity), k)

    def _read(self, texts: Texts, client: Any) -> AbstractContextManager[Chain]:
        self._check_options()
        tokenizer = chosen_tokenizer("classes", self.language, self.tokenizer)
        return read_chain(texts, tokenizer, self.memory, self.n_jobs, client)

    def _classic(self, chain: Chain, bigrams: DirectedGraph, rng: np.random.Generator) -> _Induced:
        contexts = shared_neighbors(bigrams, self.n_jobs)
        found = merge_clusters(contexts, propagate(contexts, "top", rng, self.n_jobs).labels, self.n_clusters)
        return _Induced(by_word(contexts, found, len(chain.lexicon.terms)), contexts, bigrams.nodes)

    def _refined(self, chain: Chain, bigrams: DirectedGraph, rng: np.random.Generator) -> _Induced:
        words = merge_openers(chain, bigrams)
        spelling, contexts = side_by_side(
            partial(learn_traits, words.terms, words.cases),
            partial(similar_contexts, words.bigrams, self.n_jobs),
            n_jobs=self.n_jobs,
        )
        trait_names, traits = spelling
        seeds = by_word(contexts, propagate(contexts, "linear", rng, self.n_jobs).labels, len(words.terms))
        classes, sets = side_by_side(
            partial(block_model, words.bigrams, traits, seeds, self.n_clusters, rng, self.n_jobs),
            partial(closed_sets, chain),
            n_jobs=self.n_jobs,
        )
        classes = united(classes, [words.word_of[terms] for terms in sets])
        labels, old = by_size(classes[words.word_of])
        classes = np.argsort(old)[classes]
        guesser = Guesser.learn(words.bigrams, classes, trait_names, traits)
        ambiguity = (
            Ambiguity.learn(chain, words.word_of, classes, traits, guesser) if self.in_context else None
        )
        return _Induced(labels, contexts, words.bigrams.nodes, guesser, ambiguity)

    def _encoded(self, texts: Texts) -> Tokens:
        self._check_fitted()
        return encode(texts, self._model[0], sentences=True, n_jobs=self.n_jobs)

    def _tag(self, texts: Texts) -> tuple[Tokens, Array]:
        tokens, (_, classes, guesser, ambiguity) = self._encoded(texts), self._model
        tags = tag_tokens(tokens, classes, guesser)
        return tokens, tags if ambiguity is None else ambiguity.retag(tokens, tags, classes, self.n_jobs)


def _by_text(tokens: Tokens, rows: Array) -> list[Array]:
    """The `rows`, one for each token, cut where the texts end."""
    return [rows[start:stop] for start, stop in pairwise(tokens.offsets[tokens.items].tolist())]
