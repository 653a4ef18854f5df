"""scikit-learn's own installed tests of its text module, with our vectorizers in place of its."""

import importlib
from unittest import mock

import thresher
from sklearn.feature_extraction import text

OURS = {"CountVectorizer": thresher.CountVectorizer, "TfidfVectorizer": thresher.TfidfVectorizer}

with mock.patch.multiple(text, **OURS):
    suite = importlib.import_module("sklearn.feature_extraction.tests.test_text")

THEIR_TESTS = {name: test for name, test in vars(suite).items() if name.startswith("test_")}
globals().update(THEIR_TESTS)


def test_the_suite_was_found_and_runs_on_our_classes():
    assert len(THEIR_TESTS) > 60
    assert {name: getattr(suite, name) for name in OURS} == OURS
