// Search as you type. The address is #search=QUERY, with page=N, and typing=1 until Enter.
"use strict";

/** A hit of /api/search or /api/similar. `context` goes along in the link to its document. */
function hitItem(hit, context = {}) {
  const heading = hit.title ? markedText(hit.title, hit.title_highlights) : userText(hit.id);
  const source = hit.url || (hit.title && hit.id);
  return el(
    "li",
    {},
    el("a", { href: address.of({ document: hit.id, ...context }) }, heading),
    hit.snippet && hit.snippet !== hit.title && el("p", {}, markedText(hit.snippet, hit.snippet_highlights)),
    el("small", { class: "muted" }, source && userText(source), el("span", { title: "BM25 score" }, format.number(hit.score))),
  );
}

function searchView({ index }) {
  const kPage = 10;
  const kLastPage = 1001; // By the API's deepest offset.
  const results = el("div", { class: "results" });
  const summary = el("p", { class: "summary muted", role: "status" });
  const update = latestInto(results);

  function tips() {
    const tip = (example, meaning) => el("div", {}, el("dt", {}, el("code", {}, example)), el("dd", {}, meaning));
    return el(
      "dl",
      { class: "tips" },
      tip("red kite", "either word, best matches first"),
      tip('"red kite"', "the words in a row"),
      tip("+kite -red", "with one word, without another"),
      tip("kit*", "any word that starts so"),
      tip('"red kite"~3', "the words near each other"),
      tip("(red OR blue) AND kite", "as it reads"),
    );
  }

  function pager(page, pages, place) {
    const link = (to, text, attributes) => el("a", { href: address.of({ ...place, page: to > 1 && to }), ...attributes }, text);
    const first = Math.max(1, Math.min(page - 2, pages - 4));
    const numbers = Array.from({ length: Math.min(5, pages) }, (_, step) => first + step);
    return el(
      "nav",
      { class: "pager", "aria-label": "Pages" },
      page > 1 && link(Math.min(page - 1, pages), "‹ Back", { rel: "prev" }),
      numbers.map((to) => link(to, to, { "aria-current": to === page ? "page" : null })),
      page < pages && link(page + 1, "Next ›", { rel: "next" }),
    );
  }

  async function draw(signal) {
    const [q, typing] = [address.get("search") ?? "", address.get("typing")];
    const page = Math.min(Math.max(parseInt(address.get("page")) || 1, 1), kLastPage);
    if (!q.trim()) {
      fill(summary);
      return tips();
    }
    const asked = { q, typing, count: true, k: kPage, offset: (page - 1) * kPage };
    const { count, hits } = await api("search", asked, { signal }).catch((error) => {
      if (!signal.aborted) fill(summary);
      throw error;
    });
    fill(summary, format.count(count, "result"), page > 1 && ` · page ${page}`);
    if (count === 0) return emptyState("Nothing matches", el("p", {}, "Try fewer or other words."));
    const pages = Math.min(Math.ceil(count / kPage), kLastPage);
    return [
      el("ol", { class: "hits" }, hits.map((hit) => hitItem(hit, { q, typing, page: page > 1 && page }))),
      (pages > 1 || page > 1) && pager(page, pages, { search: q, typing }),
    ];
  }

  function ask(typing) {
    address.replace({ search: box.value, typing: typing && box.value !== "" && 1 });
    update(draw);
  }

  /** The arrow keys lead from the box through the results and back. */
  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [box, ...results.querySelectorAll(".hits > li > a")];
    const next = step && !event.isComposing && stops[stops.indexOf(document.activeElement) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  }

  const box = el("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: `Search ${format.count(index.documents ?? 0, "document")}`,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    enterkeyhint: "search",
    // While Chinese is being composed, the box holds its spelling in Latin letters.
    oninput: (event) => event.isComposing || ask(true),
    oncompositionend: () => ask(true),
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && ask(false),
  });
  const glass = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("circle", { cx: 8.5, cy: 8.5, r: 6 }), svg("path", { d: "m13 13 5 5" }));
  const form = el("div", { class: "searchbox", role: "search" }, glass, box, el("kbd", { "aria-hidden": true }, "/"));
  return {
    node: el("div", { class: "narrow", onkeydown: onKey }, form, summary, results),
    show() {
      box.value = address.get("search") ?? "";
      if (!box.value) box.focus();
      return update(draw);
    },
    title: () => box.value,
  };
}
