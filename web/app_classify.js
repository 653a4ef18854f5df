// A box to try a message on the classifier. The address is #classify=MESSAGE.
"use strict";

function classifyView({ model }) {
  const kLongestInAddress = 2000;
  const result = el("div", { class: "outcome", "aria-live": "polite" });
  const update = latestInto(result);

  /** Features overlap, so each stretch of the message gets the sum of those that cover it. */
  function stretches(features) {
    const placed = features.filter(({ start, end }) => start < end);
    const edges = [...new Set(placed.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
    const sums = edges.slice(1).map((end, index) => {
      const covering = placed.filter((feature) => feature.start <= edges[index] && end <= feature.end);
      return [edges[index], end, covering.reduce((sum, { weight }) => sum + weight, 0)];
    });
    const strongest = Math.max(...sums.map(([, , weight]) => Math.abs(weight)));
    return sums
      .filter(([, , weight]) => weight !== 0)
      .map(([start, end, weight]) => [start, end, { class: weight > 0 ? "for" : "against", style: { "--strength": Math.abs(weight) / strongest } }]);
  }

  function featureName({ kind, text }) {
    return kind === "length" ? "the length of the message" : `“${text}”`;
  }

  // A probability that is not 1 is never rounded up to it.
  const percent = (share) => (share > 0.999 ? "> 99.9%" : share < 0.001 ? "< 0.1%" : format.percent(share));

  async function draw(signal) {
    const text = box.value;
    if (!text.trim()) {
      const names = model.labels.slice(0, 12).map(({ name }) => el("span", { class: "chip" }, userText(name)));
      const messages = model.labels.reduce((sum, label) => sum + label.messages, 0);
      const learnt = `The model learnt ${format.count(model.labels.length, "label")} from ${format.count(messages, "message")}.`;
      return emptyState("Type or paste a message", el("p", {}, learnt), el("div", { class: "chips" }, names));
    }
    const { label, probability, blind, probabilities, features } = await api("classify", { text, explain: 20 }, { signal, post: true });
    const tone = model.positive === undefined ? "" : label === model.positive ? "bad" : "good";
    const shares = Object.entries(probabilities).map(([name, value]) => ({ label: name, value }));
    shares.sort((a, b) => b.value - a.value);
    const deciding = features.filter(({ weight }) => weight > 0).slice(0, 6);
    const key = (kind, words) => el("mark", { class: kind, style: { "--strength": 0.7 } }, words, userText(label));
    const verdict = el(
      "section",
      { class: `card verdict ${tone}` },
      el("h2", {}, userText(label, { class: "label" }), el("span", { class: "probability" }, percent(probability))),
      blind
        ? el("p", { class: "muted" }, "The model knows nothing in this message, so it went by how common each label is.")
        : [el("div", { class: "prose" }, markedText(text, stretches(features))), el("p", { class: "key muted" }, key("for", "for "), key("against", "against "))],
    );
    const bars = deciding.map((feature) => ({ label: featureName(feature), value: feature.weight }));
    return [
      verdict,
      el(
        "div",
        { class: "columns" },
        card("Probabilities", barChart("The probability of each label", shares.slice(0, 6), { format: percent })),
        bars.length > 0 && card("What decided", barChart("What each adds to the log-odds", bars, { format: (weight) => `+${weight.toFixed(2)}` })),
      ),
    ];
  }

  function ask() {
    address.replace({ classify: box.value.length <= kLongestInAddress ? box.value : "" });
    update(draw);
  }

  const box = el("textarea", {
    class: "message",
    rows: 3,
    "aria-label": "Message",
    placeholder: "A message to classify",
    oninput: (event) => event.isComposing || ask(),
    oncompositionend: ask,
  });
  return {
    node: el("div", { class: "narrow" }, box, result),
    show() {
      box.value = address.get("classify") ?? "";
      if (!box.value) box.focus();
      return update(draw);
    },
  };
}
