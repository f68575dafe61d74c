// Votes, reviews and reading, latest first. Each can be taken back.

import { link, openSource, redraw } from "../shared/address.js";
import { post, record, session } from "../shared/api.js";
import { $, button, empty, facts, html } from "../shared/dom.js";
import { painter, toast } from "../shared/notices.js";
import { capitalized, fromNow, percent, placeOf } from "../shared/words.js";
import { PAGE, pageOf, pager } from "./rows.js";

const [VOTES, REVIEWS] = [
  ["helpful", "unhelpful"],
  ["reviewed", "scored", "queued"],
];
const SHOWN = {
  "": ["Votes and reviews", [...VOTES, ...REVIEWS]],
  votes: ["Votes", VOTES],
  reviews: ["Reviews", REVIEWS],
  reading: ["Reading", ["viewed", "used"]],
};
const DEEDS = {
  helpful: () => "Helpful",
  unhelpful: () => "Unhelpful",
  reviewed: ({ rating }) => (rating ? `Rated ${capitalized(rating)}` : "Scheduled"),
  scored: ({ score }) => `Scored ${percent(score)}`,
  queued: () => "Queued",
  viewed: () => "Read",
  used: () => "Cited",
};
const paint = painter($("activity"));

export const show = (parameters) =>
  paint(async (signal) => {
    const only = Object.hasOwn(SHOWN, parameters.get("only")) ? parameters.get("only") : "";
    const page = pageOf(parameters);
    const found = await post(
      "activity",
      { kinds: SHOWN[only][1], limit: PAGE + 1, offset: (page - 1) * PAGE },
      signal,
    );
    const chip = ([name, [label]]) =>
      html(
        "a",
        { href: link("activity", name && { only: name }), "aria-current": name === only && "true" },
        label,
      );
    return [
      html("div", { class: "chips" }, Object.entries(SHOWN).map(chip)),
      found.length
        ? html(
            "div",
            { class: "card" },
            html("ol", { class: "rows" }, found.slice(0, PAGE).map(row)),
          )
        : empty(
            "Nothing yet",
            html(
              "p",
              {},
              "What you vote on, review and read steers later searches, and is listed here.",
            ),
          ),
      pager(page, found.length > PAGE),
    ];
  });

function row(activity) {
  const { event, title, passage } = activity;
  const open = () => openSource(event.source, { passage: passage?.text, query: event.query });
  return html(
    "li",
    {},
    html(
      "span",
      { class: "deed", "data-deed": event.rating ?? event.kind },
      DEEDS[event.kind](event),
    ),
    html(
      "div",
      {},
      button(title, open, { class: "title named", disabled: !event.source }),
      event.note && html("p", { class: "opening" }, event.note),
      facts(
        fromNow(event.time),
        event.query && `for “${event.query}”`,
        passage ? placeOf(passage) : event.source,
      ),
    ),
    session.canWrite &&
      html(
        "div",
        { class: "row-actions" },
        button("Take back", () => takeBack(activity)),
      ),
  );
}

async function takeBack({ event: { group, chunk, ...event }, passage }) {
  await post("retract", { ids: [event.id] });
  const restore = () => record({ ...event, source: passage?.id ?? event.source }).then(redraw);
  // With its passage gone, it would come back as an event of the whole source.
  toast("Taken back.", (passage || !chunk) && restore);
  redraw();
}
