// What the views say of a card, and the button that makes one.

import { link } from "../shared/address.js";
import { get, post } from "../shared/api.js";
import { badge, button, fill, html } from "../shared/dom.js";
import { capitalized, fromNow, percent } from "../shared/words.js";

const DAY_MS = 86_400_000;
const MAX_DUE = 100;

export const titleOf = (card) => card.concept ?? card.name;

export const isDue = (card) => Date.parse(card.due) <= Date.now();

/** FSRS gives 100% for a day after any review, even a failed one, so that day tells the rating. */
export function standing(card) {
  if (!card.reviews) return "new";
  const deed = card.last_rating ? `rated ${capitalized(card.last_rating)}` : "reviewed";
  const rated = `${deed} ${fromNow(card.last_review)}`;
  const isFresh = Date.now() - Date.parse(card.last_review) < DAY_MS;
  return isFresh || card.last_rating === "again" ? rated : `${percent(card.retrievability)} recall`;
}

export const amount = (cards) => (cards.length < MAX_DUE ? cards.length : `${MAX_DUE}+`);

export async function loadDue(signal) {
  const cards = await get("due", { limit: MAX_DUE }, signal);
  badge("due-count", amount(cards));
  return cards;
}

/** The view says so if the server is gone. */
export const countDue = () => loadDue().catch(() => {});

export function learnButton(source) {
  const place = html("span", {});
  const queued = (card) =>
    html(
      "a",
      { class: "quiet", href: link("review", { card: card.name }) },
      isDue(card) ? "✓ Due for review" : `✓ Review ${fromNow(card.due)}`,
    );
  async function learn() {
    await post("learn", { source });
    // Text, so that the second click of a double one goes nowhere.
    fill(place, html("span", { class: "quiet", role: "status" }, "✓ Added to Review"));
    countDue();
  }
  const offer = button("Learn", learn, { title: "Put it in the review queue" });
  get("card", { source }).then((card) => fill(place, card ? queued(card) : offer));
  return place;
}
