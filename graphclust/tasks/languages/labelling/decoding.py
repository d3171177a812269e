"""The language of each word, from a hidden Markov model in which a line mostly stays in its language.

A switch goes to any state by its prior, whichever state it leaves. So a word costs one step for each state,
where `clustering.sequences.markov` takes one for each pair of states.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from graphclust.core.jit import kernel
from graphclust.core.threads import map_rows
from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.running_words import Text

# Any word may be a loan or a slip, so in no state is it less likely than this, beside its likeliest state.
FLOOR = 0.002
NAME_FLOOR, SURNAME_FLOOR = 0.004, 0.3  # the same for a capitalised word among small ones, and for the next
WINDOW = 2_048  # words. A longer line is read in parts, which bounds the memory.


class Decoding(NamedTuple):
    """Each token's likeliest state, and three arrays of lines by states.

    Attributes
    ----------
    tags : array of int
    tagged, expected : array of float
        The letters of the words that have that tag, and the letters that are expected to be in that state.
    unbroken : array of float
        The probability that the whole line is in that state.
    """

    tags: Array
    tagged: Array
    expected: Array
    unbroken: Array


def decode(
    text: Text, likelihoods: Array, priors: Array, switch_rate: float, n_jobs: int | None = 1
) -> Decoding:
    """Run the forward-backward algorithm. `likelihoods` is words by states, and each row's greatest is 1."""
    shape = len(text), len(priors)
    found = Decoding(np.empty(len(text.ids), np.int32), np.zeros(shape), np.zeros(shape), np.ones(shape))
    words = text.ids, text.offsets, _floors(text), text.words.spellings.lengths
    costs = text.offsets * len(priors)
    map_rows(partial(_decode, *words, likelihoods, priors, switch_rate, found), costs, n_jobs)
    return found


def _floors(text: Text) -> Array:
    """A capital marks a name, but not at the start of a line, nor in a menu or a heading."""
    n_capitals = np.diff(np.searchsorted(np.flatnonzero(text.is_capitalised), text.offsets))
    is_name = text.is_capitalised & np.repeat(n_capitals < text.lengths, text.lengths)
    is_name[text.offsets[:-1][text.lengths > 0]] = False
    floors = np.where(is_name, NAME_FLOOR, FLOOR)
    floors[1:][is_name[1:] & is_name[:-1]] = SURNAME_FLOOR
    return floors


@kernel
def _decode(
    ids: Array, offsets: Array, floors: Array, letters: Array,
    likelihoods: Array, priors: Array, switch_rate: float, found: Decoding, start: int, stop: int,
) -> None:  # fmt: skip
    tags, tagged, expected, unbroken = found
    n_states, stay, jumps = np.uint64(len(priors)), 1 - switch_rate, switch_rate * priors
    forward, scales = np.empty((WINDOW + 1, n_states)), np.empty(WINDOW)
    pure, backward = np.empty(n_states), np.empty(n_states)
    for line in range(start, stop):
        for first in range(offsets[line], offsets[line + 1], WINDOW):
            length = min(WINDOW, offsets[line + 1] - first)
            # The priors stay as they are in a step, so they can stand before it.
            for state in range(n_states):
                forward[0, state], backward[state] = priors[state], 1.0
                pure[state] = priors[state] / (stay + jumps[state])
            for t in range(length):
                word, floor, total = np.uint64(ids[first + t]), floors[first + t], 0.0
                for state in range(n_states):
                    chance = likelihoods[word, state] + floor
                    forward[t + 1, state] = (stay * forward[t, state] + jumps[state]) * chance
                    pure[state] *= (stay + jumps[state]) * chance
                    total += forward[t + 1, state]
                scale = scales[t] = 1 / total
                for state in range(n_states):
                    forward[t + 1, state] *= scale
                    pure[state] = max(pure[state] * scale, 1e-200)  # Subnormal numbers are slow.
            for t in range(length - 1, -1, -1):
                word, floor = np.uint64(ids[first + t]), floors[first + t]
                tag, best, jumped = np.uint64(0), 0.0, 0.0
                for state in range(n_states):
                    chance = forward[t + 1, state] * backward[state]
                    expected[line, state] += chance * letters[word]
                    if chance > best:
                        tag, best = np.uint64(state), chance
                    backward[state] *= (likelihoods[word, state] + floor) * scales[t]
                    jumped += jumps[state] * backward[state]
                for state in range(n_states):
                    backward[state] = stay * backward[state] + jumped
                tags[first + t] = tag
                tagged[line, tag] += letters[word]
            for state in range(n_states):
                unbroken[line, state] *= pure[state]
