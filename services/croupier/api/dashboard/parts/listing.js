// One of the API's lists as a table, with more rows on request and the whole of it as CSV.

import { download, get, keepFresh } from "../room/api.js";
import { el, redraw } from "./dom.js";
import { blank, complaint, failure } from "./states.js";

const PAGE_ROWS = 50;
const REFRESH_MS = 3_000;

/** A column is `[name, cell(row), classes]`: `number` aligns right, and `minor` is left off a phone. */
export function grid(name, columns, rows) {
  const head = columns.map(([title, , style]) => el("th", { scope: "col", class: style }, title));
  const body = rows.map((row) => el("tr", columns.map(([, cell, style]) => el("td", { class: style }, cell(row)))));
  const table = el("table", el("thead", el("tr", head)), el("tbody", body));
  return el("div.grid", { role: "group", "aria-label": name, tabindex: 0 }, table);
}

export class Listing {
  /**
   * Rows are drawn as a table of `columns`, under any `above(rows)`, or else by `layout(rows)`. `empty` is a title and advice.
   * A `live` list refreshes itself until more rows are asked for. `rows` is null for a list that has no pages.
   */
  constructor(signal, { name, route, columns, above, layout, empty, live = false, rows = PAGE_ROWS }) {
    Object.assign(this, { signal, name, route, columns, above, layout, empty, rows, items: [] });
    this.body = el("div.rows");
    this.complaint = complaint();
    this.more = el("button", { type: "button", hidden: true, onclick: () => this.extend() }, "Show more");
    this.csv = el("button", { type: "button", onclick: () => this.save() }, "Download CSV");
    this.node = el("div.listing", this.body, el("footer", this.more, this.complaint.node));
    const undisturbed = () => this.shown <= rows && !this.body.querySelector(":focus-visible");
    if (live) keepFresh(signal, REFRESH_MS, () => undisturbed() && this.fetch(this.filters));
  }

  async show(filters = {}) {
    Object.assign(this, { filters, shown: Infinity });
    this.more.hidden = true;
    this.node.setAttribute("aria-busy", true);
    try {
      await this.fetch(filters);
    } catch (error) {
      if (this.signal.aborted || filters !== this.filters) return;
      if (error.passing) this.shown = 0;
      redraw(this.body, error.message, () => failure(error, () => this.show(filters)));
    }
    if (filters === this.filters) this.node.removeAttribute("aria-busy");
  }

  async fetch(filters) {
    const asked = (this.asked = Symbol());
    const { items, next } = await get(this.route, { ...filters, limit: this.rows }, this.signal);
    if (asked !== this.asked) return; // A later request has overtaken this one.
    this.draw(items, next);
  }

  draw(items, next) {
    Object.assign(this, { items, next, shown: items.length });
    this.more.hidden = !next;
    redraw(this.body, [this.filters, items], () => {
      if (!items.length) return blank(...this.empty);
      return this.layout?.(items) ?? [this.above?.(items), grid(this.name, this.columns, items)];
    });
  }

  extend() {
    const asked = (this.asked = Symbol());
    this.shown = Infinity;
    return this.complaint.attempt(async () => {
      const { items, next } = await get(this.route, { ...this.filters, limit: this.rows, cursor: this.next }, this.signal);
      if (asked === this.asked) this.draw([...this.items, ...items], next);
    }, this.more);
  }

  save() {
    const file = `${this.name.toLowerCase().replaceAll(" ", "-")}.csv`;
    return this.complaint.attempt(() => download(this.route, { ...this.filters, format: "csv" }, file), this.csv);
  }
}
