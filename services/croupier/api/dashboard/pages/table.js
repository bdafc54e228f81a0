// A live table: watched, or played at.

import { el, fill, redraw } from "../parts/dom.js";
import { badge, buttonLink, heading } from "../parts/frames.js";
import { searchAddress, tableAddress } from "../parts/links.js";
import { notes } from "../parts/states.js";
import { get, keepFresh, nowMs } from "../room/api.js";
import { followTable } from "../room/feed.js";
import { session } from "../room/session.js";
import { aboutTable } from "../table/about.js";
import { Felt } from "../table/felt.js";
import { adoptState, emptyTable, evolve } from "../table/fold.js";
import { HandLog } from "../table/hand-log.js";
import { Pacing } from "../table/pacing.js";
import { Rail } from "../table/rail.js";

const TICK_MS = 200;

export async function liveTable({ node, signal }, id) {
  const [rail, log] = [new Rail(signal), new HandLog()];
  const felt = new Felt((seat) => rail.sit(seat));
  const [about, state, missing] = [el("div.about"), el("span"), el("div.remarks")];
  const { me } = rail;
  // The cards of the next hand can come while this one is still being shown.
  const myCards = new Map();
  let table;
  let connected = true;

  function apply(event, at) {
    evolve(table, event, at);
    log.add(event, table);
  }

  function draw() {
    const { hand, closed } = table;
    rail.draw(table);
    felt.draw(table, { me, known: new Map([[me, myCards.get(hand?.number)]]), maySit: rail.maySit });
    felt.tick(nowMs());
    log.showLatest();
    redraw(about, [table.game, table.level], () => aboutTable(table));
    const status = closed ? ["Closed"] : connected ? ["Live", "live"] : ["Reconnecting", "warn"];
    redraw(state, status, () => badge(...status));
    document.title = `${hand?.turn?.player === me ? "Your turn · " : ""}${id} · Croupier`;
  }

  function keepCards({ hand, cards }) {
    myCards.set(hand, cards);
    for (const number of myCards.keys()) if (number < table.hand?.number) myCards.delete(number);
  }

  function frame() {
    const history = buttonLink("Hands", searchAddress("hands", { table: id }));
    const audit = session.can("audit") && buttonLink("Audit", searchAddress("audit", { stream: id }));
    const play = el("div.play", { class: me !== null && "with-rail" }, felt.node, rail.node);
    fill(node, heading(id, about, state, history, audit), el("div.theatre", play, el("aside", missing, log.node)));
  }

  const isUrgent = (event) => event.type === "turn_started" && event.player === me;
  const pacing = new Pacing({ apply, draw, isUrgent });
  const ticker = setInterval(() => felt.tick(nowMs()), TICK_MS);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    pacing.stop();
  });

  await followTable(id, signal, {
    state(answer) {
      if (!table) frame();
      pacing.stop();
      log.clear();
      fill(missing, notes(answer.notes));
      [table, connected] = [emptyTable(id, answer.settings), true];
      for (const { events, at } of answer.entries) for (const event of events) apply(event, at);
      adoptState(table, answer);
      if (answer.cards) keepCards(answer.cards);
      draw();
    },
    entry(entry) {
      pacing.add(entry);
      const moved = entry.events.some(({ type, player, reason }) => type === "player_left" && player === me && reason === "moved");
      if (moved) followMove(me, table, signal);
    },
    cards(dealt) {
      keepCards(dealt);
      draw();
    },
    lost() {
      connected = false;
      draw();
    },
  });
}

/** A tournament has moved the player, and their clock will soon be running at another table. */
function followMove(player, { id, settings: { tournament } }, signal) {
  keepFresh(signal, 500, async () => {
    const { items } = await get("tables", { tournament, limit: 500 }, signal);
    const next = items.find(({ table, players }) => table !== id && players.includes(player));
    if (next) location.hash = tableAddress(next.table);
  });
}
