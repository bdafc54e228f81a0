// Asks how many chips to bring to a cash table.

import { amount, typed, unitsOf } from "../parts/amounts.js";
import { el } from "../parts/dom.js";
import { complaint } from "../parts/states.js";

const USUAL_BIG_BLINDS = 100;

/** `held` is the stack to be topped up. `buy(chips)` sends the command, and its refusal is shown here. */
export function buyInDialog({ settings, game, currency }, { title, held = null, buy }) {
  const least = held === null ? (settings.min_buy_in ?? 1) : 1;
  const most = (settings.max_buy_in ?? Number.MAX_SAFE_INTEGER) - held;
  const usual = Math.max(USUAL_BIG_BLINDS * game.big_blind - held, 20 * game.big_blind, least);
  const value = typed(Math.max(0, Math.min(usual, most)), currency);
  const box = el("input", { id: "buy-in", inputmode: "decimal", autocomplete: "off", value });
  const confirm = el("button.primary", title);
  const refusal = complaint();

  async function submit(event) {
    event.preventDefault();
    const chips = unitsOf(box.value, currency);
    const unreadable = new Error(`Give an amount such as ${typed(usual, currency)}`);
    if (await refusal.attempt(() => (chips ? buy(chips) : Promise.reject(unreadable)), confirm)) dialog.close();
  }

  const limits = settings.max_buy_in
    ? most > 0 ? `From ${amount(least, currency)} to ${amount(most, currency)}.` : "Your stack is at this table’s limit."
    : least > 1 && `At least ${amount(least, currency)}.`;
  const form = el(
    "form",
    { onsubmit: submit },
    el("h2", title),
    el("div.field", el("label", { for: "buy-in" }, `Amount (${settings.currency})`), box),
    limits && el("p.quiet", limits),
    refusal.node,
    el("div.actions", el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"), confirm),
  );
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  return dialog;
}
