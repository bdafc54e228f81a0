// One tournament: its clock, its field, its standings, its prizes, its tables and its levels.

import { amount, amountWithUnit, count, counted, measure } from "../parts/amounts.js";
import { el, fill, redraw } from "../parts/dom.js";
import { badge, buttonLink, facts, figures, heading, panel } from "../parts/frames.js";
import { playerLink, tableAddress, tableLink } from "../parts/links.js";
import { Listing, grid } from "../parts/listing.js";
import { complaint } from "../parts/states.js";
import { price, tournamentBadge } from "../parts/tournament-cards.js";
import { TournamentClock } from "../parts/tournament-clock.js";
import { antes, blinds, gameName, ordinal } from "../parts/words.js";
import { get, keepFresh, path, send } from "../room/api.js";
import { session } from "../room/session.js";

export async function tournament({ node, signal }, id) {
  const read = () => Promise.all([get(path`tournaments/${id}`, {}, signal), get("tables", { tournament: id, limit: 500 }, signal)]);
  const first = await read();
  const { settings } = first[0];
  const [clock, refusal] = [new TournamentClock(signal), complaint()];
  const [actions, field, prizes, tables, levels] = [el("div.actions"), el("div"), el("div"), el("div"), el("div.levels")];
  const standings = new Listing(signal, {
    name: "Standings",
    route: path`tournaments/${id}/standings`,
    layout: (rows) => grid("Standings", standingColumns(settings, rows), rows),
    empty: ["Nobody has registered yet"],
    live: true,
  });
  const tablesPanel = panel("Tables", tables);

  function draw([state, { items: open }]) {
    const row = state.tournament;
    const me = session.can("play") ? session.me.subject : null;
    const myTable = open.find((table) => table.players.includes(me))?.table;
    const entered = !!myTable || standings.items.some(({ player, status }) => player === me && status === "playing");
    clock.draw(state);
    redraw(actions, [row.status, row.paused, row.on_break, row.hand_for_hand, row.entries_open, myTable, entered], () => [
      tournamentBadge(row),
      myTable && buttonLink("Go to your table", tableAddress(myTable)),
      session.can("play", "bank") && row.entries_open && !entered && command("Register", "register", "primary"),
      session.can("play", "bank") && row.status === "registering" && entered && command("Unregister", "unregister"),
    ]);
    redraw(field, row, () => fieldFigures(row, state.prizes));
    redraw(prizes, [state.prizes, row.entries_open], () => prizeList(state.prizes, row));
    redraw(levels, row.level, () => levelList(settings.levels, row.status === "running" && row.level));
    redraw(tables, open.map(({ table, players }) => [table, players.length]), () => grid("Tables", TABLE_COLUMNS, open));
    tablesPanel.hidden = !open.length;
  }

  function command(label, type, style) {
    const work = () => send({ type, tournament: id, player: session.me.subject });
    // The button stays disabled until the standings show what it did.
    const onclick = async ({ target }) => (target.disabled = await refusal.attempt(work, target));
    return el("button", { type: "button", class: style, onclick }, label);
  }

  await standings.show();
  const about = facts(gameName(settings), `${settings.seats} to a table`, `${count(settings.chips)} chips`, ...settings.labels.map((label) => badge(label)));
  const side = el("div.stack", panel("Prizes", prizes), tablesPanel, panel("Levels", levels));
  fill(node, heading(id, about, refusal.node, actions), clock.node, field, el("div.columns", panel("Standings", standings.node, standings.csv), side));
  draw(first);
  keepFresh(signal, 2_000, async () => draw(await read()));
}

const TABLE_COLUMNS = [
  ["Table", (row) => tableLink(row.table)],
  ["Players", (row) => `${row.players.length} of ${row.seats}`, "number"],
];

function standingColumns({ currency, bounty }, rows) {
  const isPlaying = (row) => row.status === "playing";
  const [playing, placed] = [rows.some(isPlaying), rows.some((row) => row.status === "placed")];
  const won = ({ prize, bounties }) => prize + bounties > 0 && el("span.gain", amount(prize + bounties, currency));
  return [
    ["Place", (row) => el("span.rank", { "data-rank": row.status === "placed" && row.place }, row.place ?? "–"), "narrow"],
    ["Player", (row) => playerLink(row.player)],
    rows.some((row) => row.table) && ["Table", (row) => row.table && tableLink(row.table), "minor"],
    playing && bounty && ["Bounty", (row) => isPlaying(row) && amount(row.bounty, currency), "number minor"],
    playing && ["Chips", (row) => (isPlaying(row) ? count(row.chips) : el("span.quiet", "Out")), "number"],
    placed && !playing && ["Points", (row) => measure(row.points, 2), "number"],
    placed && ["Won", won, "number"],
  ].filter(Boolean);
}

function fieldFigures(row, prizes) {
  const { currency, status, game, average_stack } = row;
  const parts = [["fee", row.fee], ["bounty", row.bounty]].filter(([, units]) => units);
  return figures(
    ["Prize pool", amountWithUnit(row.prize_pool, currency), prizes.length > 0 && `${counted(prizes.at(-1).last_place, "place")} paid`],
    ["Entrants", count(row.entrants), row.entries_open ? "Entries are open" : "Entries have closed"],
    status === "running" && ["Players left", count(row.players_left)],
    status === "running" && average_stack && ["Average stack", count(average_stack), game && counted(Math.round(average_stack / game.big_blind), "big blind")],
    ["Entry", price(row), parts.map(([name, units]) => `${amount(units, currency)} ${name}`).join(", ")],
  );
}

function prizeList(prizes, { currency, entries_open }) {
  if (!prizes.length) return el("p.padded.quiet", "There are no prizes to show.");
  const columns = [
    ["Place", ({ first_place, last_place }) => [...new Set([first_place, last_place])].map(ordinal).join(" to ")],
    ["Prize", (prize) => [prize.ticket && badge("Ticket", "warn"), " ", amount(prize.amount, currency)], "number"],
  ];
  return [grid("Prizes", columns, prizes), entries_open && el("p.footnote", "Provisional until entries close.")];
}

function levelList(levels, current) {
  const length = (level) => [level.hands ? counted(level.hands, "hand") : `${level.minutes} min`, level.break_minutes > 0 && el("small", `then a ${level.break_minutes} min break`)];
  const columns = [
    ["Level", ({ number }) => el("span.rank", { "aria-current": number === current && "step" }, number), "narrow"],
    ["Blinds", (level) => [blinds(level, null), el("small", antes(level, null))]],
    ["Length", length, "number"],
  ];
  return grid("Levels", columns, levels.map((level, index) => ({ ...level, number: index + 1 })));
}
