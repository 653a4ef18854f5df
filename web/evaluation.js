// The page of `eval --report`.
"use strict";

const LARGEST_MATRIX = 20;

const note = (...text) => el("p", { class: "muted" }, text);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function headline(data) {
  const positive = data.labels.find(({ label }) => label === data.positive);
  const scores = positive
    ? [
        ["Precision", positive.precision],
        ["Recall", positive.recall],
        ["F1", positive.f1],
      ].map(([name, value]) => [[name, ": ", userText(positive.label)], format.score(value)])
    : [["Macro F1", format.score(data.macro_f1)]];
  return figures([
    [data.folds ? `Messages, in ${data.folds} folds` : "Messages", format.integer(data.messages)],
    ["Mistakes", format.integer(data.messages * (1 - data.accuracy))],
    ["Accuracy", format.score(data.accuracy)],
    ...scores,
  ]);
}

function labelScores({ labels }) {
  const name = (row) => [userText(row.label), !row.known && el("span", { class: "bad" }, " (not in the model)")];
  const columns = [
    { title: "Label", value: (row) => row.label, cell: name },
    { title: "Precision", value: (row) => row.precision, format: format.score },
    { title: "Recall", value: (row) => row.recall, format: format.score },
    { title: "F1", value: (row) => row.f1, format: format.score },
    { title: "Messages", value: (row) => row.messages, format: format.integer },
  ];
  return card("Labels", sortableTable(columns, labels, { pageSize: LARGEST_MATRIX }));
}

function confusionList({ confusion }) {
  const cells = Object.entries(confusion)
    .flatMap(([truth, row]) => Object.entries(row).map(([given, count]) => ({ truth, given, count })))
    .filter(({ truth, given, count }) => count > 0 && truth !== given)
    .sort((a, b) => b.count - a.count);
  const columns = [
    { title: "True label", value: (cell) => cell.truth },
    { title: "Labelled as", value: (cell) => cell.given },
    { title: "Messages", value: (cell) => cell.count, format: format.integer },
  ];
  return card("Confusions", sortableTable(columns, cells, { pageSize: LARGEST_MATRIX }));
}

function confusionMatrix({ labels, confusion }) {
  const cell = (truth, given) => {
    const count = confusion[truth.label][given.label];
    const style = {
      "--shade": truth === given ? "var(--good)" : "var(--bad)",
      "--share": Math.sqrt(count / (truth.messages || 1)),
    };
    return el("td", { class: "number", style }, format.integer(count));
  };
  const row = (truth) =>
    el("tr", {}, el("th", { scope: "row" }, userText(truth.label)), labels.map((given) => cell(truth, given)));
  const heads = labels.map(({ label }) => el("th", { scope: "col", class: "number" }, "as ", userText(label)));
  const head = el("thead", {}, el("tr", {}, el("th", {}, "True label"), heads));
  const table = el("table", { class: "matrix" }, head, el("tbody", {}, labels.map(row)));
  return card("Confusion matrix", el("div", { class: "scroll" }, table));
}

/** Lowers the threshold through the bins, which rise by score. */
function curveOf({ label, bins }, data) {
  const wanted = label === "" ? data.messages : data.labels.find((row) => row.label === label).messages;
  let [taken, found, average] = [0, 0, 0];
  const points = [];
  for (const [messages, right] of [...bins].reverse()) {
    taken += messages;
    found += right;
    if (right === 0) continue;
    average += (right / wanted) * (found / taken);
    if (points.length === 0) points.push([0, found / taken]);
    points.push([found / wanted, found / taken]);
  }
  return { name: `${label || "Predicted label"} (average precision ${format.score(average)})`, points };
}

function precisionAndRecall(data) {
  const series = data.curves.map((curve) => curveOf(curve, data)).filter(({ points }) => points.length > 0);
  const lowest = Math.min(0.9, ...series.flatMap(({ points }) => points.map((point) => point[1])));
  const axes = {
    x: { title: "Recall", range: [0, 1] },
    y: { title: "Precision", range: [Math.floor(lowest * 10) / 10, 1] },
  };
  return card(
    "Precision and recall",
    lineChart("Precision against recall", series, axes),
    note("Each point is a threshold. A lower one finds more, and is wrong more often."),
  );
}

function calibration(data) {
  const bins = data.calibration.filter(([messages]) => messages > 0);
  const points = bins.map(([messages, right, probability]) => [probability / messages, right / messages]);
  const error = sum(bins.map(([, right, probability]) => Math.abs(right - probability))) / data.messages;
  const series = [
    { name: data.positive ?? "Predicted label", points, dots: true },
    { name: "Perfect", points: [[0, 0], [1, 1]], dashed: true },
  ];
  const axes = { x: { title: "Probability", range: [0, 1] }, y: { title: "Share that has the label", range: [0, 1] } };
  const fewest = Math.min(...bins.map(([messages]) => messages));
  return card(
    "Calibration",
    lineChart("How often each probability came true", series, axes),
    note(
      `Probabilities are off by ${format.percent(error)} on average. `,
      `The thinnest point stands for ${format.integer(fewest)} of the messages.`,
    ),
  );
}

function strongestFeatures({ features }) {
  const chart = ({ label, bars }, index) =>
    el("div", {}, el("h3", {}, userText(label)), barChart(`Features of ${label}`, bars, { series: index % 6 }));
  return (
    features.length > 0 &&
    card(
      "Strongest features",
      note("Of the words and pairs in these messages, by their weight against the next label."),
      el("div", { class: "features" }, features.map(chart)),
    )
  );
}

function worstMistakes({ mistakes }) {
  const message = (row) =>
    el("div", { class: "message" }, userText(row.text), el("small", { class: "muted" }, userText(row.id)));
  const columns = [
    { title: "Message", value: (row) => row.text, cell: message },
    { title: "True label", value: (row) => row.truth },
    { title: "Labelled as", value: (row) => row.predicted },
    { title: "Probability", value: (row) => row.probability, format: format.score },
  ];
  return card(
    "Worst mistakes",
    mistakes.length === 0
      ? note("There were none.")
      : [
          note("Those that the model was surest of. Check their labels first."),
          sortableTable(columns, mistakes, { pageSize: 15 }),
        ],
  );
}

{
  const data = pageData();
  const confusion = data.labels.length <= LARGEST_MATRIX ? confusionMatrix : confusionList;
  fill(
    document.querySelector("main"),
    headline(data),
    el("div", { class: "columns" }, labelScores(data), confusion(data)),
    el("div", { class: "columns" }, precisionAndRecall(data), calibration(data)),
    strongestFeatures(data),
    worstMistakes(data),
  );
}
