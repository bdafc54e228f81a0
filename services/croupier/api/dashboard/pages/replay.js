// Replays one hand a step at a time, from its entries, beside its verification.

import { el, fill } from "../parts/dom.js";
import { badge, buttonLink, facts, heading, panel } from "../parts/frames.js";
import { handAddress, tableLink } from "../parts/links.js";
import { blank, complaint, notes } from "../parts/states.js";
import { moment } from "../parts/times.js";
import { download, get, path, pause } from "../room/api.js";
import { session } from "../room/session.js";
import { aboutTable } from "../table/about.js";
import { Felt } from "../table/felt.js";
import { emptyTable, evolve } from "../table/fold.js";
import { isTold, tell } from "../table/narration.js";
import { Transport } from "../table/transport.js";
import { verification } from "../table/verification.js";

const FORMATS = [["phh", "PHH", "phh"], ["ohh", "Open Hand History", "ohh"], ["pokerstars", "PokerStars text", "txt"]];

export async function replay({ node, signal }, id, number) {
  const { settings, entries, cards, notes: missing } = await awaitHand(node, id, number, signal);
  const hand = Number(number);
  const events = eventsOf(hand, entries);
  const steps = events.flatMap((event, index) => (isTold(event) ? [index] : []));
  const view = { me: session.can("play") ? session.me.subject : null, known: new Map(Object.entries(cards)) };
  const felt = new Felt();

  /** A step runs up to the next one, so that it shows whose turn follows. */
  function tableAt(step) {
    const table = emptyTable(id, settings);
    for (const event of events.slice(0, steps[step + 1])) evolve(table, event);
    return table;
  }

  const opening = tableAt(0);
  const told = (step) => tell(events[steps[step]], opening.currency);
  const lines = steps.map((index, step) =>
    el("li", { "data-event": events[index].type }, el("button", { type: "button", tabindex: -1, onclick: () => transport.jump(step) }, told(step))),
  );
  const story = el("ol.story.steps", lines);

  function show(step) {
    felt.draw(tableAt(step), view);
    lines.forEach((line, index) => (line.ariaCurrent = index === step ? "step" : null));
    story.scrollTop = lines[step].offsetTop - story.clientHeight / 2;
    return told(step);
  }

  const streets = steps.flatMap((index, step) => (["street_dealt", "showdown"].includes(events[index].type) ? [step] : []));
  const transport = new Transport({ steps: steps.length, streets, show, signal });
  const over = events.at(-1).type === "hand_ended";
  const about = [facts(tableLink(id)), aboutTable(opening), facts(moment(entries[0].at), !over && badge("Still in play", "warn"))];
  const neighbours = [hand > 1 && buttonLink("Previous", handAddress(id, hand - 1)), over && buttonLink("Next", handAddress(id, hand + 1))];
  const side = el("aside", notes(missing), panel("Hand log", story), over && verification(id, hand, events, signal));
  fill(node, heading(`Hand ${hand}`, about, over && exportMenu(id, hand), neighbours), el("div.theatre", el("div.play.with-rail", felt.node, transport.node), side));
  transport.go(0);
}

/** A link can name a hand that is still to be dealt, or that the read models have yet to reach. */
async function awaitHand(node, table, hand, signal) {
  for (;;) {
    try {
      return await get(path`tables/${table}/hands/${hand}`, {}, signal);
    } catch (error) {
      if (error.status !== 404) throw error;
      const advice = ["It will appear here if it is dealt at ", tableLink(table), "."];
      if (!node.firstChild) fill(node, heading(`Hand ${hand}`), blank("There is no such hand yet", advice));
      await pause(2_000, signal);
    }
  }
}

/** The first and last entries may hold events of the hands before and after. */
function eventsOf(hand, entries) {
  const events = entries.flatMap((entry) => entry.events);
  const place = (type) => events.findIndex((event) => event.type === type && event.hand === hand);
  return events.slice(place("hand_started"), place("hand_ended") + 1 || undefined);
}

function exportMenu(table, hand) {
  const refusal = complaint();
  const menu = el("select.export", { "aria-label": "Export", onchange: save }, el("option", "Export…"), FORMATS.map(([, name]) => el("option", name)));

  function save() {
    const [format, , suffix] = FORMATS[menu.selectedIndex - 1];
    menu.selectedIndex = 0;
    refusal.attempt(() => download("export", { format, table, hand }, `${table}-${hand}.${suffix}`));
  }

  return [refusal.node, menu];
}
