// Items bought together. Needs table.js, graph.js and graph.css.
"use strict";

/** The strongest of `pairs`, which come strongest first, as far as they fit in one picture. */
function pairsGraph(pairs, { mostItems = 56, mostPairs = 90 } = {}) {
  const nodes = new Map();
  const edges = [];
  for (const pair of pairs) {
    const added = [pair.a, pair.b].filter((name) => !nodes.has(name)).length;
    if (pair.lift <= 1 || edges.length === mostPairs || nodes.size + added > mostItems) break;
    for (const [name, weight] of [[pair.a, pair.count_a], [pair.b, pair.count_b]]) {
      nodes.set(name, { name, weight, title: `${name}: ${format.integer(weight)} orders` });
    }
    const title = `${pair.a} + ${pair.b}: ${format.integer(pair.count)} orders, lift ${format.number(pair.lift)}`;
    edges.push({ from: pair.a, to: pair.b, weight: pair.llr, title });
  }
  if (edges.length === 0) {
    return el("p", { class: "muted" }, "No pair is bought together more often than chance would have it.");
  }
  return [
    networkGraph([...nodes.values()], edges, "A graph of the strongest pairs. The table lists them too."),
    el("p", { class: "muted" }, "Larger dots are in more orders, and thicker lines are stronger pairs. Point at an item to see its partners."),
  ];
}

function pairsTable(pairs) {
  const column = (title, key, numbers) => ({ title, value: (pair) => pair[key], format: numbers });
  const columns = [
    column("Item A", "a"),
    column("Item B", "b"),
    column("Orders", "count", format.integer),
    column("Support", "support", format.percent),
    column("A → B", "confidence_ab", format.percent),
    column("B → A", "confidence_ba", format.percent),
    column("Lift", "lift", format.number),
    column("Strength", "llr", format.number),
  ];
  return [
    el(
      "p",
      { class: "muted" },
      "A → B is the share of orders with A that also have B. Lift is how many times more often the two meet " +
        "than by chance. Strength is the log-likelihood ratio, which grows with both lift and orders.",
    ),
    sortableTable(columns, pairs, { filter: "Find an item" }),
  ];
}

/** The parts of a page, from what put_pairs_view() wrote. */
function pairsView({ orders, items, passed, pairs, note }) {
  const totals = figures([
    ["Orders", format.integer(orders)],
    ["Items", format.integer(items)],
    ["Pairs that pass", format.integer(passed)],
  ]);
  if (pairs.length === 0) return [totals, card("No pairs", el("p", {}, note))];
  const title = pairs.length < passed ? `The ${format.integer(pairs.length)} strongest pairs` : "All pairs that pass";
  return [totals, card("Strongest pairs", pairsGraph(pairs)), card(title, pairsTable(pairs))];
}
