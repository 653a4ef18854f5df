// What every page is built from. Strings only ever become text nodes, so no data can be markup.
"use strict";

/** The JSON value that the page was written with. */
function pageData() {
  return JSON.parse(document.getElementById("data").textContent);
}

/** Replaces what `node` holds. Children are nodes, text or arrays of them; null and false vanish. */
function fill(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) fragment.append(child);
  }
  node.replaceChildren(fragment);
  return node;
}

/**
 * `on...` takes a listener, and `style` an object of CSS properties. An `href` is kept only if it
 * leads to this page or to the web. Null and undefined values are left out.
 */
function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      for (const [property, setting] of Object.entries(value)) node.style.setProperty(property, setting);
    } else if (name !== "href" || /^(#|\?|https?:\/\/)/i.test(value)) {
      node.setAttribute(name, value);
    }
  }
  return node;
}

/** el("p", {class: "muted"}, "text", el("b", {}, "more")) */
function el(tag, attributes = {}, ...children) {
  return fill(setAttributes(document.createElement(tag), attributes), children);
}

/** The same, for the elements of a drawing. */
function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(setAttributes(node, attributes), children);
}

/** Marks a user's text with its language, so that it gets the right glyphs and direction. */
function userText(text, attributes = {}) {
  const scripts = [
    ["ja", /[\p{Script=Hiragana}\p{Script=Katakana}]/u],
    ["zh", /\p{Script=Han}/u],
    ["ru", /\p{Script=Cyrillic}/u],
  ];
  const lang = scripts.find(([, letters]) => letters.test(text))?.[0];
  return el("bdi", { lang, ...attributes }, text);
}

/** `contents` as a link if `url`, which may be anything, leads to the web. */
function webLink(url, contents) {
  return /^https?:\/\//i.test(url) ? el("a", { href: url, rel: "noreferrer" }, contents) : contents;
}

const format = (() => {
  const formatter = (options) => {
    const numbers = new Intl.NumberFormat("en", options);
    return (value) => (Number.isFinite(value) ? numbers.format(value) : "–");
  };
  return {
    integer: formatter({ maximumFractionDigits: 0 }), // 12,345
    score: formatter({ minimumFractionDigits: 3, maximumFractionDigits: 3 }), // 0.980
    number: formatter({ maximumSignificantDigits: 3 }), // 0.00123
    compact: formatter({ notation: "compact", maximumSignificantDigits: 3 }), // 1.2M
    percent: formatter({ style: "percent", maximumSignificantDigits: 3 }), // 12.3%
    count: (number, noun) => `${format.integer(number)} ${noun}${number === 1 ? "" : "s"}`, // 2 topics
  };
})();

/** A titled part of a page. */
function card(title, ...children) {
  return el("section", { class: "card" }, el("h2", {}, title), children);
}

/** A row of headline numbers, from [[label, text], ...]. */
function figures(pairs) {
  const figure = ([label, text]) => el("div", {}, el("dt", {}, label), el("dd", {}, text));
  return el("dl", { class: "figures" }, pairs.map(figure));
}
