// The list of hits, and the one that is selected.

import { post, session } from "./api.js";
import { $, button, day, fill, html, link, marked } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { openSource } from "./reader.js";
import { explain } from "./why.js";

const narrow = matchMedia("(max-width: 940px)");
const why = $("why");
let result = { hits: [] };
let selected = 0;

const card = () => $("hits").children[selected];
const press = (action) => () => card()?.querySelector(`[data-action=${action}]`)?.click();
const move = (by) => () => select(selected + by, true);

export const keys = {
  j: move(1),
  k: move(-1),
  ArrowDown: move(1),
  ArrowUp: move(-1),
  o: press("open"),
  Enter: press("open"),
  x: press("more"),
  "+": press("helpful"),
  "=": press("helpful"),
  "-": press("unhelpful"),
};

export const focus = () => select(selected, true);

export const selectCited = (n) =>
  select(
    result.hits.findIndex((hit) => hit.citation === n),
    true,
  );

export function show(found) {
  result = found;
  why.remove();
  fill($("hits"), result.hits.map(render));
  select(0);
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

function render(hit, index) {
  const spans = result.highlights[index];
  const text = html("div", { class: `text ${hit.kind}` }, excerpt(hit, spans));
  const more = button(
    "Surrounding text",
    () => {
      const open = text.classList.toggle("open");
      more.ariaExpanded = String(open);
      const around = (words) => words !== "" && html("p", { class: "around" }, words);
      fill(
        text,
        open
          ? [around(hit.before), marked(hit.text, spans), around(hit.after)]
          : excerpt(hit, spans),
      );
    },
    { "data-action": "more", "aria-expanded": "false" },
  );
  const toggleWhy = () => (why.parentNode === item ? why.remove() : item.append(why));
  const entity = hit.fact?.subject ?? hit.symbol?.name ?? hit.title;
  const title = hit.title || (hit.fact ? hit.fact.subject : hit.source);
  const item = html(
    "li",
    { class: "hit card", tabindex: -1, onpointerdown: () => selected === index || select(index) },
    html(
      "div",
      { class: "head" },
      html("span", { class: "rank" }, index + 1),
      html(
        "h3",
        {},
        button(title, () => openSource(hit.source, hit.group, hit.text), {
          class: "title",
          "data-action": "open",
        }),
      ),
      hit.stores.map((store) => html("span", { class: "store", "data-store": store }, store)),
    ),
    html("p", { class: "muted place" }, place(hit).filter(Boolean).join(" · ")),
    text,
    html(
      "div",
      { class: "actions" },
      hit.kind !== "fact" && more,
      entity !== "" && html("a", { class: "quiet", href: link("graph", { entity }) }, "Graph"),
      button("Why", toggleWhy, { class: "quiet narrow-only" }),
      session.canWrite && votes(hit),
    ),
  );
  item.addEventListener("focusin", () => selected === index || select(index));
  return item;
}

function place(hit) {
  const lines = hit.lines && `:${[...new Set(hit.lines)].join("–")}`;
  const ended = hit.fact?.invalid_at && `until ${day(hit.fact.invalid_at)}`;
  const part = [hit.label, hit.page && `p.${hit.page}`].filter(Boolean).join(" ");
  return [
    hit.source + (part ? ` ${part}` : (lines ?? "")),
    hit.offset != null && `at ${clock(hit.offset)}`,
    hit.headings.filter((heading) => heading !== hit.title).join(" › "),
    hit.speaker,
    day(hit.time),
    ended,
    hit.citation ? `cited as [${hit.citation}]` : "over budget",
  ];
}

function clock(seconds) {
  return new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^00:0?|^0/, "");
}

function votes(hit) {
  const { query } = result;
  const vote = (label, helpful) =>
    button(
      label,
      async ({ currentTarget: own }) => {
        if (own.ariaPressed === "true") return;
        await post("feedback", { source: hit.id, group: hit.group, query, helpful });
        for (const other of own.parentNode.children) other.ariaPressed = String(other === own);
      },
      { "data-action": label.toLowerCase(), "aria-pressed": "false" },
    );
  return html("span", { class: "votes" }, vote("Helpful", true), vote("Unhelpful", false));
}

narrow.onchange = () => select(selected);
