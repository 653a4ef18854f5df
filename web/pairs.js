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
  // In an order that changing counts do not disturb.
  const named = [...nodes.keys()].sort().map((name) => nodes.get(name));
  edges.sort((first, second) => first.from.localeCompare(second.from) || first.to.localeCompare(second.to));
  return [
    networkGraph(named, edges, "A graph of the strongest pairs. The table lists them too."),
    el("p", { class: "muted" }, "Larger dots are in more orders, and thicker lines are stronger pairs. Point at an item to see its partners."),
  ];
}

function pairsTable() {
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
  return sortableTable(columns, [], { filter: "Find an item" });
}

/** Gives {totals, cards, update}: parts of a page, and what fills them from put_pairs_view()'s JSON. */
function pairsView() {
  const [totals, picture, why, table] = [el("div"), el("div"), el("p"), pairsTable()];
  const key = el(
    "p",
    { class: "muted" },
    "A → B is the share of orders with A that also have B. Lift is how many times more often the two meet " +
      "than by chance. Strength is the log-likelihood ratio, which grows with both lift and orders.",
  );
  const cards = [card("No pairs", why), card("Strongest pairs", picture), card("", key, table)];
  const [none, graph, listing] = cards;
  for (const part of cards) part.hidden = true;

  // The picture keeps still for whoever is pointing at it.
  let due = null;
  function redraw() {
    if (!due || picture.querySelector(".faded")) return;
    const scrolled = picture.firstChild?.scrollLeft;
    const frame = fill(picture, pairsGraph(due)).firstChild;
    due = null;
    // Where it does not fit, it opens at its middle.
    requestAnimationFrame(() => (frame.scrollLeft = scrolled || (frame.scrollWidth - frame.clientWidth) / 2));
  }
  setAttributes(picture, { onpointerleave: redraw, onfocusout: () => setTimeout(redraw) });

  function update({ orders, items, passed, pairs, note }) {
    const numbers = { Orders: orders, Items: items, "Pairs that pass": passed };
    fill(totals, figures(Object.entries(numbers).map(([label, number]) => [label, format.integer(number)])));
    none.hidden = pairs.length > 0;
    graph.hidden = listing.hidden = pairs.length === 0;
    fill(why, note);
    fill(listing.firstChild, pairs.length < passed ? `The ${format.integer(pairs.length)} strongest pairs` : "All pairs that pass");
    table.setRows(pairs);
    due = pairs;
    redraw();
  }
  return { totals, cards, update };
}
