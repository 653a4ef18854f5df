"""A text classifier as a scikit-learn estimator."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from thresher import _command, _input, _native, _resources, _tables
from thresher._errors import Error
from thresher._input import Documents, Files, Records, StrPath


class Evidence(NamedTuple):
    """A feature of a text, and what it adds to the log-odds of the chosen label."""

    text: str
    kind: str
    weight: float


def _name_of(label: Any) -> str:
    """What a model file calls a label."""
    if _input.is_missing(label) or label == "":
        raise Error(f"a label is missing ({label!r}); drop those documents or label them")
    if isinstance(label, float | np.floating):
        if not float(label).is_integer():
            raise Error(f"Unknown label type: continuous. {label} is not a class")
        return str(int(label))
    return str(label)


def _labelled(documents: Any, labels: Any) -> tuple[Records | Files, NDArray[Any] | None]:
    """The records, and their classes unless files hold those."""
    documents = _input.resolve(documents)
    if isinstance(documents, Files):
        if labels is not None:
            raise TypeError("files bring their own labels; see `label_field` and `label_from`")
        return documents, None
    if isinstance(documents, _tables.Table):
        wanted = dict.fromkeys(["text", "label"] if labels is None else ["text"])
        found = _input.pick(documents, wanted)
        documents, labels = found["text"], found.get("label", labels)
    if labels is None:
        raise Error("Classifier requires y to be passed, but the target y is None")
    if isinstance(labels, _tables.ArrowPieces):
        labels = [label for array in labels.arrays for label in array.to_pylist()]

    dtype = None
    if hasattr(labels, "__array__"):
        labels = column_or_1d(labels, warn=True) if np.ndim(labels) != 1 else np.asarray(labels)
        labels, dtype = labels.tolist(), labels.dtype
    labels = labels if isinstance(labels, list) else list(labels)
    names = {label: _name_of(label) for label in dict.fromkeys(labels)}
    classes = np.array(sorted(names), dtype)
    if not all(type(label) in (str, int) for label in names):
        labels = list(map(names.__getitem__, labels))
    return Records(_input.text_column(documents), labels=_input.name_column(labels)), classes


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Labels raw texts: a spam filter, or a classifier of any number of classes.

    The parameters are the options of `thresher train`, and None stands for its default. A fitted
    classifier is the command's model, and threads may share it.

    Parameters
    ----------
    algorithm : {"nbsvm", "nb", "cnb"}, default "nbsvm"
        An SVM blended with Naive Bayes; multinomial or complement Naive Bayes.
    features : {"words", "all"}
        "all" adds pairs of words, runs of characters and the length. The default for "nbsvm".
    select : {"none", "multifactor", "tfidf", "chi2", "ig", "mi"}
        How to rank the features.
    max_features : int
        Keep only so many of the best.
    factors : tuple of three floats
        What TF-IDF, part of speech and length count for in "multifactor".
    smoothing : float
        Added to each count. By default 0.1 for "nbsvm", and otherwise 1.
    cost : float, default 0.5
        How closely the SVM fits its texts.
    calibrate : bool
        Fit the probabilities on held-out folds. The default for "nbsvm".
    sample_size : int or str, default "32M"
        The memory for the texts that the SVM and the calibration see.
    undisguise : bool, default True
        See through look-alike letters, and separators inside words.
    positive : label, default "spam" or 1
        The class that `threshold` and `max_false_positive_rate` are about.
    threshold : float
        The probability that the positive class must exceed. It can be set after fitting.
    max_false_positive_rate : float
        Or set that threshold so that at most this share of other texts gets the positive class.
    tokenizer, stem, stop_words, dictionary
        As for `Analyzer`.
    preset : {"multifactor"}

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. Those of a model file are strings.

    Examples
    --------
    >>> Classifier(algorithm="nb").fit(["win cash", "see you"], ["spam", "ham"]).predict(["win"])
    array(['spam'], dtype='<U4')
    """

    def __init__(
        self,
        *,
        algorithm: str | None = None,
        features: str | None = None,
        select: str | None = None,
        max_features: int | None = None,
        factors: tuple[float, float, float] | None = None,
        smoothing: float | None = None,
        cost: float | None = None,
        calibrate: bool | None = None,
        sample_size: int | str | None = None,
        undisguise: bool | None = None,
        positive: Any = None,
        threshold: float | None = None,
        max_false_positive_rate: float | None = None,
        tokenizer: str | None = None,
        stem: str | None = None,
        stop_words: StrPath | Iterable[str] | None = None,
        dictionary: StrPath | Iterable[str] | None = None,
        preset: str | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.features = features
        self.select = select
        self.max_features = max_features
        self.factors = factors
        self.smoothing = smoothing
        self.cost = cost
        self.calibrate = calibrate
        self.sample_size = sample_size
        self.undisguise = undisguise
        self.positive = positive
        self.threshold = threshold
        self.max_false_positive_rate = max_false_positive_rate
        self.tokenizer = tokenizer
        self.stem = stem
        self.stop_words = stop_words
        self.dictionary = dictionary
        self.preset = preset

    def fit(self, X: Documents, y: ArrayLike | None = None) -> Self:
        """Learns from texts and their labels. Files, or a table with labels, need no `y`."""
        records, classes = _labelled(X, y)
        options = {name: getattr(self, name) for name in _TRAINING_PARAMETERS}
        if self.positive is not None:
            options["positive"] = _name_of(self.positive)
        if self.factors is not None:
            options["factors"] = tuple(self.factors)
        self._adopt(_command.run("train", records, options, output="-").result, classes)
        return self

    def partial_fit(
        self, X: Documents, y: ArrayLike | None = None, classes: ArrayLike | None = None
    ) -> Self:
        """Adds texts to a Naive Bayes model, which becomes what one `fit` on all would give.

        The first batch needs two classes, and later ones may bring more. `classes` names those
        that are still to come, if `classes_` should have them from the start.
        """
        known = [] if classes is None else [np.asarray(classes)]
        if hasattr(self, "classes_"):
            records, added = _labelled(X, y)
            source = (
                _input.file_records(records, {}, are_labelled=True)
                if isinstance(records, Files)
                else records
            )
            model = _native.update_model(self._model, source, _resources.current())
            known += [self.classes_] if added is None else [self.classes_, added]
        elif self.algorithm in ("nb", "cnb") or self.preset is not None:
            model = self.fit(X, y)._model
            known += [self.classes_]
        else:
            raise Error('partial_fit needs algorithm="nb" or "cnb"')
        self._adopt(model, np.unique(np.concatenate(known)))
        return self

    def predict(self, X: Documents) -> NDArray[Any]:
        """The class of each text."""
        chosen = self._opened().predict(_input.messages(X), False, _resources.current())
        return self.classes_.take(self._places).take(chosen.astype(np.intp))

    def predict_proba(self, X: Documents) -> NDArray[np.float64]:
        """A row for each text, with the probability of each of `classes_`."""
        found = self._opened().predict(_input.messages(X), True, _resources.current())
        found = found.reshape(-1, len(self._places))
        if np.array_equal(self._places, np.arange(len(self.classes_))):
            return found
        probabilities = np.zeros((len(found), len(self.classes_)))
        probabilities[:, self._places] = found
        return probabilities

    def explain(self, text: str, k: int = 5) -> list[Evidence]:
        """The `k` features that speak most for the class that `text` gets, strongest first."""
        return [Evidence(*feature) for feature in self._opened().explain(text, k)]

    def save(self, path: StrPath) -> None:
        """Writes a model file, for `load` or for the command."""
        check_is_fitted(self)
        _native.write_file(os.fsencode(os.path.abspath(path)), self._model)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """A fitted classifier, from a file of `save` or of `thresher train`."""
        model = Path(path).read_bytes()
        opened = _native.OpenModel(model, str(path), None)
        classifier = cls(**opened.options())
        classifier._adopt(model, None, opened)
        return classifier

    def _adopt(
        self, model: bytes, classes: NDArray[Any] | None, opened: _native.OpenModel | None = None
    ) -> None:
        opened = opened or _native.OpenModel(model, "the model", self.threshold)
        names = opened.labels()
        classes = np.array([], str) if classes is None else classes
        if new := set(names) - set(map(_name_of, classes.tolist())):
            classes = np.union1d(classes, list(new))
        places = {_name_of(label): place for place, label in enumerate(classes.tolist())}
        self._model = model
        self._open = (self.threshold, opened)
        self._places = np.array([places[name] for name in names])  # Of its labels, in classes_.
        self.classes_: NDArray[Any] = classes

    def _opened(self) -> _native.OpenModel:
        threshold, opened = vars(self).get("_open", (None, None))
        if opened is None or threshold != self.threshold:
            check_is_fitted(self)
            opened = _native.OpenModel(self._model, "the model", self.threshold)
            self._open = (self.threshold, opened)
        return opened  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_open"}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


# A subclass may have others.
_TRAINING_PARAMETERS = [name for name in Classifier().get_params() if name != "threshold"]
