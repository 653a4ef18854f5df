// The view of a catalogue: a tree of topics beside the one that is chosen.
"use strict";

/**
 * `root` is the JSON that `thresher catalog` writes. Gives {node, show}, where `show` opens the topic
 * that the address's fragment names. A document links to `addressOf(id)`, or else to its own URL.
 */
function catalogView(root, addressOf = null) {
  const kPage = 40;
  const topics = new Map(); // By id, each before its subtopics.
  const parents = new Map();
  const items = new Map(); // The tree's elements, for the topics that it has drawn.
  (function index(topic) {
    topics.set(topic.id, topic);
    for (const child of topic.topics) {
      parents.set(child, topic);
      index(child);
    }
  })(root);

  const name = (topic, words = 3) =>
    topic === root ? "All documents" : userText(topic.labels.slice(0, words).join(", ") || "Other");
  const link = (topic, words) => el("a", { href: `#topic=${topic.id}` }, name(topic, words));
  const pathTo = (topic) => (topic === root ? [root] : [...pathTo(parents.get(topic)), topic]);
  const leavesOf = (topic) => (topic.topics.length ? topic.topics.flatMap(leavesOf) : [topic]);
  const { count } = format;
  const detail = el("section", { class: "card detail", "aria-label": "Topic" });
  let chosen = null;

  function treeItem(topic) {
    const toggle = (event) => {
      event.stopPropagation();
      expand(topic, !isExpanded(topic));
    };
    const row = el(
      "div",
      { class: "row", onclick: () => go(topic) },
      el("span", { class: "twist", "aria-hidden": true, onclick: topic.topics.length ? toggle : null }),
      el("span", { class: "name" }, name(topic)),
      el("span", { class: "number muted" }, format.integer(topic.size)),
    );
    const expanded = topic.topics.length ? false : null;
    items.set(topic, el("li", { role: "treeitem", tabindex: -1, "aria-expanded": expanded }, row));
    return items.get(topic);
  }

  const isExpanded = (topic) => items.get(topic).getAttribute("aria-expanded") === "true";
  const shownUnder = (topic) => [topic, ...(isExpanded(topic) ? topic.topics.flatMap(shownUnder) : [])];

  function expand(topic, open) {
    if (!topic.topics.length) return;
    const item = items.get(topic);
    if (item.children.length === 1) item.append(el("ul", { role: "group" }, topic.topics.map(treeItem)));
    item.setAttribute("aria-expanded", open);
    if (!open && pathTo(parents.get(chosen) ?? root).includes(topic)) choose(topic);
  }

  function onKey(event) {
    const shown = shownUnder(root);
    const place = shown.indexOf(chosen);
    const actions = {
      ArrowDown: () => shown[place + 1],
      ArrowUp: () => shown[place - 1],
      ArrowRight: () => (isExpanded(chosen) ? chosen.topics[0] : expand(chosen, true)),
      ArrowLeft: () => (isExpanded(chosen) ? expand(chosen, false) : parents.get(chosen)),
      Enter: () => expand(chosen, !isExpanded(chosen)),
      Home: () => root,
      End: () => shown.at(-1),
    };
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    choose(actions[event.key]() ?? chosen);
    items.get(chosen).focus({ preventScroll: true });
  }

  /** `entries` is [[document, its topic or null], ...]. */
  function documentList(entries) {
    const list = el("ol", { class: "documents" });
    const more = el("button", { type: "button", onclick: showMore }, "Show more");
    function showMore() {
      for (const [{ id, title, url }, topic] of entries.slice(list.children.length, list.children.length + kPage)) {
        const text = userText(title || id);
        const heading = addressOf ? el("a", { href: addressOf(id) }, text) : webLink(url, text);
        list.append(el("li", {}, heading, el("small", { class: "muted" }, userText(id), topic && [" · ", link(topic)])));
      }
      more.hidden = list.children.length === entries.length;
    }
    showMore();
    return [list, more];
  }

  function topicList(list, largest) {
    const entry = (topic) =>
      el(
        "li",
        { style: { "--share": topic.size / largest } },
        link(topic, 5),
        el("span", { class: "number muted" }, format.integer(topic.size)),
      );
    return el("ol", { class: "subtopics" }, list.map(entry));
  }

  /** The most typical document of each leaf, then the second of each, and so on. */
  function documentsUnder(topic) {
    const ranks = [];
    for (const leaf of leavesOf(topic)) {
      leaf.documents.forEach((entry, rank) => (ranks[rank] ??= []).push([entry, leaf === topic ? null : leaf]));
    }
    return ranks.flat();
  }

  function showTopic(topic) {
    const documents = documentsUnder(topic);
    const trail = pathTo(topic).slice(0, -1);
    fill(
      detail,
      trail.length > 0 && el("nav", { "aria-label": "Path" }, trail.map((above) => [link(above, 2), " › "])),
      el("h2", {}, name(topic, 5)),
      el(
        "p",
        { class: "muted" },
        count(topic.size, "document"),
        topic === root ? ` in ${count(topics.size - 1, "topic")}` : ` · ${format.percent(topic.size / root.size)} of all · topic ${topic.id}`,
        documents.length < topic.size && ` · the ${format.integer(documents.length)} most typical are listed`,
      ),
      topic.topics.length > 0 && [
        el("h3", {}, topic === root ? "Topics" : "Subtopics"),
        topicList(topic.topics, Math.max(...topic.topics.map((child) => child.size))),
      ],
      documents.length > 0 && [el("h3", {}, "Documents"), documentList(documents)],
    );
  }

  function showMatches() {
    const wanted = search.value.trim().toLowerCase();
    if (!wanted) return showTopic(chosen);
    const holds = (text) => text.toLowerCase().includes(wanted);
    const found = [...topics.values()].filter((topic) => topic !== root && topic.labels.some(holds));
    const documents = documentsUnder(root).filter(([{ id, title }]) => holds(title) || holds(id));
    found.sort((a, b) => b.size - a.size);
    fill(
      detail,
      el("h2", { role: "status" }, `${count(found.length, "topic")} and ${count(documents.length, "document")} match`),
      found.length > 0 && [el("h3", {}, "Topics"), topicList(found.slice(0, kPage), found[0].size)],
      documents.length > 0 && [el("h3", {}, "Documents"), documentList(documents)],
    );
  }

  function choose(topic) {
    for (const above of pathTo(topic).slice(0, -1)) expand(above, true);
    if (chosen) setAttributes(items.get(chosen), { tabindex: -1, "aria-selected": false });
    chosen = topic;
    setAttributes(items.get(topic), { tabindex: 0, "aria-selected": true });
    items.get(topic).firstChild.scrollIntoView({ block: "nearest" });
    if (topic !== named()) history.replaceState(null, "", `#topic=${topic.id}`);
    search.value = "";
    showTopic(topic);
  }

  const named = () => topics.get(location.hash.replace("#topic=", "")) ?? root;

  function open(topic) {
    choose(topic);
    expand(topic, true);
    if (detail.getBoundingClientRect().top < 0) search.scrollIntoView();
  }

  function go(topic) {
    if (topic !== chosen) history.pushState(null, "", `#topic=${topic.id}`);
    open(topic);
  }

  function followLink(event) {
    const target = event.target.closest('a[href^="#topic="]');
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(topics.get(target.hash.replace("#topic=", "")));
    detail.focus({ preventScroll: true });
  }

  const label = "Find a topic or document";
  const search = el("input", { type: "search", placeholder: label, "aria-label": label, oninput: showMatches });
  const tree = el("ul", { role: "tree", class: "card tree", "aria-label": "Topics", onkeydown: onKey }, treeItem(root));
  setAttributes(detail, { tabindex: -1, onclick: followLink });
  return { node: el("div", { class: "catalog" }, search, tree, detail), show: () => open(named()) };
}
