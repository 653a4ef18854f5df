"""Each view of the page of `serve`, in Chromium."""

import json
import os
from pathlib import Path

import pytest
from harness import run, write_jsonl
from serving import TOKEN, index_of, model_of, serve

from live import redis_server

MARKUP = "</script><img src=x onerror=alert(1)><b>"
TITLES = ".hits > li > a"


def titles(server, query, **parameters):
    return [hit["title"] for hit in server.get("search", q=query, **parameters)["hits"]]


def forget_refusals(page, status):
    """Chromium logs each response that is no success."""
    assert page.problems
    assert all(f"status of {status}" in problem for problem in page.problems)
    page.problems.clear()


def test_search_follows_the_typing_and_the_keyboard(page, served):
    page.open(served.url).wait_for_text(".tips")
    assert page.texts(".tabs a") == ["Search", "Topics", "Classify", "Pairs", "API"]
    page.type("input", "hon")
    page.wait_for_text(".summary", "results")
    assert page.texts(TITLES) == titles(served, "hon*")
    assert {word.lower() for word in page.texts(".hits mark")} == {"honey"}
    page.press("Enter")
    page.wait_for_text(".empty", "Nothing matches")
    page.type("input", "ey comb")
    page.wait_for_text(".hits")

    page.press("ArrowDown")
    page.press("ArrowDown")
    page.press("Enter")
    page.wait_for_text("article h2", titles(served, "honey comb*")[1])
    assert set(page.texts(".prose mark")) == {"honey", "comb"}
    page.evaluate("history.back()")
    page.wait_for_text(".summary", "results").press("/")
    assert page.evaluate("document.activeElement.value") == "honey comb"


def test_a_link_opens_the_same_page_of_results(page, served):
    query = "honey train sea"
    page.open(f"{served.url}#search={query}").wait_for_text(".pager")
    page.click(".pager [rel=next]")
    page.wait_for_text(".summary", "page 2")
    page.open(page.evaluate("location.href")).wait_for_text(".hits")
    assert page.texts(TITLES) == titles(served, query, offset=10)
    assert page.evaluate("document.title") == f"{query} · Search · thresher"


def test_a_malformed_query_is_shown_only_once_it_is_entered(page, served):
    page.open(served.url).wait_for_text(".tips").type("input", "(honey")
    page.wait_for_text(".hits").press("Enter")
    page.wait_for_text(".problem", "is not closed")
    forget_refusals(page, 400)


@pytest.mark.parametrize(("query", "language"), [("乌龙茶", "zh"), ("берёза", "ru")])
def test_a_document_leads_to_its_keywords_and_its_like(page, served, query, language):
    [name] = served.ids(query, k=1)
    page.open(f"{served.url}#document={name}&q={query}").wait_for_text("aside .hits")
    assert page.texts(f".prose :lang({language}) mark")[0] == query
    similar = served.get("similar", id=name, k=5)["hits"]
    assert page.texts(TITLES) == [hit["title"] for hit in similar]
    keyword = served.get("keywords", id=name)["keywords"][0]["text"]
    page.click("aside .chip")
    page.wait_for_text(".hits mark", keyword[:2])
    assert page.evaluate("document.querySelector('input').value") == f'"{keyword}"'


def test_topics_lead_to_documents_and_back(page, served):
    topic = served.get("catalog")["topics"][1]
    page.open(served.url).wait_for_text(".tabs a").click("[data-view=topic]")
    page.wait_for_text(".detail h2", "All documents").click(".subtopics li:nth-child(2) a")
    page.click(".documents a")
    page.wait_for_text("article h2", topic["documents"][0]["title"]).evaluate("history.back()")
    page.wait_for_text(".detail h2", ", ".join(topic["labels"]))


def test_a_message_gets_its_verdict_and_its_deciding_words(page):
    with serve("--model", model_of(spam="win cash", ham="see you")) as server:
        page.open(server.url).wait_for_text(".empty", "2 labels")
        assert page.texts(".tabs a") == ["Classify", "API"]
        page.type("textarea", "😀 Я win cash, you")
        page.wait_for_text(".verdict")
        page.open(page.evaluate("location.href")).wait_for_text(".verdict")
        assert page.texts(".verdict h2 > *") == ["spam", "66.7%"]
        assert page.texts(".prose .for") == ["win", "cash"]
        assert page.texts(".prose .against") == ["you"]


def test_pairs_follow_watch_and_keep_the_readers_place(page):
    with redis_server() as redis, serve("--redis", redis.url) as server:
        page.open(server.url).wait_for_text(".state", "No counts yet")
        redis.worker("--every", "100ms")
        redis.push(*['["tea", "jam"]', '["salt", "chips"]'] * 2)
        page.wait_for_text(".figures dd", "4").wait_for_text(".state", "Live")
        page.type(".basket input", "tea")
        page.press("Enter")
        page.wait_for_text(".suggestions b", "jam").type(".table input", "te")

        redis.push(*['["tea", "lemon"]'] * 5, *['["milk"]'] * 9)
        page.wait_for_text(".graph text", "lemon").wait_for_text(".suggestions b", "lemon")
        assert page.texts("tbody td:first-child") == ["lemon", "jam"]
        assert page.evaluate("document.activeElement.value") == "te"
        redis.kill()
        page.wait_for_text(".state", "Not up to date")
        assert "lemon" in page.texts(".graph text")
        page.open("about:blank")


def test_users_text_stays_text_in_every_view(page):
    records = [
        {"id": MARKUP, "title": MARKUP, "text": f"😀 {MARKUP} comet", "url": "javascript:alert(1)"},
        {"id": "a&b=#%+ c", "title": "Comet", "text": "comet", "url": "https://example.org/a"},
    ]
    run("catalog", write_jsonl("in.jsonl", records), "-o", "topics.json")
    model = model_of(**{MARKUP: "img", "ham": "see"})
    baskets = write_jsonl("baskets.jsonl", [[MARKUP, "<i>"]] * 2 + [["tea"]])
    flags = ("--index", index_of(*records), "--catalog", "topics.json", "--model", model)

    def shows_markup(selector):
        page.wait_for_text(selector, MARKUP)
        assert page.texts("main img, main script, bdi b, main i, [href^=javascript]") == []

    with serve(*flags, "--baskets", baskets) as server:
        page.open(f"{server.url}#search=img comet")
        shows_markup(".hits p")
        assert page.texts(".hits p mark") == ["img", "comet", "comet"]
        page.click(TITLES)
        shows_markup(".prose")
        assert page.texts(".source a") == []
        page.click(f"aside {TITLES}")
        page.wait_for_text(".source a[href='https://example.org/a'][rel=noreferrer]")
        for place, selector in [
            ("topic", ".documents"),
            (f"classify={MARKUP}", ".verdict .label"),
            ("pairs&item=<i>", ".suggestions"),
        ]:
            page.open(f"{server.url}#{place}")
            shows_markup(selector)
        page.open("about:blank")


def test_a_file_whose_name_is_not_utf8_opens(page):
    name = os.fsdecode(b"caf\xe9 \xd1\x8f.txt")
    Path(name).write_text("black coffee")
    run("index", name, "-o", "index")
    with serve("--index", "index") as server:
        page.open(f"{server.url}#search=coffee").wait_for_text(".hits").click(TITLES)
        page.wait_for_text(".prose", "black coffee")


def test_the_token_is_asked_for_once_and_is_in_no_link(page):
    with serve("--index", index_of("red kite"), "--token", TOKEN) as server:
        page.open(f"{server.url}#search=kite").type("[type=password]", "wrong")
        page.press("Enter")
        page.wait_for_text("[role=alert]", "not this server's token").type("input", TOKEN)
        forget_refusals(page, 401)
        page.press("Enter")
        page.wait_for_text(".hits", "red kite")
        page.open(page.evaluate("location.href")).wait_for_text(".hits", "red kite")
        shown = "[location.href, document.cookie, document.documentElement.outerHTML]"
        assert TOKEN not in json.dumps(page.evaluate(shown))
        page.click(".masthead > button")
        page.open(server.url).wait_for_text(".empty", "needs its token")


@pytest.mark.parametrize(
    ("place", "selector"),
    [
        ("search=honey train sea&page=2", ".pager"),
        ("document=zh-oolong", "aside .hits"),
        ("topic=1", ".documents"),
        ("classify=Claim your prize", ".chart"),
        ("pairs&item=tea", ".graph"),
        ("api", ".reference dl"),
    ],
)
def test_each_view_fits_a_phone(page, served, place, selector):
    page.open(f"{served.url}#{place}", width=340, dark=True).wait_for_text(selector)
    assert not page.scrolls_sideways()
    page.open("about:blank")
