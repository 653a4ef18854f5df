// Pairs as they are counted, and what goes with a basket. The address is #pairs, with item=NAME for
// each item in the basket.
"use strict";

function livePairsView() {
  const kEvery = 1000; // Milliseconds.
  const state = el("p", { class: "state muted", role: "status" });
  const suggestions = el("div", { "aria-live": "polite" });
  const suggest = latestInto(suggestions);
  const basket = el("div", { class: "chips" });
  const names = el("datalist", { id: "items" });
  const pairs = pairsView();
  let [edition, timer, paused] = [null, null, false];

  function setBasket(items) {
    address.replace({ pairs: "", item: [...new Set(items)] });
    showBasket();
    box.focus({ preventScroll: true });
  }

  function showBasket() {
    const chip = (item) =>
      el(
        "button",
        { type: "button", class: "chip", "aria-label": `Remove ${item}`, onclick: () => setBasket(address.all("item").filter((other) => other !== item)) },
        userText(item),
        " ×",
      );
    fill(basket, address.all("item").map(chip));
    return suggest(drawSuggestions);
  }

  async function drawSuggestions(signal) {
    const items = address.all("item");
    if (items.length === 0) return null;
    const { recommendations, unknown } = await api("recommend", { items, k: 6 }, { signal, post: true });
    const entry = ({ item, because, confidence }) =>
      el(
        "button",
        { type: "button", title: "Add to the basket", onclick: () => setBasket([...items, item]) },
        el("b", {}, userText(item)),
        el("small", { class: "muted" }, `in ${format.percent(confidence)} of orders with `, userText(because)),
      );
    return [
      recommendations.length > 0 ? el("div", { class: "suggestions" }, recommendations.map(entry)) : el("p", { class: "muted" }, "Nothing stands out."),
      unknown.length > 0 && el("p", { class: "muted" }, "In no order so far: ", userText(unknown.join(", "))),
    ];
  }

  function showState(kind, text) {
    state.dataset.kind = kind;
    if (state.textContent !== text) fill(state, text);
  }

  async function refresh() {
    const latest = (await api("status")).pairs;
    const stamp = `${latest.edition} ${latest.orders}`; // A server that was restarted counts anew.
    if (latest.available && stamp !== edition) {
      const data = await api("pairs");
      edition = stamp;
      pairs.update(data);
      const items = [...new Set(data.pairs.flatMap(({ a, b }) => [a, b]))].sort();
      if (document.activeElement !== box || !names.firstChild) fill(names, items.map((value) => el("option", { value })));
      if (!suggestions.contains(document.activeElement)) await suggest(drawSuggestions);
    }
    if (latest.problem) throw new Error(latest.problem);
    pause.hidden = !latest.live;
    showState(latest.live ? "live" : "still", latest.live ? "Live" : "Counted from a file");
  }

  async function follow() {
    if (paused) showState("still", "Paused");
    else if (!document.hidden || edition === null) {
      await refresh().catch(({ message }) => showState("stale", `${edition === null ? "No counts yet" : "Not up to date"}: ${message}`));
    }
    clearTimeout(timer);
    if (node.isConnected) timer = setTimeout(follow, kEvery);
  }

  function togglePause() {
    paused = !paused;
    fill(pause, paused ? "Resume" : "Pause");
    follow();
  }

  function addItem() {
    const item = box.value.trim();
    box.value = "";
    if (item) setBasket([...address.all("item"), item]);
  }

  const box = el("input", {
    list: "items",
    "aria-label": "Add an item",
    placeholder: "Add an item",
    autocapitalize: "off",
    autocorrect: "off",
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && addItem(),
    oninput: (event) => event.inputType === "insertReplacementText" && addItem(),
  });
  const pause = el("button", { type: "button", hidden: true, onclick: togglePause }, "Pause");
  const chooser = card("What goes with a basket", el("div", { class: "basket" }, box, names, basket), suggestions);
  const node = el("div", { class: "stack" }, el("div", { class: "toolbar" }, state, pause), pairs.totals, chooser, pairs.cards);
  return { node, show: () => Promise.all([showBasket(), follow()]) };
}
