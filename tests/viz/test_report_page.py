"""The report in headless Chromium. Each test also fails on a console error, a dialog or a request."""

import shutil
from dataclasses import replace

import networkx as nx
import pytest
from playwright.sync_api import expect, sync_playwright

import graphclust as gc
from graphclust import sample
from graphclust.viz import report_data

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the report's browser tests need chromium on the PATH")
expect.set_options(timeout=30_000)  # A wait ends as soon as it is met, so this only spares a busy machine.


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def show(browser, tmp_path):
    """Writes a report and opens it."""
    path, trouble = tmp_path / "report.html", []
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url))

    def write_and_open(result, **options):
        gc.write_report(result, path, **options)
        page.goto(path.as_uri())
        expect(page.locator("#search")).to_be_enabled()
        return page

    yield write_and_open
    page.close()
    assert trouble == []


def search(page, query):
    """The ids of the members that are found."""
    page.fill("#search", query)
    expect(page.locator("#panel h2")).to_have_text(f"“{query}”")
    return page.locator("#found .about bdi").all_text_contents()


def chosen(page):
    return page.locator("#panel h2 .badge")


def test_choosing_a_cluster_shows_it_in_full(show, topics):
    page = show(topics, title="News", settings={"seed": 7})
    assert page.title() == "News"
    expect(page.locator("#settings")).to_contain_text("seed7")
    expect(page.locator("#omitted")).to_be_hidden()
    expect(page.locator("#terms button")).to_have_text(["river", "boat"])
    expect(page.locator("#typical bdi")).to_have_text(["doc-0", "doc-1"])
    expect(page.locator("#borderline bdi")).to_have_text(["doc-3", "doc-2"])
    expect(page.locator("#nearest .badge")).to_have_text(["2", "1"])
    expect(page.locator("#typical mark")).to_have_text(["river", "boat", "river"])

    page.locator(".disc").nth(1).click()
    expect(chosen(page)).to_have_text("1")
    expect(page.locator("#panel")).to_contain_text("Script: Arabic")
    page.locator("#nearest button").first.click()
    expect(chosen(page)).to_have_text("0")
    page.locator("#list tbody tr").last.click()
    expect(page.locator("#panel .text")).to_have_text(["12345"])
    page.go_back()
    expect(chosen(page)).to_have_text("0")


def test_the_list_sorts(show, topics):
    page = show(topics)
    numbers = page.locator("#list tbody .badge")
    page.get_by_role("button", name="Strength").click()
    expect(numbers).to_have_text(["1", "2", "0", "–"])
    page.get_by_role("button", name="Strength").click()
    expect(numbers).to_have_text(["0", "2", "1", "–"])
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("Strength")


def test_search_finds_words_and_ids_however_they_are_typed(show, topics):
    page = show(topics)
    assert search(page, "RIV boat") == ["doc-1"]
    assert search(page, "iver") == []
    assert search(page, "doc-8") == ["doc-8"]
    assert search(page, "isik cafe") == ["doc-7"]
    expect(page.locator("#found mark")).to_have_text(["Işık", "café"])
    assert search(page, "كتابها") == ["doc-5"]  # with an Arabic kaf and no non-joiner
    assert search(page, "(.*") == []
    assert len(search(page, "river")) == 4
    expect(page.locator("#named .badge")).to_have_text(["0"])
    search(page, "python")
    page.locator("#found .cluster-link").click()
    expect(chosen(page)).to_have_text("1")


def test_a_hit_is_shown_from_near_its_match_and_short_terms_mark_whole_words(show, topics):
    texts = ["a boat and rivers " + "filler " * 50 + "zebra", *topics.texts[1:]]
    page = show(replace(topics, texts=texts, terms=[[("river", 2.0), ("a", 1.0)], [], []]))
    expect(page.locator("#typical .text").first.locator("mark")).to_have_text(["a", "rivers"])
    search(page, "zebra")
    expect(page.locator("#found .text")).to_have_text("…" + "filler " * 4 + "zebra")


def test_search_reaches_beyond_the_excerpts(show, topics):
    texts = list(topics.texts)
    texts[5] += " filler" * 400 + " zebra e-mail 基金经理"
    page = show(replace(topics, texts=texts))
    for query in ("zebra", "python zeb", "e-mail", "基金经理", "经"):
        assert search(page, query) == ["doc-5"]
    expect(page.locator("#found")).to_contain_text("beyond this excerpt")
    assert search(page, "zebra river") == search(page, "经金") == []


def test_the_keyboard_reaches_everything(show, topics):
    page = show(topics)
    keys = page.keyboard.press
    keys("Tab")
    expect(page.locator("#search")).to_be_focused()
    keys("Tab")
    expect(page.locator(".disc").first).to_be_focused()
    visited = set()
    for arrow in ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowLeft"]:
        keys(arrow)
        keys("Enter")
        visited.add(chosen(page).text_content())
    assert visited == {"0", "1", "2"}

    page.locator("#list tbody button").first.focus()
    keys("ArrowDown")
    keys("Space")
    expect(chosen(page)).to_have_text("1")
    keys("/")
    page.keyboard.type("fish")
    expect(page.locator("#panel h2")).to_have_text("“fish”")
    for key in ("Enter", "Tab", "Enter"):
        keys(key)
    expect(chosen(page)).to_have_text("0")
    search(page, "boat")
    keys("Escape")
    expect(chosen(page)).to_have_text("0")


def test_users_text_stays_text(show, topics, markup):
    page = show(replace(topics, ids=[markup] * 10), title=markup, settings={markup: markup})
    assert page.title() == markup
    expect(page.locator("#borderline .text").first).to_have_text(f"river {markup}")
    page.locator(".disc").nth(2).click()
    expect(page.locator("#terms button").first).to_have_text(markup)
    assert search(page, "</script><img") == [markup] * 10
    assert page.locator("img").count() == 0


def test_the_spans_of_a_mixed_line_take_the_colours_of_their_languages(show):
    texts = [
        *gc.Corpus(sample.path("mixed.txt")),
        "😀 The children are at home with my friend, bugün hava çok soğuk.",
    ]
    model = gc.LanguageSeparator(examples={"English": [text for text in texts if " the " in text]}).fit(texts)
    spans = show(model).locator("#panel .span")
    expect(spans).to_have_text(["😀 The children are at home with my friend, ", "bugün hava çok soğuk."])
    expect(spans.first).to_have_attribute("title", "0: English")
    assert len({span.get_attribute("class") for span in spans.all()}) == 2


def test_a_phone_needs_no_sideways_scrolling_and_persian_runs_from_the_right(show, topics):
    page = show(replace(topics, texts=[text + " " + "x" * 300 for text in topics.texts]))
    page.set_viewport_size({"width": 340, "height": 640})
    page.locator("#list tbody tr").nth(1).click()
    expect(page.locator("#panel h2")).to_be_in_viewport()
    expect(page.locator("#typical .text").first).to_have_css("direction", "rtl")
    expect(page.locator("#typical bdi").first).to_have_css("direction", "ltr")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_omitted_members_are_declared(show, words_in, monkeypatch):
    monkeypatch.setattr(report_data, "MAX_MEMBERS", 200)
    page = show(words_in([300, *[1] * 100]))
    expect(page.locator("#omitted")).to_contain_text("holds 250 of the 400 words")
    expect(page.locator("#panel")).to_contain_text("150 of them are left out")
    expect(page.locator("#map-caption")).to_contain_text("The 80 largest are shown")
    expect(page.locator("#list tbody tr")).to_have_count(50)
    page.locator("#list-card .more").click()
    expect(page.locator("#list tbody tr")).to_have_count(101)


def test_a_graph_is_searched_by_its_nodes(show):
    G = nx.les_miserables_graph()
    partition = gc.chinese_whispers(G)
    page = show(partition, graph=G)
    search(page, "myriel")
    expect(page.locator("#found .badge")).to_have_text([str(partition.to_dict()["Myriel"])])


def test_an_empty_result_opens(show):
    page = show(gc.Partition([], []), graph=nx.Graph())
    search(page, "anything")
    expect(page.locator("#panel")).to_contain_text("0 nodes in 0 clusters")
