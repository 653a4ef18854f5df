// A box to try a message on the classifier. The address is #classify=MESSAGE.
"use strict";

function classifyView({ model }) {
  const kLongestInAddress = 2000;
  const result = el("div", { class: "outcome", "aria-live": "polite" });
  const update = latestInto(result);

  /**
   * Features are words, pairs of words and runs of characters, which overlap. Gives the words and
   * signs, as {text, start, end, weight}, with each feature's weight shared among those it covers.
   */
  function weighedWords(message, features) {
    const [words, encoder] = [[], new TextEncoder()];
    const last = Math.max(0, ...features.map(({ end }) => end));
    let end = 0;
    for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(message)) {
      const start = end;
      if (start >= last) break;
      end += encoder.encode(segment).length;
      if (segment.trim()) words.push({ text: segment, start, end, weight: 0 });
    }
    for (const feature of features) {
      const covered = words.filter((word) => word.start < feature.end && feature.start < word.end);
      for (const word of covered) word.weight += feature.weight / covered.length;
    }
    return words;
  }

  /** Those that matter beside the strongest. */
  function marks(words) {
    const strongest = words.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), Number.MIN_VALUE);
    const look = (weight) => ({ class: weight > 0 ? "for" : "against", style: { "--strength": Math.abs(weight) / strongest } });
    return words.filter(({ weight }) => Math.abs(weight) >= strongest / 6).map(({ start, end, weight }) => [start, end, look(weight)]);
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
    const { label, probability, blind, probabilities, features } = await api("classify", { text, explain: 100 }, { signal, post: true });
    const tone = model.positive === undefined ? "" : label === model.positive ? "bad" : "good";
    const shares = Object.entries(probabilities).map(([name, value]) => ({ label: name, value }));
    shares.sort((a, b) => b.value - a.value);
    const words = weighedWords(text, features);
    const key = (side) => el("mark", { class: side, style: { "--strength": 0.7 } }, `${side} `, userText(label));
    const verdict = el(
      "section",
      { class: `card verdict ${tone}` },
      el("h2", {}, userText(label, { class: "label" }), el("span", { class: "probability" }, percent(probability))),
      blind
        ? el("p", { class: "muted" }, "The model knows nothing in this message, so it went by how common each label is.")
        : [el("div", { class: "prose" }, markedText(text, marks(words))), el("p", { class: "key muted" }, key("for"), key("against"))],
    );
    const bars = [...words, ...features.filter(({ kind }) => kind === "length")]
      .filter(({ weight }) => weight > 0)
      .map((one) => ({ label: one.kind ? "Its length" : `“${one.text}”`, value: one.weight }))
      .sort((a, b) => b.value - a.value)
      .slice(0, 5);
    return [
      verdict,
      el(
        "div",
        { class: "columns" },
        card("Probabilities", barChart("The probability of each label", shares.slice(0, 5), { format: percent })),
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
