"""The package as a guest in a Python process: signals, threads, forks, memory and documentation."""

import doctest
import inspect
import itertools
import logging
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import thresher
from harness import ROOT, output
from samples import assert_same_matrix, labelled, texts

TEXTS = texts(3000)


def python(code):
    command = [sys.executable, "-c", textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    "job",
    [
        thresher.keywords,
        lambda documents: thresher.TfidfVectorizer().fit(documents),
        lambda documents: thresher.Index.build(documents, "index"),
    ],
)
def test_ctrl_c_ends_a_call_that_would_never_end(job):
    """The documents come from C code, so only the call itself can notice the signal."""
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        job(itertools.cycle(TEXTS))
    assert list(Path().iterdir()) == []
    assert thresher.tokens(["still works"]) == [["still", "works"]]


def test_ctrl_c_ends_the_reading_of_files():
    """Only another Python thread feeds the pipe, so this also needs the GIL to be released."""
    os.mkfifo("pipe")

    def feed():
        lines = "\n".join(TEXTS).encode()
        with open("pipe", "wb", buffering=0) as pipe, pytest.raises(BrokenPipeError):
            for turn in itertools.count():
                pipe.write(lines)
                if turn == 3:
                    os.kill(os.getpid(), signal.SIGINT)

    with ThreadPoolExecutor(1) as pool:
        feeder = pool.submit(feed)
        with pytest.raises(KeyboardInterrupt):
            thresher.keywords(Path("pipe"), input_format="lines")
        feeder.result()


def test_threads_fit_at_once():
    expected = thresher.TfidfVectorizer().fit_transform(TEXTS)
    with ThreadPoolExecutor(4) as pool:
        for weights in pool.map(
            lambda _: thresher.TfidfVectorizer().fit_transform(TEXTS), range(8)
        ):
            assert_same_matrix(weights, expected)


def test_a_generator_may_call_thresher():
    stems = (" ".join(thresher.tokens(text, stem="auto")) for text in TEXTS[:700])
    assert "telescop" in thresher.CountVectorizer().fit(stems).vocabulary_


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_carries_on():
    index = thresher.Index.build(TEXTS)
    classifier = thresher.Classifier(algorithm="nb").fit(*labelled(100))

    def work():
        weights = thresher.TfidfVectorizer().fit_transform(TEXTS)
        return weights.nnz, index.search("ship"), list(classifier.predict(TEXTS))

    expected = work()
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(work() != expected))
    child.start()
    child.join()
    assert child.exitcode == 0
    assert work() == expected


def test_the_interpreter_exits_during_a_call_on_a_daemon_thread():
    python("""
        import itertools, threading, time, thresher
        for documents in itertools.repeat("red kite"), ("red kite" for _ in itertools.count()):
            threading.Thread(target=thresher.keywords, args=[documents], daemon=True).start()
        time.sleep(0.2)
    """)


@pytest.mark.slow
def test_resources_change_no_result(caplog):
    documents = [" ".join(f"w{n}x{k}" for k in range(100)) for n in range(15_000)]
    expected = thresher.CountVectorizer(ngram_range=(1, 2)).fit_transform(documents)
    with thresher.resources(threads=3, memory="128M", temp_dir="."):
        with caplog.at_level(logging.INFO, "thresher"):
            thresher.keywords(documents, k=1)
        assert "spilled" in caplog.text
        found = thresher.CountVectorizer(ngram_range=(1, 2)).fit_transform(documents)
        with pytest.raises(MemoryError, match="document 1"):
            thresher.CountVectorizer(ngram_range=(1, 3)).fit(["a", " ".join(documents)])
    assert_same_matrix(found, expected)
    with thresher.resources(memory="1M"), pytest.raises(thresher.Error, match="`memory`"):
        thresher.keywords(["a"])


def test_calls_keep_no_references():
    text = "red kite " * 3
    before = sys.getrefcount(text)
    thresher.keywords([text] * 2000)
    thresher.TfidfVectorizer().fit_transform([text] * 2000)
    assert sys.getrefcount(text) == before


def test_scikit_learn_is_imported_only_for_an_estimator():
    assert python("import sys, thresher; print('sklearn' in sys.modules)") == "False\n"


def test_the_version_is_the_commands():
    assert output("--version") == f"thresher {thresher.__version__}\n"


@pytest.mark.parametrize("name", thresher.__all__)
def test_docstrings(name):
    public = getattr(thresher, name)
    members = vars(public).items() if inspect.isclass(public) else []
    methods = [getattr(public, key) for key, _ in members if not re.match("_|set_.*_request", key)]
    assert all(each.__doc__ for each in [public, *methods])

    Path("reviews.csv").write_text("stars,review\n5,red kite\n")
    names = {key: getattr(thresher, key) for key in thresher.__all__}
    test = doctest.DocTestParser().get_doctest(public.__doc__, names, name, None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


def test_the_examples_of_the_manual():
    Path("examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 3
    exec("\n".join(blocks), {})
