// One card of a review: recall it, turn it over, rate it.

import { openSource } from "../shared/address.js";
import { session } from "../shared/api.js";
import { button, facts, fill, html, note } from "../shared/dom.js";
import { prose } from "../shared/prose.js";
import { capitalized, count, duration, fromNow, placeOf, sentence } from "../shared/words.js";
import { isDue, standing, titleOf } from "./cards.js";

export const RATINGS = ["again", "hard", "good", "easy"];

const key = (name) => html("kbd", { class: "wide-only" }, name);

/** `rate` takes the rating and the note. */
export function prompt(card, rate) {
  const back = html("div", { class: "back", hidden: true }, passages(card));
  const mistake = html("input", {
    "aria-label": "Note",
    placeholder: "What did you get wrong? (optional)",
    autocomplete: "off",
  });
  async function choose(rating) {
    actions.disabled = true;
    try {
      await rate(rating, mistake.value);
    } catch (error) {
      actions.disabled = false;
      throw error;
    }
  }
  const rating = (name, i) =>
    button(
      [
        html("span", {}, capitalized(name), key(i + 1)),
        html("span", { class: "muted" }, duration(card.intervals[name])),
      ],
      () => choose(name),
      { class: null, "data-action": name, "data-deed": name },
    );
  function turn() {
    back.hidden = false;
    fill(
      actions,
      session.canWrite ? [mistake, RATINGS.map(rating)] : note("This key may only read."),
    );
    actions.scrollIntoView({ block: "nearest" });
  }
  const actions = html(
    "fieldset",
    { class: "ratings" },
    button(["Show", key("Space")], turn, { class: "primary", "data-action": "turn" }),
  );
  const isQuestion = card.name !== card.source && card.passages[0]?.card?.flash;
  return html(
    "div",
    { class: "card prompt" },
    !isQuestion && html("p", { class: "muted" }, "What do you remember of"),
    html("h2", {}, titleOf(card)),
    facts(
      card.source,
      standing(card),
      card.reviews && count(card.reviews, "review"),
      !isDue(card) && `early: it is due ${fromNow(card.due)}`,
    ),
    back,
    actions,
  );
}

function passages({ passages: hits, rendered, study, reviews }) {
  const sources = new Map(hits.toReversed().map((hit) => [hit.source, hit]));
  const whole = (hit) =>
    button(
      sources.size > 1 ? `Open ${placeOf(hit)}` : "Open the whole source",
      () => openSource(hit.source, { passage: hit.card && hit.text }),
      { "data-action": "open" },
    );
  return [
    html(
      "div",
      { class: "prose", tabindex: 0 },
      hits.length
        ? hits.map((hit, i) => prose(rendered[i].text, hit))
        : "No passage mentions this.",
    ),
    html("div", { class: "actions" }, [...sources.values()].reverse().map(whole)),
    reviews > 0 && facts(sentence(study)),
  ];
}
