// The page of `thresher serve`: a tab for each part that the server has.
//
// A view is made once, from the parts of /api/status, as {node, show, title}. `show` draws what the
// address names, and resolves when that is done.
"use strict";

function topicsView(parts) {
  const node = el("div");
  const documentLink = parts.index && ((id) => address.of({ document: id }));
  let [catalog, edition] = [null, null];
  async function draw(signal) {
    const latest = (await api("status", {}, { signal })).catalog.edition;
    if (latest !== edition) catalog = catalogView(await api("catalog", {}, { signal }), documentLink);
    edition = latest;
    return catalog.node;
  }
  const update = latestInto(node);
  return { node, show: () => update(draw).then(() => node.isConnected && catalog?.show()) };
}

(function start() {
  const kViews = {
    search: { tab: "Search", part: "index", make: searchView },
    document: { under: "search", part: "index", make: documentView },
    topic: { tab: "Topics", part: "catalog", make: topicsView },
    classify: { tab: "Classify", part: "model", make: classifyView },
    pairs: { tab: "Pairs", part: "pairs", make: livePairsView },
    api: { tab: "API", make: referenceView },
  };
  const main = setAttributes(document.querySelector("main"), { tabindex: -1 });
  const tabs = el("nav", { class: "tabs", "aria-label": "Parts" });
  const signOut = el("button", { type: "button", hidden: true, onclick: forgetToken }, "Forget token");
  const views = new Map();
  let [parts, current] = [null, null];

  const offered = () => Object.keys(kViews).filter((name) => !kViews[name].part || parts[kViews[name].part]);
  const tabOf = (name) => tabs.querySelector(`[data-view="${kViews[name].under ?? name}"]`);

  /** A tab leads back to where its view was left. */
  function noteAddress() {
    if (!current) return;
    if (!kViews[current].under && address.view() === current) tabOf(current).href = location.hash;
    document.title = [views.get(current).title?.(), kViews[current].tab, "thresher"].filter(Boolean).join(" · ");
  }

  async function show() {
    if (!parts) return;
    const visit = location.hash;
    current = offered().includes(address.view()) ? address.view() : offered()[0];
    if (!views.has(current)) views.set(current, kViews[current].make(parts));
    const view = views.get(current);
    for (const tab of tabs.children) tab.ariaCurrent = tab === tabOf(current) ? "page" : null;
    if (main.firstChild !== view.node) fill(main, view.node);
    if (!tabs.contains(document.activeElement)) main.focus({ preventScroll: true });
    main.setAttribute("aria-busy", true);
    await view.show();
    main.removeAttribute("aria-busy");
    noteAddress();
    if (visit === location.hash) scrollTo(0, history.state?.scroll ?? 0);
  }

  function askForToken(wasRefused) {
    [parts, current] = [null, null];
    views.clear();
    fill(tabs);
    signOut.hidden = true;
    const box = el("input", { type: "password", "aria-label": "Token", autocomplete: "current-password", required: true, pattern: "\\s*[!-~]+\\s*" });
    function onSubmit(event) {
      event.preventDefault();
      token.set(box.value.trim());
      connect();
    }
    const form = el("form", { onsubmit: onSubmit }, box, el("button", {}, "Open"));
    const hint = wasRefused ? el("p", { class: "bad", role: "alert" }, "That is not this server's token.") : el("p", {}, "This browser will remember it.");
    fill(main, emptyState("This server needs its token", hint, form));
    box.focus();
  }

  function forgetToken() {
    token.set(null);
    askForToken(false);
  }

  async function connect() {
    if (pageData().needs_token && !token.get()) return askForToken(false);
    try {
      parts = await api("status");
    } catch (error) {
      return error.status === 401 || fill(main, problem(error));
    }
    const tab = (name) => kViews[name].tab && el("a", { href: `#${name}`, "data-view": name }, kViews[name].tab);
    fill(tabs, offered().map(tab));
    signOut.hidden = !pageData().needs_token;
    return show();
  }

  function focusBox(event) {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
    const box = main.querySelector("input, textarea");
    if (!box && !parts?.index) return;
    event.preventDefault();
    if (box) box.focus();
    else location.hash = "search";
  }

  const ear = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", {
    d: "M12 1c2 2 2 4.5 0 6.5C10 5.5 10 3 12 1zM5.5 6c3.5 0 5.5 2 5.7 5.5C7.7 11.5 5.7 9.5 5.5 6zm13 0c-.2 3.5-2.2 5.5-5.7 5.5C13 8 15 6 18.5 6zm-13 6.5c3.5 0 5.5 2 5.7 5.5-3.5 0-5.5-2-5.7-5.5zm13 0c-.2 3.5-2.2 5.5-5.7 5.5.2-3.5 2.2-5.5 5.7-5.5zM11.2 19h1.6v4h-1.6z",
  }));
  fill(document.querySelector(".masthead"), el("h1", {}, ear, "thresher"), tabs, signOut);
  history.scrollRestoration = "manual";
  addEventListener("click", (event) => event.target.closest("a") && history.replaceState({ scroll: scrollY }, ""), true);
  addEventListener("hashchange", show);
  addEventListener("addresschange", noteAddress);
  addEventListener("keydown", focusBox);
  addEventListener("unauthorized", () => {
    token.set(null);
    if (pageData().needs_token) askForToken(true);
    else location.reload(); // The server was started again, with a token.
  });
  connect();
})();
