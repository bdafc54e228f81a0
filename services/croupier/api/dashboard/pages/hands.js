// Finds finished hands by player, table, time or pot.

import { unitsOf } from "../parts/amounts.js";
import { boards, chipsOf, chipsOptions } from "../parts/choices.js";
import { fill } from "../parts/dom.js";
import { TIME_FIELDS, filters, timesOf } from "../parts/filters.js";
import { heading, panel } from "../parts/frames.js";
import { BLINDS, BOARD, HAND, POT, WINNER } from "../parts/hand-columns.js";
import { Listing } from "../parts/listing.js";

export async function handSearch({ node, signal, query }) {
  const kinds = chipsOptions([...(await boards(signal)), { play: "tournament" }]);
  const list = new Listing(signal, {
    name: "Hands",
    route: "hands",
    columns: [HAND, BLINDS, BOARD, WINNER, POT],
    empty: ["No hands match", "A player or a table must be given by its whole id."],
  });
  const fields = [
    { name: "player", label: "Player" },
    { name: "table", label: "Table" },
    { name: "chips", label: "Currency", options: [["", "Any"], ...kinds] },
    { name: "min_pot", label: "Least pot", check: checkPot },
    { name: "order", label: "Order", options: [["latest", "Latest first"], ["pot", "Largest pot"]] },
    ...TIME_FIELDS,
  ];
  const form = filters(query, fields, ({ chips, min_pot, ...rest }) => {
    const { play, currency } = chipsOf(chips);
    list.show({ ...rest, ...timesOf(rest), play, currency, min_pot: unitsOf(min_pot, currency) });
  });
  fill(node, heading("Hands", "Choose one to replay it."), form, panel("Finished hands", list.node, list.csv));
}

function checkPot({ chips, min_pot }) {
  if (!min_pot) return "";
  if (!chips) return "Choose the currency that this is counted in.";
  return unitsOf(min_pot, chipsOf(chips).currency) === null ? "This is not an amount in that currency." : "";
}
