"""Sorting the lines of a mixed corpus into languages."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from scipy import sparse

from graphclust.core.distributed import worker_threads
from graphclust.core.errors import InputError
from graphclust.core.options import FLAG, READING, SEED, instance_of, number, one_of, optional, whole_number
from graphclust.core.partition import cluster_sizes
from graphclust.core.seeds import generator, whole_seed
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.core.view import as_networkx
from graphclust.graphs.shelf import SIZE, parse_size
from graphclust.tasks.base import Task
from graphclust.tasks.languages.classic import classic_clusters
from graphclust.tasks.languages.corpus.forms import SortedLines, Wrappers
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.tasks.languages.corpus.sampling import Sample
from graphclust.tasks.languages.discovery.learning import learn
from graphclust.tasks.languages.discovery.requested_count import fill_empty
from graphclust.tasks.languages.examples import check_names
from graphclust.tasks.languages.findings import LanguageFindings
from graphclust.tasks.languages.labelling.labeller import Labeller, Span, folds_case
from graphclust.tasks.languages.labelling.verdict import LineVerdict
from graphclust.tasks.languages.labelling.word_vote import WordVote
from graphclust.tasks.languages.stored_state import model_state, stored_model
from graphclust.tasks.languages.varieties.branchings import Branching, branchings
from graphclust.tasks.languages.varieties.levels import Varieties
from graphclust.tasks.sharding import on_cluster
from graphclust.text.scanning import checked_items
from graphclust.text.tokenizer import Tokenizer, chosen_tokenizer, tokenizer_state
from graphclust.text.tokens import encode, tokenizer_for

if TYPE_CHECKING:
    import networkx as nx

METHODS = ("refined", "classic")
SCORES_AT_ONCE = 20_000_000  # words times languages. A larger text is read again, in batches.
LEAST_WORDS = 100  # A language that is no line's main one is kept if it has this many words.
TOO_LITTLE = "too little text for the classic method: no words recur together; use the default"


@dataclass(eq=False, repr=False)
class LanguageSeparator(Task):
    """Sort lines into languages, with no labels, no language data and no count.

    Chinese Whispers on the word co-occurrence graph gives the first clusters, and several random starts try
    to divide each. Lines move to the cluster whose words and spelling explain them best. One criterion
    accepts every split and merge: two languages differ in their frequent words and respell them, and two
    topics do not. A hidden Markov model then gives each word its language, so a line may mix several, or be
    in none.

    Parameters
    ----------
    n_clusters : int, optional
        The number of languages. By default it is found.
    level : int, optional
        The level of the tree of varieties that gives `labels_`, from 1 for the broadest. By default,
        languages.
    method : {"refined", "classic"}
        "classic" keeps the large clusters of the graph as they are, and lets the words of each line vote.
    min_confidence : float, default 0
        Lines with a lower confidence get -1, as those with no letters or in no known language always do.
    examples : mapping of str to texts, optional
        A few sentences under the name of their language. They name the clusters, and separate close ones.
    keep_litter : bool, default False
        Let repeated text count too, such as a footer or a chat's speakers. It always does for "classic".
    language : str, optional
        A code such as "fa", whose spelling rules then apply to every line. It does not limit what is found.
    tokenizer : callable, optional
        In place of `language`. By default, words. In scripts without spaces, each character.
    memory : int or str, optional
        A budget such as "1G" for labelling the lines. Their results then spill to disk, and do not change.
    random_state : int, numpy.random.Generator or None, default 0
    n_jobs : int, optional
        Threads. The default is every core. It does not change the result.

    Attributes
    ----------
    labels_, n_clusters_, overview_
        As in every task.
    levels_ : list of arrays of int
        The labels at up to three levels, each nested in the one before: families, languages, and the dialects
        or genres within them. `min_confidence` leaves them as they are.
    confidence_ : array of float
        From 0 to 1, how sure it is that each line is wholly in its language.
    mixed_ : array of float
        The share of each line's letters outside its main language.
    reasons_ : array of str
        Why each line was left out or has a confidence under 0.5, or "".
    names_ : dict of int to str
        The clusters that match `examples`.
    passages_ : list of (str, int)
        The repeated passages that were discounted, each with its number of distinct lines.
    words_ : list of str
        The distinct words, commonest first.
    graphs_ : dict of networkx.Graph
        "words" links the lines' positions to their words, and "cooccurrence" is `graph_`.

    Notes
    -----
    A loaded model has only `n_clusters_` and `names_`. Past 8 million characters, the words and the graphs
    are those of a sample.

    Examples
    --------
    >>> import graphclust as gc
    >>> from graphclust import sample
    >>> gc.LanguageSeparator().fit(gc.Corpus(sample.path("mixed.txt"))).n_clusters_
    6
    """

    n_clusters: int | None = None
    _: KW_ONLY
    level: int | None = None
    method: str = "refined"
    min_confidence: float = 0.0
    examples: Mapping[str, Texts] | None = None
    keep_litter: bool = False
    language: str | None = None
    tokenizer: Tokenize | None = None
    memory: int | str | None = None
    random_state: Any = 0
    n_jobs: int | None = None

    _constraints: ClassVar = READING | {
        "n_clusters": optional(whole_number()),
        "level": optional(whole_number()),
        "method": one_of(METHODS),
        "min_confidence": number(0, 1),
        "examples": optional(instance_of(Mapping, "a mapping from each language's name to its sentences")),
        "keep_litter": FLAG,
        "memory": optional(SIZE),
        "random_state": SEED,
    }

    def fit(self, texts: Texts, y: object = None, *, client: Any = None) -> Self:
        """Find the languages of `texts`, an iterable of strings or of token lists. `y` is ignored.

        They are learnt here, from a sample. With a Dask `client`, its workers label the rest.
        """
        self._check_options()
        if self.level and self.method == "classic":
            raise InputError("the classic method cannot use `level=`; leave one of the two out")
        texts = list(texts) if isinstance(texts, Iterator) else texts  # They are read more than once.
        texts, tokenizer = tokenizer_for(texts, chosen_tokenizer("languages", self.language, self.tokenizer))
        examples, rng = self._checked_examples(), generator(self.random_state)
        if client is not None:
            worker_threads(client)  # A cluster that cannot work is refused before the learning.
        sample = Sample.of(texts, rng)
        reader, text, forms, passages = self._learnt(sample, examples, tokenizer, rng, sample.is_whole)
        texts, client = (sample.items, None) if sample.is_whole else (texts, client)
        judge = partial(Labeller.verdict, texts=texts, n_jobs=self.n_jobs, budget=self._budget, client=client)
        if sample.is_whole and len(text.words) * len(reader.languages.sizes) <= SCORES_AT_ONCE:
            verdict = LineVerdict.joined([reader.languages.judge(text, self.n_jobs)[0]])
        else:
            verdict = judge(reader)
        if not sample.is_whole:
            wider = sample.with_misfits(texts, verdict)
            again = self._learnt(wider, examples, tokenizer, rng, True)
            if self.n_clusters or len(again[0].languages.sizes) > len(reader.languages.sizes):
                sample, (reader, text, forms, passages) = wider, again
                del verdict
                verdict = judge(reader)
        if (
            self.n_clusters
            and self.method == "refined"
            and not cluster_sizes(verdict.labels, self.n_clusters).all()
        ):
            fill_empty(verdict, sample.rows, reader.probabilities(sample.items, self.n_jobs))
        reader, verdict = self._numbered(reader, verdict, self._used(reader, verdict, text), judge)
        varieties = Varieties(texts, verdict.labels, reader, text, forms, whole_seed(rng), self.n_jobs)
        place = None
        if self.level and varieties.tree.place(self.level) != varieties.tree.chosen:
            reader = varieties.reader_at(place := self.level - 1)
            verdict = judge(reader)
        verdict = verdict.above(self.min_confidence)

        self.words_, self.passages_ = forms, passages
        self._adopt(
            reader, LanguageFindings(sample, reader, text, forms, verdict, varieties, place, self.n_jobs)
        )
        if unmatched := [name for name in examples if name not in self.names_.values()]:
            logging.getLogger("graphclust").info(
                f"No language here matches the examples of {', '.join(unmatched)}."
            )
        return self

    def predict(self, texts: Texts, *, client: Any = None) -> Array:
        """Each line's main language. It is -1 where none fits, or below `min_confidence`.

        With a Dask `client`, its workers read and label the texts.
        """
        if client is not None:
            return on_cluster(type(self).predict, self, texts, client)
        return self.verdict(texts).labels.astype(np.int64)

    def predict_with_confidence(self, texts: Texts, *, client: Any = None) -> tuple[Array, Array]:
        """The labels and the confidence of new lines, as in `labels_` and `confidence_`.

        Unlike `predict_proba`, the confidence includes the chance that a line is mixed, or in none of the
        languages.
        """
        if client is not None:
            return on_cluster(type(self).predict_with_confidence, self, texts, client)
        verdict = self.verdict(texts)
        return verdict.labels.astype(np.int64), verdict.confidence.astype(float)

    def predict_proba(self, texts: Texts, *, client: Any = None) -> Array:
        """Each line's probability of each language. Rows sum to 1, and are uniform without evidence."""
        if client is not None:
            return on_cluster(type(self).predict_proba, self, texts, client)
        return self._reader.probabilities(texts, self.n_jobs)

    def spans(self, texts: Texts) -> list[list[Span]]:
        """For each text, the (start, stop, cluster) of each stretch of characters in one language.

        The spans cover the text, and a list of tokens counts as joined by spaces. The cluster -1 is no known
        language. `min_confidence` does not apply.

        Examples
        --------
        >>> import graphclust as gc
        >>> from graphclust import sample
        >>> model = gc.LanguageSeparator().fit(gc.Corpus(sample.path("mixed.txt")))
        >>> text = "The children are at home, çünkü bugün hava çok soğuk."
        >>> [text[start:stop] for start, stop, _ in model.spans([text])[0]]
        ['The children are at home, ', 'çünkü bugün hava çok soğuk.']
        """
        return self._reader.spans(texts, self.n_jobs)

    def branchings(self, level: int | None = None) -> list[Branching]:
        """The forks of the tree of varieties, the root first, down to a level or else to the finest.

        Each has the clusters on its two `sides`, their `surprise` at each other, the `words` of each side
        that the other lacks, and the pairs of those that are `respelt`.

        Examples
        --------
        >>> import graphclust as gc
        >>> from graphclust import sample
        >>> model = gc.LanguageSeparator().fit(gc.Corpus(sample.path("mixed.txt")))
        >>> len(model.branchings())
        5
        """
        self._fitted_overview()
        varieties = self.findings_.varieties
        tree = varieties.tree
        return branchings(tree, tree.place(len(tree.levels) if level is None else level), varieties.forms)

    def verdict(self, texts: Texts) -> LineVerdict:
        """Each line's label and confidence, its share in other languages, and any reason to doubt it."""
        return self._reader.verdict(texts, self.n_jobs, self._budget).above(self.min_confidence)

    def tagged(self, texts: Texts) -> Iterator[tuple[list[str], Array, Array]]:
        """For each batch of texts: its tokens as typed, their languages, and where each text starts."""
        return self._reader.tagged(texts, self.n_jobs)

    @property
    def has_examples(self) -> bool:
        """Whether the model was fitted with examples, even if none of them matched a language."""
        return self._reader.languages.names is not None

    @cached_property
    def labels_(self) -> Array:  # type: ignore[override]
        """Each line's main language, or -1. Like the next three, it takes memory only when asked for."""
        return self._found("labels_").verdict.labels.astype(np.int64)

    @cached_property
    def confidence_(self) -> Array:
        """How sure it is that each line is wholly in that language."""
        return self._found("confidence_").verdict.confidence.astype(float)

    @cached_property
    def mixed_(self) -> Array:
        """The share of each line's letters outside it."""
        return self._found("mixed_").verdict.mixed.astype(float)

    @cached_property
    def reasons_(self) -> Array:
        """Why each line was left out or doubted, or ""."""
        return self._found("reasons_").verdict.reasons()

    @property
    def levels_(self) -> list[Array]:
        """Each line's cluster at each level. The tree is built when it is first asked for."""
        return self._found("levels_").varieties.levels

    @cached_property
    def graph_(self) -> nx.Graph:
        """The co-occurrence graph of the distinct lines."""
        return as_networkx(self._found("graph_").word_graph())

    @cached_property
    def word_shares_(self) -> sparse.csr_array:
        """The share of each word's (row) labelled lines in each language (column)."""
        return self._found("word_shares_").word_shares(self.n_clusters_)

    def to_state(self) -> dict[str, Any]:
        """The tokenizer, the words, and their counts in each language."""
        tokenizer, model = self._reader
        options = {"min_confidence": float(self.min_confidence), "tokenizer": tokenizer_state(tokenizer)}
        return options | model_state(model)

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        tokenizer = Tokenizer.from_state(state["tokenizer"])
        task = cls(method=state["method"], min_confidence=state["min_confidence"], tokenizer=tokenizer)
        task._check_options()
        return task._adopt(Labeller(tokenizer, stored_model(state)))

    def _checked_examples(self) -> dict[str, list[Any]]:
        if self.examples is None:
            return {}
        if self.method == "classic":
            raise InputError("the classic method cannot use `examples=`; leave one of the two out")
        check_names(self.examples)
        return {name: list(checked_items(sentences)) for name, sentences in self.examples.items()}

    def _learnt(
        self,
        sample: Sample,
        examples: dict[str, list[Any]],
        tokenizer: Tokenize,
        rng: np.random.Generator,
        is_last: bool,
    ) -> tuple[Labeller, Text, list[str], list[tuple[str, int]]]:
        """A model of the sample, with its text, spellings and passages. Only the last obeys `n_clusters`."""
        parts = [sample.items, *examples.values()]
        tokens = encode(chain.from_iterable(parts), tokenizer, n_jobs=self.n_jobs)
        whole, forms = Text.of(tokens, fold=self.method == "refined" and folds_case(tokenizer))
        text, *given = (whole.take(np.arange(*ends)) for ends in pairwise(np.cumsum([0, *map(len, parts)])))
        if not len(text.ids):
            raise InputError("no line holds a letter, so there are no languages to find; check the input")
        for name, sentences in zip(examples, given, strict=True):
            if not len(sentences.ids):
                raise InputError(f"the examples of {name} hold no letter; give a few sentences")
        tokenizer, n_clusters = tokens.tokenizer, self.n_clusters if is_last else None
        del tokens, whole
        if self.method == "refined":
            lines = SortedLines(Wrappers(), [], text, []) if self.keep_litter else SortedLines.of(text, forms)
            model = learn(lines, dict(zip(examples, given, strict=True)), n_clusters, rng, self.n_jobs)
            return Labeller(tokenizer, model), text, forms, lines.passages
        clusters = classic_clusters(text.pieces().lines(), n_clusters, rng, self.n_jobs)
        if not clusters.shape[0]:
            raise InputError(TOO_LITTLE)
        return (
            Labeller(tokenizer, WordVote(text.words, clusters, np.ones(clusters.shape[0], np.int64))),
            text,
            forms,
            [],
        )

    def _used(self, reader: Labeller, verdict: LineVerdict, text: Text) -> Array:
        """Which clusters to keep: not those that win no line and hardly a word."""
        k = len(reader.languages.sizes)
        is_used = cluster_sizes(verdict.labels, k) > 0
        if not is_used.all() and self.method == "refined":
            is_used |= cluster_sizes(reader.languages.judge(text)[1], k) > LEAST_WORDS
            is_used[0] |= not is_used.any()
        if not is_used.any():
            raise InputError(TOO_LITTLE)
        if (found := is_used.sum()) < (self.n_clusters or 0):
            raise InputError(f"these lines make only {found} clusters, not {self.n_clusters}; ask for fewer")
        return is_used

    def _numbered(
        self, reader: Labeller, verdict: LineVerdict, is_used: Array, judge: Callable[[Labeller], LineVerdict]
    ) -> tuple[Labeller, LineVerdict]:
        """Only the clusters that are used, the largest first."""
        sizes = cluster_sizes(verdict.above(self.min_confidence).labels, len(is_used))
        order = np.flatnonzero(is_used)[np.argsort(-sizes[is_used], kind="stable")]
        reader = reader._replace(languages=reader.languages.select(order))
        if is_used.all() and self.method == "refined":
            verdict.labels[:] = np.append(np.argsort(order), -1).astype(np.int32)[verdict.labels]
        else:  # afresh, so that it is exactly what `predict` gives
            verdict = judge(reader)
        return reader, verdict

    def _adopt(self, reader: Labeller, findings: LanguageFindings | None = None) -> Self:
        self.names_ = reader.names
        return self._keep(reader, len(reader.languages.sizes), findings)

    @property
    def _reader(self) -> Labeller:
        self._check_fitted()
        self._check_options()
        return self._model

    @property
    def _budget(self) -> int | None:
        return None if self.memory is None else parse_size(self.memory)
