"""`thresher catalog`, on the real binary, and its page in a real browser."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from harness import error, measures_memory, output, peak_memory, rows, run, stats, write_jsonl
from sklearn.cluster import BisectingKMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

SUBJECTS = {
    "space": "NASA rocket orbit planets comet telescope galaxy moon".split(),
    "forest": "грибы берёза поляна ягоды сосна корзина болото тропа".split(),
    "tea": "茶叶 绿茶 茶园 圖書館 瓷器 泉水 香气 山坡".split(),
}


def planted(documents, subjects=SUBJECTS):
    """Documents whose ids name their subject. All share some words that tell nothing."""
    rng = random.Random(1)
    names = list(subjects)
    for number in range(documents):
        name = names[number % len(names)]
        words = [*rng.choices(subjects[name], k=7), "the", "archive", "2024"]
        yield {"id": f"{name}/{number}", "text": " ".join(words)}


def many_subjects(count):
    return {f"s{s}": [f"s{s}w{w}x" for w in range(20)] for s in range(count)}


def catalog(records, *options):
    write_jsonl("in.jsonl", records)
    return json.loads(output("catalog", "in.jsonl", "--format", "json", *options))


def walk(topic):
    yield topic
    for child in topic["topics"]:
        yield from walk(child)


def ids_under(topic):
    return [document["id"] for below in walk(topic) for document in below["documents"]]


def subjects_under(topic):
    return {name.split("/")[0] for name in ids_under(topic)}


def test_fifty_documents_fall_into_their_subjects_with_labels_as_written():
    root = catalog(planted(50))
    assert (root["format"], root["version"], root["size"]) == ("thresher catalog", 1, 50)
    assert len(root["topics"]) == 3
    for topic in root["topics"]:
        (subject,) = subjects_under(topic)
        assert len(topic["labels"]) == 5
        assert set(topic["labels"]) <= set(SUBJECTS[subject])


def test_labels_set_a_topic_apart_from_its_siblings():
    texts = ["wine wine wine merlot", "wine wine wine riesling", "comet orbit", "comet orbit"] * 20
    root = catalog(({"text": text} for text in texts), "--branches", 2)
    (wine,) = (topic for topic in root["topics"] if topic["labels"][0] == "wine")
    assert sorted(child["labels"] for child in wine["topics"]) == [["merlot"], ["riesling"]]


@pytest.mark.parametrize(("branches", "depth"), [(2, 12), (5, 2), (64, 1)])
def test_the_tree_is_well_formed(branches, depth):
    records = [*planted(600, many_subjects(12))]
    root = catalog(records, "--branches", branches, "--depth", depth, "--topic-size", 25)
    assert sorted(ids_under(root)) == sorted(record["id"] for record in records)
    for topic in walk(root):
        sizes = [child["size"] for child in topic["topics"]]
        assert topic["size"] == len(ids_under(topic)) > 0
        assert sizes == sorted(sizes, reverse=True)
        assert not sizes or (2 <= len(sizes) <= branches and topic["size"] > 25)
        assert topic["id"].count(".") < depth
        for rank, child in enumerate(topic["topics"], 1):
            assert child["id"] == f"{topic['id']}.{rank}".lstrip(".")


@pytest.mark.parametrize("texts", [[], [""], ["comet"], ["comet tail"] * 40, ["the 7"] * 40])
def test_what_cannot_be_divided_is_one_topic(texts):
    root = json.loads(
        output("catalog", "-", "--format", "json", stdin="".join(t + "\n" for t in texts))
    )
    assert (root["size"], root["topics"], len(root["documents"])) == (len(texts), [], len(texts))


def test_documents_without_terms_come_last():
    root = catalog([{"id": "empty", "text": ""}, *planted(60), {"id": "odd", "text": "zeolite"}])
    assert (root["topics"][-1]["labels"], ids_under(root["topics"][-1])) == ([], ["empty", "odd"])


def test_every_form_shows_the_same_tree():
    root = catalog(planted(90))
    leaves = [topic for topic in walk(root) if topic["documents"]]
    assert [(row["id"], row["topic"], row["labels"]) for row in rows("catalog", "in.jsonl")] == [
        (name, leaf["id"], ", ".join(leaf["labels"])) for leaf in leaves for name in ids_under(leaf)
    ]
    lines = [line.strip() for line in output("catalog", "in.jsonl").splitlines()]
    assert lines[0].startswith("90 documents: ")
    assert [line.split()[1] for line in lines if line[0] == "-"] == ids_under(root)
    assert [line for line in lines[1:] if line[0] != "-"] == [
        f"{topic['id']}  {', '.join(topic['labels'])}  ({topic['size']})" for topic in walk(root)
    ][1:]
    assert ids_under(catalog(planted(90), "--documents", 1)) == [ids_under(t)[0] for t in leaves]
    assert stats("catalog", "in.jsonl")["topics"] == len(list(walk(root))) - 1
    assert ".xlsx" in error("catalog", "in.jsonl", "-o", "topics.xlsx")


def test_beyond_the_sample_any_threads_and_memory_give_one_right_tree():
    write_jsonl("in.jsonl", planted(60_000, many_subjects(6)))
    listing = output("catalog", "in.jsonl", "--depth", 2, "--format", "tsv", "--threads", 1)
    limited = ["--threads", 3, "--memory", "128M"]
    assert output("catalog", "in.jsonl", "--depth", 2, "--format", "tsv", *limited) == listing
    cells = (line.split("\t") for line in listing.splitlines()[1:])
    pairs = Counter((name.split("/")[0], topic.split(".")[0]) for name, topic, _ in cells)
    assert list(pairs.values()) == [10_000] * 6


@pytest.mark.slow
@measures_memory
def test_more_documents_than_the_least_memory_has_room_to_number():
    count = 7_000_000
    Path("in.txt").write_text("red kite\nblue whale\n" * (count // 2))
    options = ["--input-format", "lines", "--memory", "128M", "--documents", 2, "-o", "out.json"]
    assert peak_memory("catalog", "in.txt", *options) <= 128
    topics = json.loads(Path("out.json").read_text())["topics"]
    assert [topic["size"] for topic in topics] == [count // 2] * 2
    assert sorted([card["id"] for card in topic["documents"]] for topic in topics) == [
        ["in.txt:1", "in.txt:3"],
        ["in.txt:2", "in.txt:4"],
    ]


@pytest.mark.slow
@measures_memory
def test_a_million_documents_within_the_least_memory():
    lines = [record["text"] + "\n" for record in planted(100_000, many_subjects(500))]
    Path("in.txt").write_text("".join(lines) * 10)
    options = ["--input-format", "lines", "--memory", "128M", "--documents", 1, "-o", "out.json"]
    assert peak_memory("catalog", "in.txt", *options) <= 128
    root = json.loads(Path("out.json").read_text())
    assert sum(topic["size"] for topic in walk(root) if not topic["topics"]) == 1_000_000


def test_news_topics_agree_with_their_labels_better_than_scikit_learns(data):
    lines = (data / "classify/news-en/test.tsv").read_text().splitlines()
    labels, texts = zip(*(line.split("\t", 1) for line in lines), strict=True)
    placed = {row["id"]: row["topic"] for row in rows("catalog", "-", stdin="\n".join(texts))}
    leaves = [placed[f"-:{line}"] for line in range(1, len(texts) + 1)]
    weights = TfidfVectorizer(stop_words="english", min_df=2).fit_transform(texts)
    for topics in (leaves, [leaf.split(".")[0] for leaf in leaves]):
        theirs = BisectingKMeans(len(set(topics)), random_state=0).fit_predict(weights)
        ours = normalized_mutual_info_score(labels, topics)
        assert ours >= normalized_mutual_info_score(labels, theirs)
    assert ours >= 0.42


def test_the_page_is_browsed_by_mouse_keyboard_and_address(page):
    root = catalog(planted(150))
    run("catalog", "in.jsonl", "-o", "topics.html")
    first, second = root["topics"][:2]

    def shows(topic):
        return page.texts(".detail h2") == [", ".join(topic["labels"])]

    page.open("topics.html")
    assert page.texts(".subtopics .number") == ["50"] * 3
    page.click(".subtopics li:nth-child(2) a")
    assert shows(second)
    page.focus("[aria-selected=true]")
    for key, topic in [
        ("ArrowUp", first),
        ("ArrowRight", first),
        ("ArrowRight", first["topics"][0]),
    ]:
        page.press(key)
        assert shows(topic)
    page.type("input", "FOREST/14")
    assert sorted(page.texts(".documents small > bdi")) == [
        "forest/142",
        "forest/145",
        "forest/148",
    ]
    page.open(Path("topics.html").resolve().as_uri() + "#topic=2", width=360, dark=True)
    assert shows(second)
    assert not page.scrolls_sideways()


def test_users_text_stays_text_in_the_page(page):
    title = "</script><img src=x onerror=alert(1)><!--<script>"
    records = [
        {"id": "<b>" + "long" * 60, "title": title, "text": "comet", "url": "javascript:alert(1)"},
        {"id": "b", "title": "Comet", "text": "comet", "url": "https://example.org/comet"},
    ]
    run("catalog", write_jsonl("in.jsonl", records), "-o", "topics.html")
    page.open("topics.html", width=360)
    assert page.texts(".documents li > bdi") == [title]
    assert page.texts("main img, main b, main script") == []
    assert page.evaluate("[...document.links].map(a => a.href)") == ["https://example.org/comet"]
    assert not page.scrolls_sideways()
