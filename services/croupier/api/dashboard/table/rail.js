// What the viewer can do at a live table: take a seat, act at their turn, sit out, top up and leave.

import { el, fill, redraw } from "../parts/dom.js";
import { tournamentAddress } from "../parts/links.js";
import { complaint } from "../parts/states.js";
import { countdown } from "../parts/times.js";
import { send } from "../room/api.js";
import { session } from "../room/session.js";
import { buyInDialog } from "./buy-in.js";
import { focusChoice, turnControls } from "./controls.js";

export class Rail {
  constructor(signal) {
    this.me = session.can("play") ? session.me.subject : null;
    this.turn = el("div.turn");
    this.status = el("p.standing", { role: "status" });
    this.seating = el("div.actions");
    this.complaint = complaint();
    const seat = el("div.seating", el("div", this.status, this.complaint.node), this.seating);
    this.node = el("section.rail", { "aria-label": "Your seat", hidden: this.me === null }, seat, this.turn);
    addEventListener("keydown", (event) => focusChoice(this.turn, event), { signal });
  }

  get mayBuy() {
    const { settings, closed } = this.table;
    return session.can("play", "bank") && !settings.tournament && !settings.imported && !closed;
  }

  get maySit() {
    return this.mayBuy && !this.table.seats.has(this.me);
  }

  draw(table) {
    this.table = table;
    const seat = table.seats.get(this.me);
    const turn = table.hand?.turn?.player === this.me && !table.paused ? table.hand.turn.turn : null;
    this.node.classList.toggle("my-turn", turn !== null);
    redraw(this.turn, turn, () => {
      fill(this.complaint.node);
      return turn !== null && turnControls(table, (fields, controls) => this.act(fields, controls));
    });
    const standing = this.standing(seat, turn !== null);
    redraw(this.status, standing, () => standing);
    const free = table.seats.size < table.settings.seats;
    redraw(this.seating, [!!seat, seat?.sittingOut, seat?.leaving, free, table.closed], () => this.seatButtons(seat, free));
  }

  standing(seat, myTurn) {
    const { hand, settings } = this.table;
    if (!seat) return "You are watching.";
    if (myTurn) return `Your turn.${seat.timeBankSeconds ? ` Time bank ${countdown(seat.timeBankSeconds)}.` : ""}`;
    if (seat.leaving) return "You leave when this hand ends.";
    const dealt = hand && !hand.over && hand.players.get(this.me);
    if (!dealt && !seat.chips && !settings.tournament) return "You have no chips left.";
    if (seat.sittingOut) return "You are sitting out.";
    if (!dealt) return "Waiting for the next hand.";
    return dealt.folded ? "You have folded." : "You are in the hand.";
  }

  seatButtons(seat, free) {
    const { tournament } = this.table.settings;
    const button = (label, onclick, style) => el("button", { type: "button", onclick, class: style }, label);
    const sends = (command) => (event) => this.command(command, event.target);
    if (!seat && tournament) return el("a.button", { href: tournamentAddress(tournament) }, "Go to the tournament");
    if (!seat) return this.maySit && free && button("Take a seat", () => this.sit(), "primary");
    if (seat.leaving) return null;
    return [
      seat.sittingOut
        ? button("Sit in", sends({ type: "sit_in", post_blind: !tournament }), "primary")
        : button("Sit out", sends({ type: "sit_out" })),
      this.mayBuy && button("Top up", () => this.topUp()),
      !tournament && button("Leave", sends({ type: "leave" })),
    ];
  }

  /** Once the action is accepted its controls stay disabled, since the feed may tell of it a moment later. */
  async act(fields, controls) {
    controls.disabled = await this.command({ type: "act", ...fields }, controls);
  }

  sit(seat = undefined) {
    this.ask({ title: "Sit down", buy: (chips) => this.send({ type: "sit_down", seat, chips, post_blind: true }) });
  }

  topUp() {
    const held = this.table.seats.get(this.me).chips;
    this.ask({ title: "Add chips", held, buy: (chips) => this.send({ type: "top_up", chips }) });
  }

  ask(question) {
    this.node.appendChild(buyInDialog(this.table, question)).showModal();
  }

  command(command, control) {
    return this.complaint.attempt(() => this.send(command), control);
  }

  send(command) {
    return send({ ...command, table: this.table.id, player: this.me });
  }
}
