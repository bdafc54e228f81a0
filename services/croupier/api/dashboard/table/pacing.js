// One entry can hold a call, a run-out and a payout. This lets each be seen before the next is drawn.

const HOLD_MS = { street_dealt: 500, showdown: 500, pot_distributed: 400, hand_started: 900 };
// Further behind than this, the picture catches up at once.
const MOST_BEHIND_MS = 3_000;

export class Pacing {
  /** `apply(event, at)` folds and `draw()` shows. Nothing is held while an `isUrgent` event waits. */
  constructor({ apply, draw, isUrgent }) {
    Object.assign(this, { apply, draw, isUrgent, waiting: [], timer: null, lastType: null, drawnMs: 0 });
  }

  add(entry) {
    const arrivedMs = performance.now();
    this.waiting.push(...entry.events.map((event) => ({ event, at: entry.at, arrivedMs })));
    this.play();
  }

  stop() {
    clearTimeout(this.timer);
    this.waiting = [];
  }

  play() {
    clearTimeout(this.timer);
    const hurried = document.hidden || this.waiting.some(({ event }) => this.isUrgent(event));
    let applied = false;
    while (this.waiting.length) {
      const { event, at, arrivedMs } = this.waiting[0];
      const now = performance.now();
      const sinceMs = applied ? 0 : now - this.drawnMs;
      const holdMs = event.type === this.lastType && event.type === "pot_distributed" ? 0 : (HOLD_MS[event.type] ?? 0);
      if (!hurried && holdMs > sinceMs && now - arrivedMs < MOST_BEHIND_MS) {
        this.timer = setTimeout(() => this.play(), holdMs - sinceMs);
        break;
      }
      this.waiting.shift();
      this.apply(event, at);
      [applied, this.lastType] = [true, event.type];
    }
    if (applied) {
      this.drawnMs = performance.now();
      this.draw();
    }
  }
}
