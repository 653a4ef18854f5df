"use strict";

/**
 * A table that sorts by any column, and shows its rows a page at a time.
 *
 * A column is {title, value, format, cell}. `value(row)` gives what it sorts by. With `format`, such
 * as format.integer, it holds numbers; without, users' text. `cell(row)` may draw the cell instead.
 * With `filter`, the label of a box, the rows can be narrowed to those that hold some text.
 * The element's `setRows(rows)` changes them, and keeps the order, the filter and the number shown.
 */
function sortableTable(columns, rows, { pageSize = 50, filter = null } = {}) {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const body = el("tbody");
  const footer = el("p", { class: "table-footer", "aria-live": "polite" });
  const more = el("button", { type: "button", onclick: () => showMore() }, "Show more");
  const count = el("span");
  let order = () => 0;
  let matching = rows;
  let wanted = "";

  const alignment = (column) => (column.format ? "number" : null);
  const contents = (column, row) =>
    column.cell ? column.cell(row) : (column.format ?? userText)(column.value(row));

  function showMore(number = pageSize) {
    for (const row of matching.slice(body.rows.length, body.rows.length + number)) {
      const cells = columns.map((column) => el("td", { class: alignment(column) }, contents(column, row)));
      body.append(el("tr", {}, cells));
    }
    more.hidden = body.rows.length === matching.length;
    footer.hidden = more.hidden && !wanted;
    fill(count, `${format.integer(body.rows.length)} of ${format.integer(matching.length)}`);
  }

  function show(number) {
    const holds = (row) =>
      columns.some((column) => !column.format && String(column.value(row)).toLowerCase().includes(wanted));
    matching = rows.filter((row) => !wanted || holds(row)).sort(order);
    fill(body);
    showMore(number);
  }

  function sortBy(column, header) {
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : Boolean(column.format);
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const compare = column.format ? (a, b) => a - b : collator.compare;
    const sign = descending ? -1 : 1;
    order = (a, b) => sign * compare(column.value(a), column.value(b));
    show();
  }

  function narrow(event) {
    wanted = event.target.value.trim().toLowerCase();
    show();
  }

  function setRows(latest) {
    rows = latest;
    show(Math.max(body.rows.length, pageSize));
  }

  const headers = columns.map((column, index) => {
    const button = el("button", { type: "button", onclick: () => sortBy(column, headers[index]) }, column.title);
    return el("th", { scope: "col", class: alignment(column) }, button);
  });
  show();
  const table = el(
    "div",
    { class: "table" },
    filter && el("input", { type: "search", placeholder: filter, "aria-label": filter, oninput: narrow }),
    el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, headers)), body)),
    fill(footer, more, count),
  );
  return Object.assign(table, { setRows });
}
