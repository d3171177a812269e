import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from graphclust import LanguageSeparator, load_model, save_model

UNLIKE = "unlike any language here"


def test_strays_of_many_languages_are_left_out_and_make_no_language(invented):
    texts, truth = invented.corpus([invented.vocabulary(seed) for seed in range(26)], [1500] + [3] * 25)
    model = LanguageSeparator().fit(texts)
    assert model.n_clusters_ == 1
    assert np.mean(model.labels_[truth == 0] == 0) > 0.995
    assert np.mean(model.reasons_[truth > 0] == UNLIKE) > 0.9


def test_a_saved_model_leaves_out_a_menu_that_it_saw_in_scraps(invented, tmp_path):
    texts, _ = invented.corpus([invented.vocabulary(0, "бвгдзклмнпрст", "аеиоу")], [800])
    menus = [
        f"{text} {scrap}" for text, scrap in zip(texts, ["Home News", "About Us", "Contact Us"], strict=False)
    ]
    save_model(LanguageSeparator().fit(texts + menus), tmp_path / "model")
    labels, confidence = load_model(tmp_path / "model").predict_with_confidence(
        ["Home News Contact", texts[9]]
    )
    assert labels.tolist() == [-1, 0]
    assert confidence[0] < 0.01


def test_each_reason(mixed):
    odd = ["12 : 30", "in", "The children are at home bugün hava çok soğuk", "Καλημέρα σας φίλοι"]
    model = LanguageSeparator().fit(mixed + odd)
    assert model.reasons_[-4:].tolist() == ["no letters", "too short", "mixed", UNLIKE]
    assert (model.labels_[-4:] >= 0).tolist() == [False, True, True, False]
    assert np.mean(model.reasons_[:-4] == "") > 0.98


@pytest.mark.parametrize(
    "template",
    [
        "{day}/03/24, 10:{day} - {name}: {text}",
        "[{day}:15 pm] {name}: {text}",
        "{text} Sent from my old phone",
    ],
)
def test_repeated_text_changes_no_language(invented, template):
    texts, truth = invented.corpus([invented.vocabulary(0), invented.vocabulary(1)], [400, 300])
    texts = [" ".join(text.split()[:5]) for text in texts]
    names = ["Anna Maria Lindqvist", "Bob", "Chen Wei", "Dilnur Tursun"]
    chat = [template.format(day=i % 28, name=names[i % 4], text=text) for i, text in enumerate(texts)]
    model = LanguageSeparator().fit(chat)
    assert model.n_clusters_ == 2
    assert adjusted_rand_score(truth, model.labels_) > 0.97
    assert np.mean(model.mixed_ > 0) < 0.01
    assert np.array_equal(model.predict(chat), model.labels_)
    assert (
        LanguageSeparator().fit([line for line, code in zip(chat, truth, strict=True) if code]).n_clusters_
        == 1
    )


@pytest.mark.parametrize("n_ordinary", [0, 400])
def test_a_notice_is_in_the_language_of_its_form(invented, n_ordinary):
    vocabularies = [invented.vocabulary(0), invented.vocabulary(1)]
    texts, truth = invented.corpus(vocabularies, [n_ordinary] * 2)
    for language, words in enumerate(vocabularies):
        opening, *rest = words[1:40:3]
        for i in range(60):
            name = ["Anna", "Bo", "Chen", "Dilnur", "Emre", "Farid"][i % 6]
            texts.append(f"{opening} {name}, {' '.join(rest[:3])} {i} {' '.join(rest[3:])}")
        truth = np.append(truth, [language] * 60)
    model = LanguageSeparator().fit(texts)
    assert adjusted_rand_score(truth, model.labels_) > 0.99 and model.passages_ == []


def test_a_wrapper_is_quoted_and_saved_unless_litter_is_kept(invented, tmp_path):
    texts = invented.corpus([invented.vocabulary(0), invented.vocabulary(1)], [150, 150])[0]
    signed = [f"{text} sent from my old phone" for text in texts]
    save_model(model := LanguageSeparator().fit(signed), tmp_path / "model")
    assert model.passages_ == [("sent from my old phone", 300)]
    loaded = load_model(tmp_path / "model")
    assert np.array_equal(*(loaded.predict_with_confidence(lines)[1] for lines in (signed, texts)))
    assert LanguageSeparator(keep_litter=True).fit(signed).passages_ == []
