// The list of hits, and the one that is selected.

import { link, openSource } from "../shared/address.js";
import { session } from "../shared/api.js";
import { $, button, facts, fill, html, narrow, press } from "../shared/dom.js";
import { prose } from "../shared/prose.js";
import { day, placeOf } from "../shared/words.js";
import { excerpt } from "./excerpt.js";
import { STORES } from "./signals.js";
import { showVote, voteButtons, votedDown } from "./votes.js";
import { explain } from "./why.js";

const why = $("why");
let result = { hits: [] };
let selected = 0;

const card = () => $("hits").children[selected];
const move = (by) => () => select(selected + by, true);

export const keys = {
  j: move(1),
  k: move(-1),
  ArrowDown: move(1),
  ArrowUp: move(-1),
  o: press(card, "open"),
  Enter: press(card, "open"),
  x: press(card, "more"),
  "+": press(card, "helpful"),
  "=": press(card, "helpful"),
  "-": press(card, "unhelpful"),
};

export const focus = () => select(selected, true);

/** Selects the hit with this id, unfolded. False if it is not in the list. */
export function reveal(id) {
  const index = result.hits.findIndex((hit) => hit.id === id);
  if (index < 0) return false;
  unfold(index, "hit");
  select(index, true);
  return true;
}

export function show(found) {
  result = found;
  why.remove();
  fill($("hits"), result.hits.map(render));
  result.hits.forEach((_, index) => unfold(index, null));
  showVotes();
  select(0);
}

function showVotes() {
  result.hits.forEach((hit, index) => showVote($("hits").children[index], hit));
  fill($("voted-down"), result.query && votedDown(result.hits));
}

function select(index, scroll = false) {
  if (!result.hits[index]) return;
  selected = index;
  [...$("hits").children].forEach((item, i) => (item.ariaCurrent = i === index ? "true" : null));
  fill(
    why,
    explain(result, index, (other) => select(other, true)),
  );
  if (!narrow.matches) $("why-dock").append(why);
  else if (why.parentNode !== card()) why.remove();
  if (scroll) {
    card().focus({ preventScroll: true });
    card().scrollIntoView({ block: "nearest" });
  }
}

/** `extent` is null for a few lines, "hit" for all of it, or "around" for its neighbours too. */
function unfold(index, extent) {
  const [item, { before, text, after }] = [$("hits").children[index], result.rendered[index]];
  const shown = (nodes) => prose(nodes, result.hits[index]);
  const around = (nodes) =>
    extent === "around" && nodes.length > 0 && html("div", { class: "around" }, shown(nodes));
  const body = fill(
    item.querySelector(".prose"),
    around(before),
    shown(extent ? text : excerpt(text)),
    around(after),
  );
  body.classList.toggle("folded", !extent);
  const more = item.querySelector("[data-action=more]");
  if (more) fill(more, extent ? "Less" : "More").ariaExpanded = String(Boolean(extent));
}

function render(hit, index) {
  const toggle = ({ currentTarget }) =>
    unfold(index, currentTarget.ariaExpanded === "true" ? null : "around");
  const toggleWhy = () =>
    why.parentNode === item ? why.remove() : (select(index), item.append(why));
  const open = () => openSource(hit.source, { passage: hit.text, query: result.query });
  const choose = () => selected === index || select(index);
  const entity = hit.fact?.subject ?? hit.symbol?.name ?? hit.title;
  const title = hit.title || hit.fact?.subject || hit.speaker || hit.source;
  const item = html(
    "li",
    {
      class: `hit card ${hit.kind}`,
      tabindex: -1,
      onclick: choose,
      onfocusin: () => narrow.matches || choose(),
    },
    html(
      "div",
      { class: "head" },
      html("span", { class: "rank" }, index + 1),
      html("h3", {}, button(title, open, { class: "title", "data-action": "open" })),
      hit.stores.map((store) =>
        html("span", { class: "store", "data-store": store, title: STORES[store] }, store),
      ),
    ),
    facts(place(hit)),
    html("div", { class: "prose" }),
    hit.study && facts(hit.study),
    html(
      "div",
      { class: "actions" },
      hit.kind !== "fact" &&
        button("", toggle, {
          "data-action": "more",
          title: "All of it, with the text around it (x)",
        }),
      entity !== "" && html("a", { class: "quiet", href: link("graph", { entity }) }, "Graph"),
      button("Why", toggleWhy, { class: "quiet narrow-only" }),
      session.canWrite && voteButtons(hit, showVotes),
    ),
  );
  return item;
}

const place = (hit) => [
  placeOf(hit),
  hit.offset != null && `at ${clock(hit.offset)}`,
  hit.headings.filter((heading) => heading !== hit.title).join(" › "),
  hit.title && hit.speaker,
  day(hit.time),
  hit.fact?.invalid_at && `until ${day(hit.fact.invalid_at)}`,
  hit.citation ? `cited as [${hit.citation}]` : "not in the context",
];

function clock(seconds) {
  return new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?|^0/, "");
}

narrow.onchange = () => select(selected);
