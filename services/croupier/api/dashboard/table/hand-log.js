// The running account of play beside a live table.

import { el, fill } from "../parts/dom.js";
import { panel } from "../parts/frames.js";
import { handAddress } from "../parts/links.js";
import { isTold, tell } from "./narration.js";

const MOST_LINES = 300;

export class HandLog {
  constructor() {
    this.lines = el("ol.story", { tabindex: 0, "aria-label": "Play so far" });
    this.node = panel("Hand log", this.lines);
    // A reader who has scrolled back is not dragged down again.
    this.following = true;
    this.lines.addEventListener("scrollend", () => {
      this.following = this.lines.scrollHeight - this.lines.scrollTop - this.lines.clientHeight < 120;
    });
  }

  clear() {
    fill(this.lines);
  }

  add(event, table) {
    const replay = event.type === "hand_ended" && el("a.link", { href: handAddress(table.id, event.hand) }, `Replay hand ${event.hand}`);
    if (!replay && !isTold(event)) return;
    this.lines.append(el("li", { "data-event": event.type }, replay || tell(event, table.currency)));
    if (this.lines.childElementCount > MOST_LINES) this.lines.firstChild.remove();
  }

  showLatest() {
    if (this.following) this.lines.scrollTop = this.lines.scrollHeight;
  }
}
