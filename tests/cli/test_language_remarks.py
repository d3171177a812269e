import random
from pathlib import Path

import pytest

from graphclust import sample

FINNISH = "juna asema myöhässä lippu matka ihmiset odottavat kaupunki aamulla kylmä talvi järvi metsä ystävä"
WARNING = "The texts seem to be in 2 languages"


def finnish(n):
    rng = random.Random(0)
    words = (rng.sample(FINNISH.split(), 5) + rng.sample(["ja", "on", "ei"], 2) for _ in range(n))
    return "".join(" ".join(rng.sample(line, 7)) + "\n" for line in words)


@pytest.mark.parametrize(
    "command",
    [["documents"], ["senses", "--word", "bank"], ["senses", "--all"], ["graph", "documents"]],
    ids=" ".join,
)
def test_the_summary_names_the_stop_list_that_fits(cli, command):
    summary = cli(*command, sample.path("sentences.txt")).err
    assert "The stop list for English fits best" in summary
    assert "seem to be in" not in summary


def test_the_summary_shows_the_stop_words_that_were_derived(cli):
    Path("fi.txt").write_text(finnish(60), encoding="utf-8")
    summary = cli("documents", "fi.txt").err
    assert "own function words were dropped: ei, ja, on\n" in summary
    assert "seem to be in" not in summary
    Path("stop.txt").write_text("ja")
    assert "own function words" not in cli("documents", "fi.txt", "--stop-words", "stop.txt").err


@pytest.mark.parametrize("flags", [[], ["--language", "en"]])
def test_a_collection_in_several_languages_is_told_so(cli, flags):
    english = sample.path("sentences.txt").read_text(encoding="utf-8")
    Path("mixed.txt").write_text(english + finnish(60), encoding="utf-8")
    summary = cli("documents", "mixed.txt", *flags).err
    assert WARNING in summary
    assert "graphclust languages --split-dir" in summary


def test_a_short_answer_gets_its_topic_by_a_short_and_frequent_word(cli):
    rng = random.Random(0)
    topics = {
        "slow": "application freezes loading screen crashes android update buttons",
        "dear": "subscription renewal invoice expensive discount monthly payment charges",
    }
    lines = [
        "The {} and the {} are too {key} for our {}".format(*rng.sample(words.split(), 3), key=key)
        for key, words in topics.items()
        for _ in range(30)
    ]
    Path("answers.txt").write_text("\n".join(lines + ["Too slow"] * 15), encoding="utf-8")
    clusters = [row.split("\t")[1] for row in cli("documents", "answers.txt", "-k", "2").out.splitlines()[1:]]
    assert clusters == ["0"] * 30 + ["1"] * 30 + ["0"] * 15
