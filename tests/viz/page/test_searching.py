"""The search, and the filters that go with it."""

from dataclasses import replace

from playwright.sync_api import expect

from graphclust.viz import report_data


def with_texts(topics, *texts):
    return replace(topics, texts=[*texts, *topics.texts[len(texts) :]])


def test_words_are_found_however_they_are_typed(report, topics):
    report.show(topics)
    assert report.search("RIV boat") == ["doc-1"]
    assert report.search("iver") == []
    assert report.search("isik cafe") == ["doc-7"]
    expect(report("#found mark")).to_have_text(["Işık", "café"])
    assert report.search("(.*") == report.search("a$ ^b|") == []
    assert len(report.search("river")) == 4
    expect(report("#named .badge")).to_have_text(["0"])


def test_persian_spacing_and_punctuation_make_no_difference(report, topics):
    spellings = ["من می روم", "من می‌روم", "من ميروم"]
    report.show(with_texts(topics, *spellings, "She said “don’t”, by e-mail."))
    for query in ("می روم", "می‌روم", "میروم"):
        assert report.search(query) == ["doc-0", "doc-1", "doc-2"]
    for query in ("don't", "“don’t”,", '"said"', "e-mail.", "e‑mail"):
        assert report.search(query) == ["doc-3"]


def test_whole_words_can_be_asked_for(report, topics):
    page = report.show(with_texts(topics, "Modern art.", "The start of a party", "An artist"))
    assert report.search("art") == ["doc-0", "doc-2"]
    page.check("#whole")
    expect(report("#found .about bdi")).to_have_text(["doc-0"])


def test_ids_are_searched_apart_and_shown_without_their_folder(report, topics):
    ids = [f"/data/news/{'river' if i > 7 else 'other'}/{i}.txt" for i in range(10)]
    report.show(replace(topics, ids=ids))
    assert report.search("river") == [f"other/{i}.txt" for i in range(4)]
    expect(report("#by-id .about bdi")).to_have_text(["river/8.txt", "river/9.txt"])
    assert report.search("news") == []
    expect(report("#by-id")).to_be_hidden()
    assert report.search(ids[5]) == []
    expect(report("#by-id .about bdi")).to_have_text(["other/5.txt"])


def test_a_hit_is_shown_from_near_its_match_and_unfolds_from_its_start(report, topics):
    text = "a boat and rivers " + "filler " * 80 + "zebra"
    report.show(replace(with_texts(topics, text), terms=[[("river", 2.0), ("a", 1.0)], [], []]))
    report.choose(0)
    expect(report("#typical .text").first.locator("mark")).to_have_text(["a", "rivers"])
    report.search("zebra")
    expect(report("#found .text")).to_have_text("…" + " filler" * 5 + " zebra")
    report("#found").get_by_text("Read all").click()
    expect(report("#found .text")).to_have_text(text)
    expect(report("#found mark")).to_have_text(["zebra"])
    expect(report("#found mark")).to_be_in_viewport()


def test_the_search_reaches_beyond_a_cut(report, topics, monkeypatch):
    monkeypatch.setattr(report_data, "MAX_SHOWN", 1000)
    report.show(with_texts(topics, "python" + " filler" * 400 + " zebra e-mail 基金经理"))
    expect(report("#omitted")).to_contain_text("Texts are cut at")
    for query in ("zebra", "python zeb", "e-mail", "基金经理", "经"):
        assert report.search(query) == ["doc-0"]
    expect(report("#found")).to_contain_text("in the end of this text")
    assert report.search("zebra river") == report.search("经金") == []


def test_a_search_and_a_cluster_both_hold_and_back_undoes_one_step(report, topics):
    page = report.show(topics)
    found = report("#found .about bdi")
    page.type("#search", "pl")
    page.fill("#search", "a")
    expect(found).to_have_count(3)
    report.choose(2)
    expect(found).to_have_text(["doc-8"])
    expect(report("#search")).to_have_value("a")
    page.evaluate("history.back()")
    expect(found).to_have_count(3)
    page.evaluate("history.back()")
    expect(report("#panel h2")).to_have_text("Overview")
    expect(report("#search")).to_have_value("")
