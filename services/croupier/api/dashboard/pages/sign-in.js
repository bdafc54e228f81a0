// Shown without a token, or once the API has refused one.

import { el, fill } from "../parts/dom.js";
import { sentence } from "../parts/words.js";
import { session } from "../room/session.js";

export function signIn(node) {
  document.title = "Sign in · Croupier";
  const token = el("input", { id: "token", type: "password", autocomplete: "off", required: true });

  function submit(event) {
    event.preventDefault();
    // People paste the whole link, or the header, as often as the token.
    session.begin(token.value.trim().replace(/^.*(token=|Bearer )/i, ""));
  }

  const form = el(
    "form.panel.sign-in",
    { onsubmit: submit },
    el("img", { src: "icon.svg", alt: "", width: 56, height: 56 }),
    el("h1", "Sign in"),
    el("p.quiet", "Open the link that ", el("code", "croupier demo"), " printed, or paste a token from ", el("code", "croupier token"), "."),
    session.refusal && el("p.complaint", { role: "alert" }, sentence(session.refusal)),
    el("div.field", el("label", { for: "token" }, "Token"), token),
    el("button.primary", "Sign in"),
  );
  fill(node, form);
}
