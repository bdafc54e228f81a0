// A table as a fold of its events. The live table and the replayer both draw from it.
// Players' ids are anyone's text, so they key Maps and never objects.

/** `settings` is the table's `table_opened`. */
export function emptyTable(id, settings) {
  return {
    id,
    settings,
    game: settings.game,
    currency: settings.tournament ? null : settings.currency,
    seats: new Map(),
    hand: null,
    level: null,
    paused: false,
    onBreak: false,
    closed: false,
  };
}

/** The API's state comes with the latest hand's entries, and may be later than they are. Fold them, then call this. */
export function adoptState(table, { seats, table: { game, status } }) {
  table.seats.clear();
  for (const { player, seat: number, chips, sitting_out, leaving, time_bank_seconds } of seats) {
    seat(table, player, number, chips, time_bank_seconds ?? 0);
    change(table, player, { sittingOut: sitting_out, leaving });
  }
  Object.assign(table, { game, paused: status === "paused", closed: status === "closed" });
}

/** `at` is the time of the event's entry. A hand that has ended stays until the next, to be looked at. */
export function evolve(table, event, at) {
  if (event.type === "hand_started") return startHand(table, event);
  const { hand } = table;
  if (hand && !hand.over) {
    hand.events.push(event);
    IN_A_HAND[event.type]?.(hand, event, at);
  }
  AT_THE_TABLE[event.type]?.(table, event);
}

function seat(table, player, number, chips, timeBankSeconds = table.settings.time_bank_seconds) {
  table.seats.set(player, { player, seat: number, chips, timeBankSeconds, sittingOut: false, leaving: false });
}

function change(table, player, changes) {
  Object.assign(table.seats.get(player) ?? {}, changes);
}

function startHand(table, event) {
  const stacks = new Map(Object.entries(event.stacks));
  const players = new Map();
  for (const [player, number] of Object.entries(event.seats)) {
    const chips = stacks.get(player);
    if (!table.seats.has(player)) seat(table, player, number, chips);
    players.set(player, { player, seat: number, chips, began: chips, bet: 0, paid: 0, dead: 0, won: 0 });
  }
  table.game = event.game;
  table.hand = { number: event.hand, button: event.button, players, board: "", turn: null, events: [event] };
}

function pay(player, chips, { bet = 0, dead = false } = {}) {
  player.chips -= chips;
  player[dead ? "dead" : "paid"] += chips;
  player.bet += bet;
}

function gatherBets(hand) {
  for (const player of hand.players.values()) Object.assign(player, { bet: 0, said: null });
}

const IN_A_HAND = {
  ante_posted(hand, { player, amount, kind }) {
    pay(hand.players.get(player), amount, { dead: kind === "big_blind_ante" });
  },
  blind_posted(hand, { player, amount, kind }) {
    pay(hand.players.get(player), amount, kind === "dead" ? { dead: true } : { bet: amount });
    hand.players.get(player).said = kind;
  },
  turn_started(hand, event, at) {
    hand.turn = { ...event, since: at, onTimeBank: false };
  },
  deadline_moved(hand, { deadline, reason }, at) {
    Object.assign(hand.turn ?? {}, { deadline, since: at, onTimeBank: reason === "time_bank" });
  },
  player_acted(hand, { player: id, action, to }) {
    const player = hand.players.get(id);
    pay(player, to - player.bet, { bet: to - player.bet });
    Object.assign(player, { said: action, folded: action === "fold" });
    hand.turn = null;
  },
  bet_returned(hand, { player: id, amount }) {
    const player = hand.players.get(id);
    const matched = Math.min(amount, player.paid);
    pay(player, -matched, { bet: -Math.min(amount, player.bet) });
    pay(player, matched - amount, { dead: true });
  },
  street_dealt(hand, { board }) {
    gatherBets(hand);
    hand.board = board;
  },
  cards_shown(hand, { player, cards }) {
    hand.players.get(player).shown = cards;
  },
  showdown(hand, { hands, mucked }) {
    gatherBets(hand);
    for (const { player, cards, rank, low } of hands) {
      Object.assign(hand.players.get(player), { shown: cards, rank, low });
    }
    for (const player of mucked) hand.players.get(player).mucked = true;
  },
  pot_distributed(hand, event) {
    gatherBets(hand);
    hand.paidPots = [event, ...(hand.paidPots ?? [])];
    for (const [id, chips] of Object.entries(event.winners)) {
      hand.players.get(id).won += chips;
      hand.players.get(id).chips += chips;
    }
  },
  hand_voided(hand) {
    hand.voided = true;
  },
  hand_ended(hand) {
    Object.assign(hand, { over: true, turn: null });
  },
};

const AT_THE_TABLE = {
  hand_ended(table, { stacks }) {
    for (const [player, chips] of Object.entries(stacks)) change(table, player, { chips });
  },
  player_seated(table, event) {
    seat(table, event.player, event.seat, event.chips, event.time_bank_seconds ?? undefined);
  },
  line_up_set(table, event) {
    const stacks = new Map(Object.entries(event.stacks));
    table.seats.clear();
    for (const [player, number] of Object.entries(event.seats)) seat(table, player, number, stacks.get(player));
  },
  player_leaving: (table, { player }) => change(table, player, { leaving: true }),
  player_left: (table, { player }) => table.seats.delete(player),
  chips_added: (table, { player, stack }) => change(table, player, { chips: stack }),
  player_sat_out: (table, { player }) => change(table, player, { sittingOut: true }),
  player_sat_in: (table, { player }) => change(table, player, { sittingOut: false }),
  time_bank_used: (table, event) => change(table, event.player, { timeBankSeconds: event.seconds_left }),
  table_paused: (table) => Object.assign(table, { paused: true }),
  table_resumed: (table) => Object.assign(table, { paused: false }),
  table_closed: (table) => Object.assign(table, { closed: true }),
  orders_received(table, { orders }) {
    Object.assign(table, { level: orders.level, paused: orders.paused, onBreak: orders.on_break });
    if (!table.hand || table.hand.over) table.game = orders.game;
  },
};
