// A source in full, opened at the passage that led to it. It has its own place in the history.

import { amended, go, here, link, openSource } from "../shared/address.js";
import { get, post, record, session } from "../shared/api.js";
import { $, button, facts, fill, html } from "../shared/dom.js";
import { written } from "../shared/groups.js";
import { failure } from "../shared/notices.js";
import { prose } from "../shared/prose.js";
import { count, day } from "../shared/words.js";
import { learnButton } from "../study/cards.js";
import { correct, isCorrectable } from "./correct.js";
import { forget } from "./forget.js";

const SIMILAR = 5;
const [dialog, body] = [$("reader"), $("reader-body")];
let running = new AbortController();
let shown, reading;

export function show(source) {
  const key = source && JSON.stringify([session.group, source, history.state]);
  if (key === shown) return;
  shown = key;
  running.abort();
  recordReading();
  return source ? load(source, history.state ?? {}) : dialog.close();
}

async function load(source, { query, passage, link: page }, part) {
  const { signal } = (running = new AbortController());
  try {
    const found = await post("read", { source, query, passage, link: page, part }, signal);
    // A link is followed once, so that the address names the page that is on show.
    if (page)
      history.replaceState({ depth: history.state.depth }, "", amended({ open: found.source }));
    draw(found, (other) => load(found.source, { query, passage }, other));
    reading ??= { source: found.source, since: performance.now() };
  } catch (error) {
    if (signal.aborted) return;
    fill($("reader-title"), page ?? source);
    fill(
      $("reader-actions"),
      page && html("a", { class: "quiet", href: link("search", { q: page }) }, "Search for it"),
    );
    fill(
      body,
      failure(error, () => load(source, { query, passage, link: page }, part)),
    );
  }
  if (!dialog.open) dialog.showModal();
  body.focus();
  body.scrollTop = 0;
  body.querySelector("[data-found]")?.scrollIntoView({ block: "start" });
}

function draw(found, turnTo) {
  const text = html("div", { id: "reader-text", class: "prose" }, prose(found.rendered, found));
  const tags = found.tags.map((tag) => `#${tag}`);
  const expiry = found.expires && `expires ${day(found.expires)}`;
  fill($("reader-title"), found.title || found.speaker || found.source);
  fill(
    $("reader-actions"),
    matchStepper(text.querySelectorAll("mark")),
    session.canWrite && [
      learnButton(found.source),
      isCorrectable(found) && button("Correct", () => correct(found.source)),
      button("Forget", () => forgetThis(found.source)),
    ],
  );
  fill(
    body,
    facts(found.source, day(found.time), tags, expiry),
    pager(found, turnTo),
    text,
    pager(found, turnTo),
    similar(found.source),
  );
}

function matchStepper(marks) {
  let at = -1;
  function next({ currentTarget }) {
    marks[at]?.removeAttribute("aria-current");
    at = (at + 1) % marks.length;
    marks[at].ariaCurrent = "true";
    marks[at].scrollIntoView({ block: "center" });
    fill(currentTarget, `${at + 1} of ${marks.length} ↓`);
  }
  return (
    marks.length > 0 &&
    button(`${count(marks.length, "match", "matches")} ↓`, next, { title: "Go to the next match" })
  );
}

const pager = ({ part, parts }, turnTo) =>
  parts > 1 &&
  html(
    "div",
    { class: "pager" },
    button("‹ Earlier", () => turnTo(part - 1), { disabled: part === 0 }),
    `Part ${part + 1} of ${parts}`,
    button("Later ›", () => turnTo(part + 1), { disabled: part === parts - 1 }),
  );

function similar(source) {
  const list = html("ol", { class: "rows" });
  const row = (other) =>
    html(
      "li",
      {},
      button(
        other.title || other.source,
        () => openSource(other.source, { passage: other.passage.text }),
        { class: "title" },
      ),
      facts(other.linked ? "linked" : "not linked yet"),
    );
  async function ontoggle({ target }) {
    if (!target.open) return;
    const found = await get("similar", { source, k: SIMILAR });
    fill(list, found.length ? found.map(row) : facts("Nothing is like it."));
  }
  return html("details", { ontoggle }, html("summary", {}, "Similar sources"), list);
}

async function forgetThis(source) {
  if (!(await forget({ sources: [source] }))) return;
  reading = null;
  go(amended({}), { replace: true });
  written();
}

function recordReading() {
  if (reading && session.canWrite) {
    const dwell = Math.round(performance.now() - reading.since) / 1000;
    // Nobody asked for this, so nobody is told if it fails.
    record({ kind: "viewed", source: reading.source, dwell }).catch(() => {});
  }
  reading = null;
}

// After a click, Space should go on scrolling.
$("reader-actions").onclick = ({ detail }) => void (detail && body.focus());
dialog.onclose = () => {
  if (!here().open || dialog.open) return;
  if (history.state?.depth) history.go(-history.state.depth);
  else go(amended({}), { replace: true });
};
addEventListener("written", () => (shown = undefined));
