import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from harness import rows, run, write_jsonl
from samples import texts
from thresher import DamagedError, Error, Index, QueryError

TEXTS = texts(1500)
QUERIES = ["ships", '"wheat barn"', "comet -moon", "tele*", "absent"]


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_it_is_the_commands_index_with_the_commands_results():
    corpus = write_jsonl("t.jsonl", ({"id": f"d{n}", "text": text} for n, text in enumerate(TEXTS)))
    run("index", corpus, "-o", "theirs")
    Index.build(TEXTS, "ours", ids=(f"d{n}" for n in range(len(TEXTS))))
    assert files("ours") == files("theirs")

    index = Index("theirs")
    for query in QUERIES[:-1]:
        expected = rows("search", "ours", query, "-k", 7, "--offset", 2, "--b", 0.3)
        hits = index.search(query, 7, offset=2, b=0.3)
        assert [hit[:3] for hit in hits] == [(r["id"], r["score"], r["snippet"]) for r in expected]
        assert index.count(query) == rows("search", "ours", query, "--count")[0]["count"]


def test_hits():
    index = Index.build(["ﬁne İzmir tea", "coffee"], titles=["Drinks", None], urls=["u", "v"])
    [hit] = index.search("tea")
    assert (hit.id, hit.title, hit.url) == ("0", "Drinks", "u")
    assert [hit.snippet[begin:end] for begin, end in hit.highlights] == ["tea"]
    assert {hit} == set(index.search("tea"))
    assert index.search("tea", snippets=False)[0][2:4] == ("", ())
    assert list(pd.DataFrame([hit]).columns[:2]) == ["id", "score"]


def test_batches():
    index = Index.build(TEXTS)
    queries = QUERIES * 20
    assert index.search_many(queries, 3, syntax=True) == [index.search(q, 3) for q in queries]
    assert index.search_many(pd.Series(['"ship ('])) == [index.search("ship")]
    assert index.search_many([]) == []


def test_append_replace_and_delete():
    index = Index.build({"a": "red kite", "b": "blue whale"}, "index")
    other = Index("index")
    assert index.append({"a": "red fox", "c": "grey whale"}) == 1
    assert index.delete("b") == 1
    assert (list(other), len(other), "b" in other) == (["a", "c"], 2, False)
    assert other["a"].text == "red fox"
    assert [hit.id for hit in other.search("kite whale")] == ["c"]

    with pytest.raises(Error, match="`if_present`"):
        index.delete(["a", "-z"])
    assert index.delete(["a", "-z"], if_present=True) == 1
    with pytest.raises(KeyError):
        index["a"]


def test_numbering_goes_on_past_deleted_documents():
    index = Index.build()
    index.append(["a", "b", "c"])
    index.delete(0)
    assert index.append(["d"]) == 0
    assert {id: index[id].text for id in index} == {"1": "b", "2": "c", "3": "d"}


def test_a_failed_change_changes_nothing():
    index = Index.build(["red kite"], "index")
    before = files("index")
    with pytest.raises(Error, match="missing"):
        index.append([*TEXTS, None])
    with pytest.raises(Error, match="'x'"):
        index.append(["a", "b"], ids=["x", "x"])
    with pytest.raises(Error, match="null character"):
        index.delete("0\0")
    with pytest.raises(Error, match="`replace`"):
        Index.build(["blue whale"], "index")
    assert files("index") == before
    assert Index.build(["blue whale"], "index", replace=True)["0"].text == "blue whale"


def test_errors():
    index = Index.build(TEXTS, "index")
    with pytest.raises(QueryError):
        index.search('"open')
    with pytest.raises(Error, match="k1"):
        index.search("ship", k1=-1)
    with pytest.raises(TypeError):
        index.search(None)
    with pytest.raises(FileNotFoundError, match="absent"):
        Index("absent")
    manifest = Path("index/thresher.manifest")
    manifest.write_bytes(manifest.read_bytes()[:-3])
    with pytest.raises(DamagedError):
        Index("index")


def test_a_temporary_index_goes_with_its_object_and_a_pickle_keeps_it():
    index = Index.build(["red kite"])
    folder, pickled = index.path, pickle.dumps(index)
    del index
    gc.collect()
    assert not folder.exists()
    assert pickle.loads(pickled).count("kite") == 1
    assert pickle.loads(pickle.dumps(Index.build(["a"], "kept"))).path == Path("kept").absolute()


def test_threads_search_while_others_append():
    index = Index.build(TEXTS)
    expected = index.count("ship")

    def work(turn):
        if turn % 25 == 0:
            index.append(["zebra"])
        return index.count("ship"), len(index.search("ship"))

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(200))) == {(expected, 10)}
    assert index.count("zebra") == 8
