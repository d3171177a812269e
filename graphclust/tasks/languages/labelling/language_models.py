"""What the default method has learnt, and how it labels lines and their words with that."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from math import log
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.core.special import softmax
from graphclust.core.threads import ENTRIES_AT_ONCE, spans, thread_map
from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.forms import Wrappers
from graphclust.tasks.languages.corpus.running_words import Text, filled
from graphclust.tasks.languages.corpus.word_list import WordList
from graphclust.tasks.languages.labelling.decoding import Decoding, decode
from graphclust.tasks.languages.labelling.verdict import MIXED, NO_LETTERS, TOO_SHORT, UNLIKE, LineVerdict
from graphclust.text.characters import script_of
from graphclust.text.letter_model import CONTEXT, EDGE, Spellings

# Words are not independent, so their evidence is divided by these to give probabilities: that of a word when
# a line is decoded, and the sum of a line's words when close relatives are weighed against each other.
WORD_TEMPERATURE, LINE_TEMPERATURE = 1.25, 4.0
STRAY_PRIOR = 0.01  # that a line is in none of the languages
STRAY_SHARE = 0.9  # of its letters must be expected to be in none, for a line to be left out
LEAST_SWITCH_RATE = 0.003  # A model of pure lines must still expect a mixed one.
PURITY = 4  # A line with the share x of its letters in a language is in it to the degree x ** PURITY.
TIE = 1e-6  # Between two equal halves of a line, the surer one decides.
ANY_LETTER, ANY_IDEOGRAPH = 1 / 64, 1e-5  # the chance of a character in a language that is not known
IDEOGRAPHS = range(0x3400, 0xD800), range(0x20000, 0x40000)  # Han and Hangul
ANY_WORD = 1.5  # nats, by which such a language is taken to do better than spelling at random
# A language of fewer words is made to lead the other state by at least so many nats a letter on its own text.
WELL_KNOWN, LEAST_LEAD = 5_000, 0.6


class Guide(NamedTuple):
    """The `model` of a neighbouring level of the tree, and the clusters `allowed` by each of its own."""

    model: "LanguageModels"
    allowed: Array


@dataclass(frozen=True, eq=False)
class LanguageModels:
    """A model of each language's words. Beside the languages, a last state stands for all others.

    Attributes
    ----------
    words : list of str
    counts : CSR array of shape (languages, words)
    sizes : array
        The lines of each language.
    switch_rate : float
        The chance, at each word, that the language is drawn afresh.
    repeats : Wrappers
    names : tuple of str, optional
        Each language's name or "", if there were examples.
    inner : array, optional
        The distance of the best division that was found within each language. It is not saved.
    guide : Guide, optional
        For families and dialects. It labels each line first, so that the levels nest.
    temperature : float
        That of a line. A saved model keeps its own, so that its confidence stays the same.
    """

    words: WordList
    counts: sparse.csr_array
    sizes: Array
    switch_rate: float = LEAST_SWITCH_RATE
    repeats: Wrappers = field(default_factory=Wrappers)
    names: tuple[str, ...] | None = None
    inner: Array | None = None
    guide: Guide | None = None
    temperature: float = LINE_TEMPERATURE

    def select(self, clusters: Array) -> Self:
        """The model of these clusters, in this order."""
        names = self.names and tuple(self.names[cluster] for cluster in clusters)
        inner = None if self.inner is None else self.inner[clusters]
        return replace(
            self, counts=self.counts[clusters], sizes=self.sizes[clusters], names=names, inner=inner
        )

    def judge(self, text: Text, n_jobs: int | None = 1) -> tuple[LineVerdict, Array]:
        """The verdict on each line, and each token's language or -1."""
        own, is_own, seen, left_out = self._read(text, n_jobs)
        found = self._decoding(own, left_out, n_jobs)
        verdict = self._verdict(own, found, seen, left_out)
        tags = np.where(found.tags < len(self.sizes), found.tags, -1)
        tags = np.where(
            np.repeat(verdict.mixed > 0, own.lengths), tags, np.repeat(verdict.labels, own.lengths)
        )
        return verdict, tags if own is text else filled(tags, is_own, text.offsets)

    def probabilities(self, text: Text) -> Array:
        """Each line's probability of each language, given that it is in one of them."""
        own, _, seen, _ = self._read(text, 1)
        return softmax(self._tempered(own.matrix @ seen.T) * self._is_legible(own)[:, None])

    def left_out(self, words: WordList, n_jobs: int | None = 1) -> Array:
        """The log probability of each of these words (column) in each state, with one count less."""
        return self._scores(words, self._numbers(words), n_jobs)[1]

    def tags(self, text: Text, suspicion: float, n_jobs: int | None = 1) -> Array:
        """Each token's language or -1, when other languages are given `suspicion` more nats a letter."""
        scores = self.left_out(text.words, n_jobs)
        scores[-1] += suspicion * text.words.spellings.lengths
        tags = self._decoding(text, scores, n_jobs).tags
        return np.where(tags < len(self.sizes), tags, -1)

    def _read(self, text: Text, n_jobs: int | None) -> tuple[Text, Array, Array, Array]:
        """The text without its repeats, which tokens that leaves, and the `_scores` of its words."""
        numbers, is_own = self._numbers(text.words), self.repeats.spare(text)
        own = text if is_own.all() else text.only(is_own)
        return own, is_own, *self._scores(text.words, numbers, n_jobs)

    def _verdict(self, text: Text, found: Decoding, seen: Array, left_out: Array) -> LineVerdict:
        """All the counts choose a pure line's language. The rest goes by one count less of each word.

        That way a line that the model was fitted on cannot vouch for itself.
        """
        rows, other = np.arange(len(text)), len(self.sizes)
        letters, main = np.maximum(found.tagged.sum(axis=1), 1), found.tagged.argmax(axis=1)
        mixed = np.where(text.lengths > 0, 1 - found.tagged[rows, main] / letters, 0)
        shares = found.tagged[:, :other] + TIE * found.expected[:, :other]
        merits = np.where(mixed[:, None] > 0, shares, self._tempered(text.matrix @ seen.T))
        sums, is_legible = text.matrix @ left_out.T, self._is_legible(text)
        is_stray = (found.expected[:, other] >= STRAY_SHARE * letters) | ~is_legible
        if self.guide is not None:
            guided = self.guide.model.judge(text)[0].labels
            merits[~self.guide.allowed[guided]], is_stray = -np.inf, guided < 0
        best = merits.argmax(axis=1)

        unbroken, broken = found.unbroken[rows, best], np.maximum(1 - found.unbroken.sum(axis=1), 1e-9)
        purity = np.clip((found.expected[rows, best] / letters - unbroken) / broken, 0, 1) ** PURITY
        among_languages = softmax(self._tempered(sums[:, :other]))[rows, best]
        confidence = np.minimum(unbroken + broken * purity, among_languages) * is_legible

        doubts = np.array([TOO_SHORT, MIXED, UNLIKE])[
            np.argmax([1 - among_languages, broken * (1 - purity), found.unbroken[:, other]], axis=0)
        ]
        doubts = np.select([text.lengths == 0, is_stray, mixed > 0], [NO_LETTERS, UNLIKE, MIXED], doubts)
        strength = (sums[rows, best] - sums[:, other]) / np.sqrt(letters)
        return LineVerdict(np.where(is_stray, -1, best), confidence, mixed, doubts, strength)

    def _decoding(self, text: Text, scores: Array, n_jobs: int | None) -> Decoding:
        def fill(words: tuple[int, int]) -> None:
            own = scores[:, slice(*words)]
            likelihoods[slice(*words)] = np.exp(np.maximum((own - own.max(axis=0)) / WORD_TEMPERATURE, -30)).T

        likelihoods = np.empty(scores.shape[::-1], scores.dtype)
        list(thread_map(fill, spans(len(likelihoods), ENTRIES_AT_ONCE // len(scores)), n_jobs))
        priors = (self.sizes / self.sizes.sum()) ** (1 / WORD_TEMPERATURE)
        priors = np.append(priors * (1 - STRAY_PRIOR) / priors.sum(), STRAY_PRIOR)
        return decode(text, likelihoods, priors, self.switch_rate, n_jobs)

    def _tempered(self, sums: Array) -> Array:
        """Each line's tempered log probability in each language, from the `sums` of its words'."""
        return (sums + np.log(self.sizes / self.sizes.sum())) / self.temperature

    def _numbers(self, words: WordList) -> Array:
        """The model's number for each of these words, or -1."""
        if words is self.words:
            return np.arange(len(words))
        return np.fromiter(map(self.words.numbers.get, words, repeat(-1)), np.int64, len(words))

    def _scores(self, words: WordList, numbers: Array, n_jobs: int | None) -> tuple[Array, Array]:
        """The log probability of each word (column) in each language, as counted and with one count less.

        The second has a last row for other languages.
        """
        spellings, known, n_languages = words.spellings, self.words.spellings, len(self.sizes)
        grams = np.arange(len(known.parts)) if spellings is known else spellings.numbers_in(known)
        seen, left_out = (np.empty((n, len(words)), np.float32) for n in (n_languages, n_languages + 1))

        def score(language: int) -> None:
            used, uses, own_grams, gram_uses = self._language(language)
            counts = _picked(used, uses, numbers, len(self.words))
            gram_counts = _picked(own_grams, gram_uses, grams, len(known.parts))
            seen[language], left_out[language] = spellings.scores(counts, gram_counts, uses.sum(), len(used))

        list(thread_map(score, range(n_languages), n_jobs))
        left_out[-1] = self._at_random(spellings)
        if self._handicaps.any():
            left_out[-1] -= self._handicaps[left_out[:-1].argmax(axis=0)] * spellings.lengths
        return seen, left_out

    def _at_random(self, spellings: Spellings) -> Array:
        """The log probability of these words in some other language."""
        return spellings.sums(self._log_chance) + ANY_WORD

    def _log_chance(self, code: int) -> float:
        """That of one character: half as in the known languages, and half as any letter."""
        if any(code in block for block in IDEOGRAPHS):
            return log(ANY_IDEOGRAPH)
        return log((self._letter_shares.get(code, 0.0) + ANY_LETTER) / 2)

    @cached_property
    def _letter_shares(self) -> dict[int, float]:
        """Each character's share of the model's words. A letter's is that of the words in its script."""
        spellings = self.words.spellings
        counts = spellings.gram_counts(np.ones(len(self.words), np.float32))[1:][
            spellings.parts[1:, CONTEXT] == 0
        ]
        codes = spellings.characters
        scripts = np.array([script_of(chr(code)) if code in self._alphabet else "" for code in codes])
        kinds = np.unique(scripts, return_inverse=True)[1]
        in_script = np.bincount(kinds, counts)[kinds] + 1 / ANY_LETTER
        shares = (
            np.where(scripts == "", counts, counts * counts[scripts != ""].sum() / in_script) / counts.sum()
        )
        return dict(zip(codes, shares.tolist(), strict=True))

    @cached_property
    def _handicaps(self) -> Array:
        """Nats a letter, which the other state loses beside a language that is hardly known."""
        found = np.zeros(len(self.sizes), np.float32)
        for language in range(len(self.sizes)):
            used, uses, _, _ = self._language(language)
            if 0 < uses.sum() < WELL_KNOWN:
                spellings = Spellings.of([self.words[word] for word in used.tolist()])
                gains = spellings.log_probabilities(uses)[1] - self._at_random(spellings)
                found[language] = max(0, LEAST_LEAD - uses @ gains / (uses @ spellings.lengths))
        return found

    def _language(self, language: int) -> tuple[Array, Array, Array, Array]:
        """The words of a language and their counts, and its n-grams and theirs."""
        if language not in self._counted:
            row = self.counts[[language]].astype(np.float32)
            gram_counts = self.words.spellings.gram_counts(row.toarray()[0])
            grams = np.flatnonzero(gram_counts > 0)
            self._counted[language] = row.indices, row.data, grams, gram_counts[grams]
        return self._counted[language]

    @cached_property
    def _counted(self) -> dict[int, tuple[Array, Array, Array, Array]]:
        return {}

    def _is_legible(self, text: Text) -> Array:
        """Whether each line has any letter that the model knows."""
        return text.matrix @ text.words.spellings.sums(self._alphabet.__contains__).astype(np.float32) > 0

    @cached_property
    def _alphabet(self) -> set[int]:
        return {code for code in self.words.spellings.characters if code != EDGE and chr(code).isalpha()}


def _picked(places: Array, values: Array, wanted: Array, length: int) -> Array:
    """The `wanted` entries of a sparse vector, where -1 gives 0."""
    vector = np.zeros(length + 1, np.float32)
    vector[places] = values
    return vector.take(wanted)
