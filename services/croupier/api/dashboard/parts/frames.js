// The frames that pages are made of: a heading, panels, figures, badges and tabs.

import { signed } from "./amounts.js";
import { el } from "./dom.js";

/** It names the browser's tab too. */
export function heading(title, about = null, ...actions) {
  document.title = `${title} · Croupier`;
  return el("header.heading", el("div", el("h1", { dir: "auto" }, title), about && el("div.about", about)), el("div.actions", actions));
}

export function panel(title, body, ...actions) {
  return el("section.panel", { "aria-label": title }, el("header", el("h2", title), el("div.actions", actions)), body);
}

/** Each is `[name, value, note]`. */
export function figures(...rows) {
  const figure = ([name, value, note]) => el("div", el("dt", name), el("dd", value), note && el("dd.note", note));
  return el("dl.figures", rows.filter(Boolean).map(figure));
}

/** `tone` is `live`, `good`, `warn` or `bad`. */
export function badge(text, tone = null) {
  return el("span.badge", { "data-tone": tone }, text);
}

/** Each is `[label, address, isCurrent]`. */
export function tabs(...rows) {
  return el("div.tabs", rows.map(([label, href, current]) => el("a", { href, "aria-current": !!current && "page" }, label)));
}

export function buttonLink(label, href) {
  return el("a.button", { href }, label);
}

/** Won or lost: told by its sign as well as by its colour. */
export function result(units, currency) {
  return el("span", { class: units > 0 ? "gain" : units < 0 ? "loss" : null }, signed(units, currency));
}

/** Short facts in a row. */
export function facts(...items) {
  return items.filter(Boolean).map((item) => el("span", item));
}
