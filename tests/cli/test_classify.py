"""train and predict: results against scikit-learn, disguise, updates and refusals."""

import json
import math
import random
import re
import select
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import BINARY, ROOT, error, measures_memory, output, peak_memory, rows, run, stats
from messages import LABELS, WORDS, make_messages, make_topics, write_tsv
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2, mutual_info_classif
from sklearn.naive_bayes import ComplementNB, MultinomialNB

TINY = [("spam", "win cash"), ("ham", "see you")]
STORED_ANSWERS = {
    "nb": [0.8, 0.8, 0.66666667, 0.66666667],
    "nbsvm": [0.96607208, 0.95135469, 0.83644095, 0.87435218],
}


def train(messages, *options, model="model"):
    run("train", write_tsv("train.tsv", messages), "-o", model, *options)
    return Path(model)


def predict(texts, *options, model="model"):
    return rows("predict", model, "-", *options, stdin="".join(text + "\n" for text in texts))


def known_words(words):
    """Those of the words that the model has."""
    answers = predict(words, "--explain")
    return {word for word, answer in zip(words, answers, strict=True) if answer["features"]}


def test_naive_bayes_by_hand():
    train(TINY, "--algorithm", "nb")
    win, unknown, many = predict(["win", "win zzqx", "win " * 5000])
    assert win["label"] == unknown["label"] == many["label"] == "spam"
    assert win["probability"] == unknown["probability"] == pytest.approx(2 / 3, abs=1e-15)
    assert many["probability"] == 1


@pytest.mark.parametrize("labels", [2, 5, 23])
@pytest.mark.parametrize(("name", "oracle"), [("nb", MultinomialNB), ("cnb", ComplementNB)])
def test_naive_bayes_equals_scikit_learn(labels, name, oracle):
    messages, texts = (
        make_messages(600, labels),
        [text for _, text in make_messages(200, labels, 2)],
    )
    train(messages, "--algorithm", name, "--smoothing", "0.5")
    words = CountVectorizer()
    counts = words.fit_transform(text for _, text in messages)
    theirs = oracle(alpha=0.5).fit(counts, [label for label, _ in messages])
    ours = predict([*texts, ""])
    tested = words.transform([*texts, ""])
    assert [row["label"] for row in ours] == list(theirs.predict(tested))
    expected = theirs.predict_proba(tested).max(axis=1)
    assert [row["probability"] for row in ours] == pytest.approx(expected, abs=1e-10)


def pointwise_information(counts, labels):
    present = (counts > 0).toarray()
    shares = [np.mean(labels == label) for label in set(labels)]
    within = [present[labels == label].sum(axis=0) for label in set(labels)]
    ratios = [(n + p) / (present.sum(axis=0) + 1) / p for n, p in zip(within, shares, strict=True)]
    return np.max(ratios, axis=0)


def summed_tfidf(counts, labels):
    frequencies = (counts > 0).sum(axis=0).A1
    return counts.sum(axis=0).A1 * (np.log((1 + len(labels)) / (1 + frequencies)) + 1)


SCORES = {
    "none": lambda counts, _: (counts > 0).sum(axis=0).A1,
    "tfidf": summed_tfidf,
    "chi2": lambda counts, labels: chi2(counts, labels)[0],
    "ig": lambda counts, labels: mutual_info_classif(counts > 0, labels, discrete_features=True),
    "mi": pointwise_information,
}


@pytest.mark.parametrize("method", SCORES)
def test_selection_keeps_the_best(method):
    messages = make_messages(300, 3)
    train(messages, "--algorithm", "nb", "--select", method, "--max-features", 40)
    words = CountVectorizer()
    counts = words.fit_transform(text for _, text in messages)
    scores = SCORES[method](counts, np.array([label for label, _ in messages]))
    kept = known_words(list(words.vocabulary_))
    assert len(kept) == 40
    ours = sorted(scores[words.vocabulary_[word]] for word in kept)
    assert ours == pytest.approx(sorted(scores)[-40:], rel=1e-6)


@pytest.mark.parametrize(
    ("factors", "best"),
    [("1,0,0", ["跑"]), ("0,1,0", ["水"]), ("0,1,0", ["水", "跑"]), ("0,0,1", ["漂亮"])],
)
def test_multifactor_weighs_each_factor(factors, best):
    messages = [("spam", "跑，跑，的，的，的，水"), ("ham", "漂亮，的")]
    train(messages, "--preset", "multifactor", "--factors", factors, "--max-features", len(best))
    assert known_words(["跑", "水", "漂亮", "的"]) == set(best)


DISGUISES = {
    "win": ["w\u2062in", "ᴡɪɴ", "w.i.n", "w i n", "W-I-N", "ｗｉｎ", "𝐰𝐢𝐧", "🆆🅸🅽", "w\u0336in"],
    "cash": ["c\u0430sh", "ca-sh", "ca*sh", "CAS\u041d", "c\u03b1sh", "c-\u0430-s-h"],
    "中奖": ["中-奖", "中 奖", "中★★奖", "中\u200b奖", "中獎"],
    "скидка": ["скидк\u0061", "\u0063кидка"],
}


@pytest.mark.parametrize("algorithm", ["nb", "nbsvm"])
def test_disguised_words_have_the_features_of_plain_ones(algorithm):
    train([("spam", " , ".join(DISGUISES)), ("ham", "see you")], "--algorithm", algorithm)
    for plain, disguises in DISGUISES.items():
        answers = predict([plain, *disguises], "--explain-top", 1000)
        features = [sorted((f["kind"], f["weight"]) for f in row["features"]) for row in answers]
        assert answers[0]["label"] == "spam"
        assert "word" in dict(features[0])
        for disguise, found in zip(disguises, features[1:], strict=True):
            assert found == features[0], disguise


def test_digits_are_masked_in_all_features_only():
    messages = [("spam", "call 0123456789a9"), ("ham", "see you")]
    probes = ["9876543210a0", "9876543210b0", "987654321a0"]
    for options in [[], ["--stop-words", "en"]]:
        train(messages, *options)
        answers = predict(probes, "--explain-top", 1000)
        kinds = [{feature["kind"] for feature in row["features"]} for row in answers]
        assert ["word" in found for found in kinds] == [True, False, False]
    train(messages, "--algorithm", "nb")
    assert known_words([*probes, "0123456789a9"]) == {"0123456789a9"}


def test_honest_text_is_left_alone():
    train([("spam", "cop wellknown 中奖 ab"), ("ham", "see you")], "--algorithm", "nb")
    assert known_words(["сор", "well-known", "中，奖", "a b", "cop"]) == {"cop"}
    train(TINY, "--algorithm", "nb", "--undisguise", "no")
    assert known_words(["w.i.n", "win"]) == {"win"}


@pytest.mark.parametrize("algorithm", ["nb", "nbsvm"])
def test_explanations_point_into_the_message_and_add_up(algorithm):
    train([*make_messages(200), ("spam", "win cash")], "--algorithm", algorithm)
    texts = ["é ᴡ-ɪ-ɴ, c\u0430sh! c\u0430sh", *(text for _, text in make_messages(20, seed=3))]
    answers = predict(texts, "--explain-top", 10_000)
    words = [feature["text"] for feature in answers[0]["features"] if feature["kind"] == "word"]
    assert sorted(words) == ["c\u0430sh", "ᴡ-ɪ-ɴ"]
    biases = []
    for text, answer in zip(texts, answers, strict=True):
        for feature in answer["features"]:
            assert text.encode()[feature["start"] : feature["end"]].decode() == feature["text"]
        weights = [feature["weight"] for feature in answer["features"]]
        assert weights == sorted(weights, reverse=True)
        if answer["probability"] < 1 - 1e-8:
            rest = math.log(answer["probability"] / (1 - answer["probability"])) - sum(weights)
            biases.append(rest if answer["label"] == "spam" else -rest)
    assert len(biases) > 5
    assert max(biases) - min(biases) < 1e-5


@pytest.mark.parametrize("algorithm", ["nb", "nbsvm"])
def test_each_of_many_labels_is_found_and_explained(algorithm):
    messages = [
        (label, f"{text} {WORDS[LABELS.index(label)] * 2}")
        for label, text in make_messages(2000, 23)
    ]
    train(messages, "--algorithm", algorithm)
    marks = [word * 2 for word in WORDS[:23]]
    answers = predict(marks, "--explain-top", 1)
    assert [answer["label"] for answer in answers] == LABELS
    assert [answer["features"][0]["text"] for answer in answers] == marks
    assert all(answer["features"][0]["weight"] > 0 for answer in answers)


def test_naive_bayes_with_many_labels_loads_in_little_memory():
    train(
        [
            (f"l{number % 2000}", " ".join(f"w{number}x{place}" for place in range(10)))
            for number in range(4000)
        ],
        "--algorithm",
        "nb",
    )
    assert predict(["w2007x1 w7x2"], "--memory", "128M")[0]["label"] == "l7"


def test_a_short_explanation_does_not_repeat_itself():
    train(TINY)
    [answer] = predict(["win cash"], "--explain")
    assert sorted(feature["text"] for feature in answer["features"]) == ["cash", "win", "win cash"]


def test_explanations_in_a_table():
    train(TINY, "--algorithm", "nb")
    lines = output("predict", "model", "-", "--explain", stdin="WIN win you\n").splitlines()
    assert lines[0] == "id\tlabel\tprobability\tfeatures"
    assert lines[1].endswith('\t"WIN" +1.39, "you" -0.69')


def test_a_long_message_is_read_to_its_end():
    train(TINY, "--algorithm", "nb")
    for filler in ["zzqx " * 20_000, "的" * 40_000 + "，"]:
        [answer] = predict([filler + "w.i.n"], "--explain")
        assert [feature["start"] for feature in answer["features"]] == [len(filler.encode())]


@pytest.mark.parametrize("algorithm", ["nb", "cnb"])
def test_adding_and_removing_messages(algorithm):
    first, more = make_messages(200), [*make_messages(50, seed=2), ("news", "a new label")]
    old = train(first, "--algorithm", algorithm).read_bytes()
    whole = train(first + more, "--algorithm", algorithm, model="whole").read_bytes()
    assert train(more, "--append").read_bytes() == whole
    assert train(more, "--remove").read_bytes() == old
    for never in [more, [("spam", "unheard")], [("ham", text) for _, text in first[:60]]]:
        assert "did not learn" in error(
            "train", write_tsv("x.tsv", never), "--remove", "-o", "model"
        )
    assert "other options" in error("train", "x.tsv", "--append", "-o", "model", "--smoothing", 2)
    assert Path("model").read_bytes() == old


def test_a_selecting_model_keeps_its_features_through_updates():
    old = train(make_messages(200), "--preset", "multifactor", "--max-features", 50).read_bytes()
    more = write_tsv("more.tsv", make_messages(100, seed=2))
    assert stats("train", more, "--append", "-o", "model")["features"] == 50
    assert Path("model").read_bytes() != old
    run("train", more, "--remove", "-o", "model")
    assert Path("model").read_bytes() == old


def test_updates_at_the_same_time_are_all_kept():
    more = write_tsv("more.tsv", make_messages(2000))
    train(TINY, "--algorithm", "nb")
    command = [BINARY, "train", more, "--append", "-o", "model", "--quiet"]
    assert [update.wait() for update in [subprocess.Popen(command) for _ in range(4)]] == [0] * 4
    whole = train(TINY + make_messages(2000) * 4, "--algorithm", "nb", model="whole")
    assert Path("model").read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("options", [["--sample-size", "1M"], ["--preset", "multifactor"]])
def test_a_model_depends_on_its_messages_alone(options):
    messages = make_messages(5000, 3) * 2 + [("spam", "both"), ("ham", "both")]
    first = train(messages, *options, "--threads", 1).read_bytes()
    random.Random(1).shuffle(messages)
    assert train(messages, *options, "--threads", 4, "--memory", "128M").read_bytes() == first
    for part in range(7):
        write_tsv(f"part{part}.tsv", messages[part::7])
    counters = stats("train", *Path().glob("part*"), "-o", "parts", *options)
    assert Path("parts").read_bytes() == first
    assert 0 < counters.get("sampled", 1) < 5000


def test_a_model_of_many_labels_is_small_and_depends_on_its_messages_alone():
    messages = make_topics(6000, 1000) * 2
    first = train(messages, "--sample-size", "2M", "--threads", 1).read_bytes()
    random.Random(1).shuffle(messages)
    again = train(messages, "--sample-size", "2M", "--threads", 4, "--memory", "128M")
    assert again.read_bytes() == first
    facts = {row["property"]: row["value"] for row in rows("check", "model")}
    assert len(first) < 50 * int(facts["features"])


def test_a_label_that_fills_the_sample_is_learnt_beside_many_small_ones():
    def messages(seed):
        common = [("other", f"{text} {text[::-1]}") for _, text in make_messages(2000, seed=seed)]
        return common + make_topics(300, 12, seed)

    train(messages(1), "--sample-size", "1M")
    labels, texts = zip(*messages(2), strict=True)
    right = np.array(labels) == [row["label"] for row in predict(texts)]
    assert right[:2000].mean() > 0.98
    assert right[2000:].mean() > 0.75


@pytest.mark.parametrize(
    "messages", [TINY, [("ham", "好的"), ("spam", "恭喜中奖"), ("ham", "明天见")]]
)
def test_a_short_table_with_swapped_columns_is_refused(messages):
    right = train(messages).read_bytes()
    path = write_tsv("swapped.tsv", [(text, label) for label, text in messages])
    assert "--label-field 2" in error("train", path, "-o", "model")
    assert "--label-field 2" in error("eval", "model", path)
    run("train", path, "--label-field", 2, "-o", "model")
    assert Path("model").read_bytes() == right
    assert stats("train", path, "--label-field", 1, "-o", "model")["labels"] == len(messages)


def test_long_labels_of_short_texts_are_not_taken_for_swapped():
    train([("very positive", "good"), ("very negative", "bad"), ("very positive", "fine")])
    train([("positive", "good"), ("negative", "bad")])


def test_the_default_learns_from_two_messages():
    train(TINY)
    assert [row["label"] for row in predict(["win", "see you"])] == ["spam", "ham"]


def test_empty_and_unreadable_messages_keep_their_rows():
    train([*TINY, ("ham", "call me"), ("ham", "")])
    done = run("predict", "model", "-", "--on-error", "skip", stdin=b"\nwin\n\xff\n")
    _, empty, win, bad = (line.split("\t") for line in done.stdout.decode().splitlines())
    assert (empty[1], float(empty[2])) == ("ham", pytest.approx(0.75))
    assert (win[1], bad[1:]) == ("spam", ["", "0"])
    assert b"1 message empty or wholly unknown" in done.stderr


def test_each_line_of_a_pipe_is_answered_as_it_arrives():
    train(TINY)
    command = [BINARY, "predict", "model", "-", "--format", "jsonl", "--quiet"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as tool:
        for label, text in TINY * 2:
            tool.stdin.write(text.encode() + b"\n")
            assert select.select([tool.stdout], [], [], 60)[0]
            assert json.loads(tool.stdout.readline())["label"] == label


@pytest.mark.parametrize("source", ["folder", "file"])
def test_labels_from_names(source):
    for label, text in TINY:
        Path("mail", label).mkdir(parents=True)
        Path("mail", label, f"{label}.txt").write_text(text)
    run("train", "mail", "--label-from", source, "--algorithm", "nb", "-o", "named")
    assert Path("named").read_bytes() == train(TINY, "--algorithm", "nb").read_bytes()


@pytest.mark.parametrize(
    ("messages", "options", "cause"),
    [
        ([], [], "no labelled messages"),
        ([("ham", "a"), ("ham", "b")], [], "the one label 'ham'"),
        ([("ham", ""), ("spam", "")], [], "no words"),
        ([(f"text {n}", "ham") for n in range(20)], [], "label: text 0    text: ham"),
        ([(f"l{n // 2}", "a") for n in range(20_004)], [], "over 10,000 labels"),
        (TINY, ["--positive", "junk"], "no message has the label 'junk'"),
        (TINY, ["--max-false-positive-rate", "0.01"], "cannot vouch"),
        ([("a", "x"), ("b", "y")], ["--max-false-positive-rate", "0.9"], "--positive"),
        (TINY, ["--calibrate", "no"], "--algorithm nb"),
        (TINY, ["--append"], "only Naive Bayes"),
    ],
)
def test_refusals_leave_the_old_model(messages, options, cause):
    old = train(TINY).read_bytes()
    assert cause in error("train", write_tsv("train.tsv", messages), "-o", "model", *options)
    assert Path("model").read_bytes() == old
    assert sorted(path.name for path in Path().iterdir()) == ["model", "train.tsv"]


@pytest.mark.parametrize("algorithm", ["nb", "nbsvm"])
def test_models_of_format_1_still_open(algorithm):
    """They must give these answers in every later release."""
    model = ROOT / f"tests/stored/classifier-{algorithm}-1.model"
    facts = {row["property"]: row["value"] for row in rows("check", model)}
    assert (facts["kind"], facts["algorithm"], facts["status"]) == ("classifier", algorithm, "ok")
    answers = predict(["win 500 cash!", "see you", "中奖", "скидка"], model=model)
    assert [row["label"] for row in answers] == ["spam", "ham", "spam", "spam"]
    assert [row["probability"] for row in answers] == pytest.approx(STORED_ANSWERS[algorithm])


def test_models_of_format_2_still_open():
    answers = predict(["win cash", "word c"], model=ROOT / "tests/stored/classifier-nbsvm-2.model")
    assert [row["label"] for row in answers] == ["spam", "c"]
    assert [row["probability"] for row in answers] == pytest.approx([0.97046693, 0.64552030])


def test_damage_is_found():
    sound = train(TINY).read_bytes()
    flipped = sound[:60] + bytes([sound[60] ^ 1]) + sound[61:]
    for contents, cause in [(flipped, "damaged"), (sound[:-9], "damaged"), (b"win", "not a")]:
        Path("model").write_bytes(contents)
        assert cause in error("check", "model")
        assert cause in error("predict", "model", "train.tsv")


def test_files_as_published(data):
    folder = data / "as-published"
    counters = stats("train", folder / "SMSSpamCollection.txt", "--algorithm", "nb", "-o", "model")
    assert (counters["documents"], counters["labels"]) == (5574, 2)
    assert "--encoding" in error("train", folder / "spam.csv", "-o", "model")
    fields = ["--encoding", "latin1", "--label-field", "v1", "--text-field", "v2"]
    counters = stats("train", folder / "spam.csv", *fields, "--algorithm", "nb", "-o", "model")
    assert (counters["documents"], counters["labels"]) == (5572, 2)


AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


@pytest.mark.slow
@measures_memory
def test_many_features_fit_in_the_least_memory():
    draw = random.Random(1)
    messages = [
        (label, f"{text} {draw.randbytes(60).hex(' ', 5).translate(AS_LETTERS)}")
        for label, text in make_messages(1000, 4) * 70
    ]
    path = write_tsv("train.tsv", messages)
    assert peak_memory("train", path, "-o", "model", "--memory", "128M") <= 128
    run("train", path, "-o", "roomy")
    assert Path("model").read_bytes() == Path("roomy").read_bytes()
    assert peak_memory("predict", "model", path, "-o", "labels.tsv", "--memory", "128M") <= 128


@pytest.mark.slow
@measures_memory
def test_features_that_many_labels_share_fit_in_the_least_memory():
    draw = random.Random(1)
    texts = [draw.randbytes(60).hex(" ", 3).translate(AS_LETTERS) for _ in range(30_000)]
    path = write_tsv("train.tsv", [(draw.randrange(24), text) for text in texts * 6])
    assert peak_memory("train", path, "-o", "model", "--memory", "128M") <= 128
    assert peak_memory("predict", "model", path, "-o", "labels.tsv", "--memory", "128M") <= 128


@pytest.mark.slow
@measures_memory
@pytest.mark.parametrize("algorithm", ["nb", "nbsvm"])
def test_a_very_long_message_fits_in_the_least_memory(algorithm):
    path = write_tsv("train.tsv", [*TINY, ("spam", "ab cd ef " * 1_500_000 + "last")])
    least = ["--memory", "128M"]
    assert peak_memory("train", path, "--algorithm", algorithm, "-o", "model", *least) <= 128
    assert known_words(["last"]) == {"last"}
    assert peak_memory("predict", "model", path, "--explain", "-o", "labels.tsv", *least) <= 128
    assert Path("labels.tsv").read_text().splitlines()[-1].split("\t")[1] == "spam"


@pytest.mark.slow
@measures_memory
def test_a_model_that_does_not_fit_names_the_memory_it_needs():
    words = range(0, 4_000_000, 100)
    path = write_tsv(
        "train.tsv", [(n // 100 % 3, " ".join(map(str, range(n, n + 100)))) for n in words]
    )
    for command in [
        ["train", path, "--algorithm", "nb", "-o", "model"],
        ["predict", "model", path],
    ]:
        need = re.search(r"about --memory ([\d.]+[MG])", error(*command, "--memory", "128M"))
        run(*command, "--memory", need[1])
