// What the views of `thresher serve` share: addresses, calls to the server, and marked text.
"use strict";

/**
 * Parameters as they stand in an address. A list repeats its name, and empty values are left out.
 * The API writes a byte of an id that is not UTF-8 as a lone surrogate, which goes back as the byte.
 */
function encodeParameters(parameters) {
  const encode = (value) =>
    String(value).replace(/([\udc80-\udcff])|[^]/gu, (character, stray) =>
      stray ? `%${(stray.charCodeAt(0) & 255).toString(16)}` : encodeURIComponent(character.replace(/\p{Cs}/u, "\ufffd")),
    );
  const given = (value) => value !== undefined && value !== null && value !== false;
  return Object.entries(parameters)
    .flatMap(([name, values]) => [values].flat().filter(given).map((value) => `${name}=${encode(value)}`))
    .join("&");
}

/** The reverse: a Map from each name to its values. */
function decodeParameters(encoded) {
  const character = /%[0-7][\da-f]|%[cd].%[89ab].|%e.(%[89ab].){2}|%f.(%[89ab].){3}|%[\da-f]{2}/gi;
  const decode = (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes.replace(/%(..)/g, (_, byte) => String.fromCharCode(0xdc00 + parseInt(byte, 16)));
    }
  };
  const parameters = new Map();
  for (const pair of encoded.split("&").filter(Boolean)) {
    const [, name, value] = pair.match(/([^=]*)=?([^]*)/);
    parameters.set(name, [...(parameters.get(name) ?? []), value.replace(character, decode)]);
  }
  return parameters;
}

/** The state of a view is in the fragment, which is never sent. Its first name picks the view. */
const address = {
  of: (parameters) => `#${encodeParameters(parameters)}`,
  view: () => location.hash.slice(1).split(/[=&]/)[0],
  all: (name) => decodeParameters(location.hash.slice(1)).get(name) ?? [],
  get: (name) => address.all(name)[0],
  replace(parameters) {
    try {
      history.replaceState(history.state, "", address.of(parameters));
    } catch {
      return; // Safari refuses after many changes in a row.
    }
    dispatchEvent(new Event("addresschange"));
  },
};

/** The token stays in this origin's storage. It is never in an address or a cookie. */
const token = {
  get: () => localStorage.getItem("token"),
  set: (secret) => (secret ? localStorage.setItem("token", secret) : localStorage.removeItem("token")),
};

/** The answer of /api/`name`. Throws an Error with the server's message, and its `status`. */
async function api(name, parameters = {}, { signal, post = false } = {}) {
  const headers = pageData().needs_token && token.get() ? { Authorization: `Bearer ${token.get()}` } : {};
  const request = post
    ? fetch(`api/${name}`, { method: "POST", body: JSON.stringify(parameters), headers, signal })
    : fetch(`api/${name}?${encodeParameters(parameters)}`, { headers, signal });
  const response = await request.catch((error) => {
    throw signal?.aborted ? error : new Error("the server does not answer");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  if (response.status === 401) dispatchEvent(new Event("unauthorized"));
  throw Object.assign(new Error(error), { status: response.status });
}

/** A failure. A query's has further lines, which point at the place. */
function problem({ message }) {
  const [first, ...rest] = message.split("\n");
  const sentence = first[0].toUpperCase() + first.slice(1);
  return el("div", { class: "problem", role: "alert" }, sentence, rest.length > 0 && el("pre", {}, rest.join("\n")));
}

/**
 * Gives a function that fills `node` with what an async `draw(signal)` returns, or with its
 * failure. Only the latest call counts, and what was there stays until then.
 */
function latestInto(node) {
  let current = null;
  return async (draw) => {
    current?.abort();
    const { signal } = (current = new AbortController());
    node.setAttribute("aria-busy", true);
    const contents = await draw(signal).catch((error) => !signal.aborted && problem(error));
    if (signal.aborted) return;
    node.removeAttribute("aria-busy");
    fill(node, contents);
  };
}

/**
 * `text` with each of `ranges`, [start, end, attributes] in bytes of UTF-8, as a <mark>. They are
 * in order and do not overlap.
 */
function markedText(text, ranges, attributes = {}) {
  const kMostMarks = 5000;
  let [bytes, place] = [0, 0];
  const takeUntil = (end) => {
    const start = place;
    while (bytes < end && place < text.length) {
      const code = text.codePointAt(place);
      bytes += code < 0x80 || (code >= 0xdc80 && code <= 0xdcff) ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
      place += code < 0x10000 ? 1 : 2;
    }
    return text.slice(start, place);
  };
  const pieces = ranges.slice(0, kMostMarks).map(([start, end, own]) => [takeUntil(start), el("mark", own, takeUntil(end))]);
  return fill(userText(text, attributes), pieces, text.slice(place));
}

/** For a view that has nothing to show yet. */
function emptyState(title, ...children) {
  return el("div", { class: "empty" }, el("h2", {}, title), children);
}
