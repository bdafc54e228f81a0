// A hand's events, told a line at a time.

import { amount } from "../parts/amounts.js";
import { el } from "../parts/dom.js";
import { blinds, capitalised, spoken } from "../parts/words.js";
import { smallCards } from "./cards.js";

const POSTS = {
  ante: "an ante of",
  big_blind_ante: "the big-blind ante,",
  small: "the small blind,",
  big: "the big blind,",
  straddle: "a straddle of",
  entry: "a blind of",
  dead: "a dead blind of",
};
const VERBS = { fold: "folds", check: "checks", call: "calls", bet: "bets", raise: "raises to" };

const who = (player) => el("bdi.who", player);
const posted = (event, chips) => [who(event.player), ` posts ${POSTS[event.kind]} ${chips(event.amount)}`];

const LINES = {
  hand_started: (event, chips, currency) => [el("b", `Hand ${event.hand}`), ` ${blinds(event.game, currency)}`],
  ante_posted: posted,
  blind_posted: posted,
  player_acted({ player, action, to, all_in, timed_out }, chips) {
    const size = action === "fold" || action === "check" ? "" : ` ${chips(to)}`;
    return [who(player), timed_out && " runs out of time and", ` ${VERBS[action]}${size}`, all_in && ", all in"];
  },
  bet_returned: ({ player, amount }, chips) => [`${chips(amount)} goes back to `, who(player)],
  street_dealt: ({ street, cards }) => [el("b", capitalised(street)), " ", smallCards(cards)],
  cards_shown: ({ player, cards }) => [who(player), " shows ", smallCards(cards)],
  showdown: ({ hands, mucked }) => [
    el("b", "Showdown"),
    hands.map(({ player, cards, rank, low }) =>
      el("span.line", who(player), " ", smallCards(cards), ` ${spoken(rank)}`, low && `, ${low} low`),
    ),
    mucked.map((player) => el("span.line", who(player), " mucks")),
  ],
  pot_distributed: ({ pot, winners, rake }, chips) => [
    Object.entries(winners).map(([player, won]) =>
      el("span.line", who(player), ` wins ${chips(won)}`, pot > 0 && ` from side pot ${pot}`),
    ),
    rake > 0 && el("span.line.quiet", `Rake ${chips(rake)}`),
  ],
  hand_voided: ({ by, reason }) => (by ? [who(by), " voids the hand: ", el("bdi", reason)] : "An operator voids the hand"),
};

export function isTold(event) {
  return Object.hasOwn(LINES, event.type);
}

export function tell(event, currency) {
  return LINES[event.type](event, (units) => amount(units, currency), currency);
}
