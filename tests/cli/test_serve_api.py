"""The answers of `serve`, against those of the commands and against its own description."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import jsonschema
import openapi_spec_validator
import pytest
from harness import error, rows, run
from prometheus_client.parser import text_string_to_metric_families
from serving import EXAMPLES, answer, index_of, model_of, serve

ARTICLES = EXAMPLES / "articles.jsonl"
MESSAGES = [
    "Claim your free prize now",
    "see you at lunch",
    "请立即点击链接",
    "Купи хлеба",
    "",
    "☃",
]


def marked(text, ranges):
    return [text.encode()[start:end].decode() for start, end in ranges]


@pytest.mark.parametrize("query", ["honey -cake", '"night sky"', "茶叶 香气", "деревья", "tele*"])
def test_search_gives_what_the_command_does(served, query):
    command = ("search", served.folder / "index", query)
    found = served.get("search", q=query, k=3, offset=1, count="true", explain="true")
    for hit in found["hits"]:
        words = marked(hit["snippet"], hit.pop("snippet_highlights"))
        document = served.get("document", id=hit["id"], q=query)
        assert document["highlights"] == hit["highlights"]
        assert words
        in_title = marked(hit["title"], hit["title_highlights"])
        assert set(words) <= set(marked(document["text"], hit["highlights"]) or in_title)
    assert found["hits"] == rows(*command, "-k", 3, "--offset", 1, "--explain")
    assert [{"count": found["count"]}] == rows(*command, "--count")


def test_the_cache_keeps_what_is_asked_for_often_within_its_memory():
    with serve("--index", index_of("red kite", "red 1"), "--cache", "32K") as server:

        def hits():
            return server.get("status")["index"]["cache_hits"]

        with server.client() as client:
            for number in range(400):
                for query in (f"x{number}", "kite"):
                    client.request("GET", f"/api/search?q={query}")
                    assert (b"red kite" in client.getresponse().read()) == (query == "kite")
        assert hits() == 399
        assert server.ids("x0") == []
        assert len(server.ids("red")) == 2 != len(server.ids("red", k=1))
        assert hits() == 399


def test_an_unfinished_query(served):
    assert served.ids("lightho") == []
    assert served.ids("lightho", typing=1) == served.ids("lightho*") != []
    assert served.ids("lightho ", typing=1) == []
    assert served.ids("пожа", typing=1) == served.ids("пожар")
    assert served.ids('("night sky', typing=1) == served.ids("night sky")
    assert "is not closed" in served.get("search", 400, q="(night sky")
    assert served.ids("(night -sky", syntax="off") == served.ids("night sky")
    assert served.get("search", q="") == {"hits": []}


def test_a_document_is_cut_between_characters(served):
    whole = served.get("document", id="ru-taiga", q="снег птиц")
    assert (whole["title"], whole["truncated"]) == ("Тайга зимой", False)
    assert marked(whole["text"], whole["highlights"]) == ["снег", "птиц"]
    start = served.get("document", id="ru-taiga", q="снег птиц", length=7)
    assert (start["text"], start["truncated"], start["highlights"]) == ("Зим", True, [])
    assert start["size"] == len(whole["text"].encode())


def test_an_id_may_be_any_bytes():
    name = os.fsdecode(b"caf\xe9 +&#%.txt")
    Path(name).write_text("coffee")
    run("index", name, "-o", "index")
    with serve("--index", "index") as server:
        assert server.ids("coffee") == [name]
        assert server.get("document", id=name)["text"] == "coffee"


def test_keywords_are_those_of_the_command(served):
    listed = {row["id"]: row["keywords"] for row in rows("keywords", ARTICLES, "-k", 5)}
    for name in ("waggle-dance", "tides", "ru-fire"):
        assert served.get("keywords", id=name, k=5)["keywords"] == listed[name]
    # The index also finds a Chinese word inside longer ones, so its weights differ a little.
    chinese = served.get("keywords", id="zh-oolong", k=5)["keywords"]
    assert chinese[0]["text"] == listed["zh-oolong"][0]["text"]
    given = served.post("keywords", text="The bees and the axolotl.")["keywords"]
    assert [keyword["text"] for keyword in given] == ["axolotl", "bees"]


def test_a_common_chinese_word_is_no_keyword():
    with serve("--index", index_of("手机，电池", "手机，屏幕", "手机，价格")) as server:
        for text in ("手机，电池", "电池，手机"):
            assert server.post("keywords", text=text)["keywords"][0]["text"] == "电池"


@pytest.mark.parametrize(
    ("name", "word"), [("swarms", "bee"), ("zh-puer", "茶"), ("ru-fire", "лес")]
)
def test_similar_documents_are_on_the_same_subject(served, name, word):
    similar = [hit["id"] for hit in served.get("similar", id=name, k=3)["hits"]]
    assert len(similar) == 3
    assert set(similar) <= set(served.ids(word, k=100)) - {name}


def test_an_index_without_texts():
    with serve("--index", index_of("red kite", flags=["--no-store"])) as server:
        assert server.get("search", q="kite")["hits"][0]["snippet"] == ""
        assert server.get("document", id="red kite", q="kite")["text"] == ""
        assert "--no-store" in server.get("similar", 404, id="red kite")
        assert "without --model" in server.get("classify", 404, text="a")
        assert list(server.get("status")) == ["index"]


def test_classify_gives_what_predict_does(served):
    lines = "".join(f"{message}\n" for message in MESSAGES)
    expected = rows("predict", served.folder / "spam.model", "-", "--explain", stdin=lines)
    batch = served.post("classify", texts=MESSAGES, explain=5)["results"]
    for message, row, verdict in zip(MESSAGES, expected, batch, strict=True):
        assert verdict == served.post("classify", text=message, explain=5)
        assert verdict == served.get("classify", text=message, explain=5)
        assert all(verdict[key] == row[key] for key in ("label", "probability", "features"))
        assert sum(verdict["probabilities"].values()) == pytest.approx(1)
    assert [verdict["label"] for verdict in batch[:4]] == ["spam", "ham", "spam", "ham"]
    assert served.post("classify", texts=[]) == {"results": []}


def test_the_ways_in_which_gateways_send_a_message():
    with serve("--model", model_of(spam="win cash", ham="see you")) as server:
        form = {"Content_Type": "application/x-www-form-urlencoded"}
        for body, headers in [
            (b"text=win+%D1%8F", form),
            (b' {"text" : "win" , "explain": null}\n', form),
            (b'\xef\xbb\xbf{"text": "win"}', {}),
            (b'{"text": "win \\ud83d"}', {}),
            (iter([b'{"text":', b' "w\\u0069n"}']), {}),
        ]:
            verdict = answer(server.request("/api/classify", "POST", body, **headers))
            assert verdict == {"label": "spam", "probability": pytest.approx(2 / 3), "blind": False}
    with serve("--model", "model", "--threshold", 0.9) as server:
        assert server.get("classify", text="win")["label"] == "ham"


def test_pairs_and_recommendations_are_those_of_the_command(served):
    shop = EXAMPLES / "baskets/shop.csv"
    pairs = {(pair["a"], pair["b"]): pair for pair in served.get("pairs")["pairs"]}
    listed = rows("pairs", shop)
    assert len(pairs) == len(listed)
    assert all(row.items() <= pairs[row["a"], row["b"]].items() for row in listed)

    basket = ["tea", "bread"]
    scores = Counter()
    for row in rows("pairs", shop, "--top", 100):
        if row["a"] in basket and row["b"] not in basket:
            scores[row["b"]] += row["llr"]
    found = served.post("recommend", items=[" tea", "bread", "tea", "anvil"], k=100)
    assert found["unknown"] == ["anvil"]
    best = found["recommendations"]
    assert {one["item"]: one["score"] for one in best} == pytest.approx(dict(scores))
    assert best[0]["item"] == scores.most_common(1)[0][0]
    assert served.get("recommend", items=basket, k=1)["recommendations"] == best[:1]


def test_the_catalogue_is_served_whole_unless_it_is_large(served):
    root = json.loads((served.folder / "topics.json").read_text())
    assert served.get("catalog") == root
    for topic, size in zip(root["topics"], (150_000, 10), strict=False):
        topic.update(topics=[], documents=[{"id": str(n), "title": ""} for n in range(size)])
    del root["topics"][2:]
    Path("large.json").write_text(json.dumps(root, sort_keys=True, indent=1))
    with serve("--catalog", "large.json") as server:
        sizes = [len(topic["documents"]) for topic in server.get("catalog")["topics"]]
    assert sizes == [99_990, 10]


@pytest.mark.parametrize(
    ("target", "body", "status", "message"),
    [
        ("search", None, 400, "'q' is required"),
        ("search?query=a", None, 400, "no parameter 'query' here; there are: q k"),
        ("search?q=a&q=b", None, 400, "'q' takes one value"),
        ("search?q=100%", None, 400, "%25"),
        ("search?q=%ff", None, 400, "'q' is not UTF-8"),
        ("search?q=a&k=-1", None, 400, "'k' must be a whole number from 0 to 1000"),
        ("search?q=a&offset=10001", None, 400, "from 0 to 10000"),
        ("search?q=a&count=maybe", None, 400, "true or false"),
        ("search?q=" + "a+" * 10_001, None, 400, "10,000 terms"),
        ("search?q=" + "(" * 5000, None, 400, "1,000 levels"),
        ("search", "{}", 405, "does not take POST"),
        ("document?id=none", None, 404, "no document 'none'"),
        ("nothing", None, 404, "openapi.json"),
        ("classify", "", 400, "either 'text' or 'texts'"),
        ("classify", "win", 400, "a JSON object"),
        ("classify", '{"text": "a"', 400, "not JSON"),
        ("classify", '{"text": "a" "explain": 1}', 400, "not JSON"),
        ("classify", '{"text": "\\q"}', 400, "not JSON"),
        ("classify", '{"text": "a"}\n{"text": "b"}', 400, "goes on after"),
        ("classify", '{"text": 7}', 400, "'text' must be text"),
        ("classify", '{"text": ["a"]}', 400, "takes one value"),
        ("classify", '{"texts": [["a"]]}', 400, "only strings"),
        ("classify", json.dumps({"texts": ["a"] * 10_001}), 413, "10,000 values"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_request_at_fault_is_told_why(served, target, body, status, message):
    response = served.request(f"/api/{target}", "GET" if body is None else "POST", body)
    assert message in answer(response, status)


def test_the_description_is_valid_and_true(served):
    description = served.get("openapi.json")
    openapi_spec_validator.validate(description)

    def closed(node):
        """With no member allowed in an answer that is not described."""
        if isinstance(node, dict):
            extra = {"additionalProperties": False} if "properties" in node else {}
            return {key: closed(value) for key, value in node.items()} | extra
        return [closed(value) for value in node] if isinstance(node, list) else node

    calls = {
        "search": {"q": "honey", "count": 1, "explain": 1},
        "document": {"id": "nectar", "q": "honey"},
        "keywords": {"id": "nectar"},
        "similar": {"id": "nectar"},
        "classify": {"texts": MESSAGES, "explain": 3},
        "recommend": {"items": "tea"},
        **{name: {} for name in ("catalog", "pairs", "status", "health")},
    }
    assert {*description["paths"]} == {"/metrics", *(f"/api/{name}" for name in calls)}
    components = description["components"]
    for name, parameters in calls.items():
        methods = description["paths"][f"/api/{name}"]
        schema = methods["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        validator = jsonschema.Draft4Validator(closed({**schema, "components": components}))
        validator.validate(served.get(name, **parameters))
        assert (served.request(f"/api/{name}", "POST").status != 405) == ("post" in methods)
        if name == "health":
            continue
        described = [
            components["parameters"][one["$ref"].split("/")[-1]] if "$ref" in one else one
            for one in methods["get"].get("parameters", [])
        ]
        names = " ".join(one["name"] for one in described) or "none"
        assert served.get(name, 400, unheard="of").endswith(f"there are: {names}")
        for one in described:
            if most := one["schema"].get("maximum"):
                refusal = served.get(name, 400, **parameters | {one["name"]: most + 1})
                assert f"from 0 to {most}," in refusal


def test_metrics_count_requests_without_their_contents():
    with serve("--index", index_of("red kite")) as server:
        for target in ("/api/search?q=kite", "/api/search?q=kite", "/api/search", '/kite"'):
            server.request(target)
        text = server.request("/metrics").body.decode()
    samples = {
        (sample.name.removeprefix("thresher_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["requests_total", "/api/search", "200"] == 2
    assert samples["requests_total", "/api/search", "400"] == 1
    assert samples["requests_total", "other", "404"] == 1
    assert samples["request_duration_seconds_bucket", "/api/search", "+Inf"] == 3
    assert samples["part_current", "index"] == samples["part_editions_total", "index"] == 1
    assert "kite" not in text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "at least one of --index"),
        (["--index", "none"], "none"),
        (["--model", ARTICLES], "articles.jsonl: .*not a"),
        (["--catalog", ARTICLES], "articles.jsonl: this is not a whole catalogue"),
        (["--baskets", "none.csv"], "none.csv"),
        (["--baskets", "a.csv", "--redis", "unix://none"], "either --baskets or --redis"),
    ],
)
def test_it_does_not_start_with_an_unsound_part(flags, message):
    assert re.search(message, error("serve", "--port", 0, *flags, timeout=60))
