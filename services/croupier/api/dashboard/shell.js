// What surrounds every page: the bar, and notices about the connection and the projection's lag.

import { el, fill, redraw } from "./parts/dom.js";
import { playerLink } from "./parts/links.js";
import { countdown } from "./parts/times.js";
import { connection } from "./room/api.js";
import { session } from "./room/session.js";
import { ROUTES } from "./routes.js";

const NOTABLE_LAG_SECONDS = 5;

const notices = document.querySelector(".notices");
let lost = false;
let lag = null;

export function drawBar(current) {
  const { me } = session;
  const open = ROUTES.filter((route) => session.can(route.needs));
  const firsts = open.filter((route) => route === open.find(({ section }) => section === route.section));
  const links = firsts.map(({ path, section }) =>
    el("a", { href: `#/${path}`, "aria-current": section === current && "page" }, section),
  );
  fill(document.querySelector("nav"), links);
  document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  fill(
    document.querySelector(".account"),
    me && [
      el("span.subject", { title: me.roles.join(", ") }, session.can("play") ? playerLink(me.subject) : me.subject),
      el("button", { type: "button", onclick: () => session.end() }, "Sign out"),
    ],
  );
}

export function clearNotices() {
  [lost, lag] = [false, null];
  drawNotices();
}

function drawNotices() {
  const text = noticeText();
  redraw(notices, text, () => text && el("p.notice", text));
}

function noticeText() {
  if (lost) return "The room is not answering. Reconnecting…";
  if (lag?.rebuilding) return "Lists and figures are being rebuilt from the log, and are not yet complete.";
  if (!lag?.offsets || (lag.seconds !== null && lag.seconds < NOTABLE_LAG_SECONDS)) return null;
  return `Lists and figures are ${lag.seconds ? `${countdown(lag.seconds)} ` : ""}behind play.`;
}

connection.addEventListener("heard", ({ detail }) => {
  [lost, lag] = [false, detail ?? lag];
  drawNotices();
});
connection.addEventListener("lost", () => {
  lost = true;
  drawNotices();
});
