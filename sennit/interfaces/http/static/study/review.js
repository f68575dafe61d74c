// The review session: the weakest due card, what follows it, and how the session has gone.

import { here, link, redraw, submit } from "../shared/address.js";
import { get, post, record, session } from "../shared/api.js";
import { $, button, empty, facts, html, panel, press } from "../shared/dom.js";
import { painter, toast } from "../shared/notices.js";
import { capitalized, count, duration, fromNow } from "../shared/words.js";
import { amount, isDue, loadDue, standing, titleOf } from "./cards.js";
import { prompt, RATINGS } from "./prompt.js";

const LISTED = 10;
const WAKE_WITHIN_MS = 3_600_000;
const paint = painter($("review"));
const view = () => $("review");
let rated = []; // Since the page was loaded, oldest first.
let waking;

export const keys = {
  " ": press(view, "turn"),
  o: press(view, "open"),
  u: press(view, "undo"),
  ...Object.fromEntries(RATINGS.map((rating, i) => [i + 1, press(view, rating)])),
};

export const show = (parameters) =>
  paint(async (signal) => {
    clearTimeout(waking);
    const [due, upcoming] = await Promise.all([
      loadDue(signal),
      get("upcoming", { limit: LISTED }, signal),
    ]);
    const name = parameters.get("card") ?? due[0]?.name;
    const card = name ? await get("card", { source: name, render: true }, signal) : null;
    const others = (cards) => cards.filter((other) => other.name !== card?.name);
    const done = rated.filter(({ group }) => group === session.group);
    scrollTo(0, 0);
    if (!card && upcoming.length) wakeAt(upcoming[0].due);
    return [
      (due.length > 0 || done.length > 0) && progress(done, due),
      card ? prompt(card, (rating, note) => rate(card, rating, note)) : rest(done, due, upcoming),
      queue("Also due", "weakest first", others(due).slice(0, LISTED)),
      queue("Upcoming", "soonest first", others(upcoming)),
    ];
  });

async function rate(card, rating, note) {
  const id = await record({ kind: "reviewed", source: card.name, rating, note });
  rated.push({ id, rating, name: card.name, group: card.group });
  toast(`${capitalized(rating)}. It comes back in ${duration(card.intervals[rating])}.`);
  turnTo({});
}

async function undo(last) {
  rated = rated.filter((other) => other !== last);
  await post("retract", { ids: [last.id] });
  toast("The rating was taken back.");
  turnTo({ card: last.name });
}

function turnTo(parameters) {
  if (here().view === "review") submit(link("review", parameters), { replace: true });
  else redraw();
}

/** A failed card is due again within minutes. */
function wakeAt(time) {
  const wait = Date.parse(time) - Date.now() + 1000;
  if (wait > 0 && wait < WAKE_WITHIN_MS)
    waking = setTimeout(() => $("review").hidden || redraw(), wait);
}

const progress = (done, due) =>
  html(
    "div",
    { class: "session" },
    html("progress", {
      value: done.length,
      max: done.length + due.length,
      "aria-label": "This session",
    }),
    facts(`${done.length} done`, `${amount(due)} to go`),
    done.length > 0 &&
      button("Undo", () => undo(done.at(-1)), {
        "data-action": "undo",
        title: "Take back the last rating (u)",
      }),
  );

function rest(done, due, upcoming) {
  if (due.length)
    return empty(
      "That is not in review",
      html("a", { class: "quiet", href: link("review") }, "Review what is due"),
    );
  const tally = RATINGS.map((rating) => [
    rating,
    done.filter((one) => one.rating === rating).length,
  ])
    .filter(([, n]) => n)
    .map(([rating, n]) =>
      html("span", { class: "deed", "data-deed": rating }, `${capitalized(rating)} ${n}`),
    );
  const hint = upcoming.length
    ? `The next card is due ${fromNow(upcoming[0].due)}. You can review any of them early.`
    : "Open a source and choose Learn. It comes back here just before you would forget it.";
  return empty(
    done.length ? `Done: ${count(done.length, "review")}` : "Nothing is due",
    done.length > 0 && html("div", { class: "chips" }, tally),
    html("p", {}, hint),
    !upcoming.length && html("a", { class: "quiet", href: link("library") }, "Browse the library"),
  );
}

function queue(title, remark, cards) {
  const row = (card) =>
    html(
      "li",
      {},
      html(
        "div",
        {},
        titleOf(card),
        facts(standing(card), !isDue(card) && `due ${fromNow(card.due)}`),
      ),
      html(
        "a",
        { class: "quiet", href: link("review", { card: card.name }) },
        isDue(card) ? "Review now" : "Review early",
      ),
    );
  return cards.length > 0 && panel(title, remark, html("ol", { class: "rows" }, cards.map(row)));
}
