// A document with its keywords and those like it. The address is #document=ID, with the q, typing
// and page of the search that found it.
"use strict";

function documentView({ index }) {
  const node = el("div");
  const update = latestInto(node);
  let title = "";

  function keywordList({ keywords }) {
    const chip = ({ text }) => el("a", { class: "chip", href: address.of({ search: `"${text.replaceAll('"', " ")}"` }) }, userText(text));
    return keywords.length ? el("div", { class: "chips" }, keywords.map(chip)) : el("p", { class: "muted" }, "None.");
  }

  function similarList({ hits }) {
    const plain = (hit) => hitItem({ ...hit, title_highlights: [], snippet_highlights: [] });
    return hits.length ? el("ol", { class: "hits brief" }, hits.map(plain)) : el("p", { class: "muted" }, "None.");
  }

  /** A card that is filled when its own answer comes, so that the text need not wait. */
  function sideCard(heading, name, parameters, draw) {
    const contents = el("div");
    latestInto(contents)(async () => draw(await api(name, parameters)));
    return card(heading, contents);
  }

  function body({ text, highlights, truncated, size }) {
    if (index.stores_text === false) return el("p", { class: "muted" }, "The index was built without its texts.");
    // Lines that were wrapped to a width are left to flow. Short or indented ones keep their ends.
    const flowing = text.replace(/(?<=[^\n]{60})\n(?=[\p{L}("“«])/gu, " ");
    return [
      el("div", { class: "prose" }, markedText(flowing, highlights)),
      truncated && el("p", { class: "muted" }, `This is only the start of its ${format.integer(size)} bytes.`),
    ];
  }

  async function draw(signal) {
    const [id, q, typing, page] = ["document", "q", "typing", "page"].map(address.get);
    title = "";
    const found = await api("document", { id, q, typing }, { signal });
    title = found.title || found.id;
    const back = q && el("a", { class: "back", href: address.of({ search: q, typing, page }) }, "‹ Results for ", userText(q));
    const article = el(
      "article",
      { class: "card" },
      el("h2", {}, found.title ? markedText(found.title, found.title_highlights) : userText(found.id)),
      el("p", { class: "source muted" }, found.title && found.id !== found.url && userText(found.id), found.url && webLink(found.url, userText(found.url))),
      body(found),
    );
    const side = index.stores_text !== false && el(
      "aside",
      {},
      sideCard("Keywords", "keywords", { id, k: 12 }, keywordList),
      sideCard("Similar documents", "similar", { id, k: 5 }, similarList),
    );
    return [back, el("div", { class: "beside" }, article, side)];
  }

  return {
    node,
    show() {
      fill(node);
      return update(draw);
    },
    title: () => title,
  };
}
