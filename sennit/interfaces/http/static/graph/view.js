// The graph around an entity, as it stood on any day.

import { openSource, submit } from "../shared/address.js";
import { post } from "../shared/api.js";
import { $, button, chips, empty, fill, html } from "../shared/dom.js";
import { painter } from "../shared/notices.js";
import { titlesOf } from "../shared/welcome.js";
import { count, day } from "../shared/words.js";
import { picture, stated, toEntity, words } from "./picture.js";

const DAY_MS = 86_400_000;
const MARGIN_DAYS = 14;
const MAX_DRAWN = 18;
const SUGGESTIONS = 12;
const form = $("graph-form");
const slider = $("date");
const paint = painter($("graph-notes"));
let dated = []; // Each element on show, with the facts of which one must hold for it to be lit.

const dayNumber = (time) => Date.parse(day(time)) / DAY_MS;

function date(element, facts) {
  dated.push([element, facts]);
  return element;
}

export function show(parameters) {
  const entity = (form.elements.entity.value = parameters.get("entity") ?? "");
  return paint(async (signal) => {
    if (!entity) return starters(signal);
    try {
      draw(await post("graph", { entity, k: 300 }, signal));
    } catch (error) {
      if (error.status !== 404) throw error;
      return similar(entity, signal);
    }
  });
}

async function starters(signal) {
  const titles = titlesOf(await post("browse", {}, signal), SUGGESTIONS);
  const hint = html("p", {}, "Name an entity to see its neighbours, and how its facts changed.");
  return empty("Follow the connections", hint, suggest(titles));
}

async function similar(entity, signal) {
  const { nodes } = await post("graph", { query: entity, over: "nodes" }, signal);
  return empty(`Nothing is called “${entity}”`, suggest(nodes.map((node) => node.name)));
}

const suggest = (names) =>
  chips([...new Set(names)].slice(0, SUGGESTIONS).map((n) => [n, toEntity(n)]));

function draw({ center, nodes, edges }) {
  dated = [];
  const between = (id) => edges.filter((edge) => [edge.subject_id, edge.object_id].includes(id));
  const weight = ({ id }) => between(id).length + 100 * between(id).some(stated);
  const others = nodes.filter((node) => node.id !== center.id);
  const drawn = others.toSorted((a, b) => weight(b) - weight(a)).slice(0, MAX_DRAWN);
  fill($("web"), picture(center, drawn, between, date));
  const rest = others.length > drawn.length ? `, ${drawn.length} drawn` : "";
  fill(
    $("entity"),
    center.name,
    html("span", { class: "muted" }, count(others.length, "neighbour") + rest),
  );
  fill($("facts"), edges.toSorted((a, b) => stated(b) - stated(a)).map(fact));

  const days = edges
    .flatMap((edge) => [edge.valid_at, edge.invalid_at])
    .filter(Boolean)
    .map(dayNumber);
  $("time").hidden = !days.length;
  if (days.length) {
    slider.min = Math.min(...days) - MARGIN_DAYS;
    slider.max = Math.max(...days) + MARGIN_DAYS;
    slider.value = slider.max;
  }
  light(null);
  $("graph-found").hidden = false;
}

function fact(edge) {
  const [from, to] = [day(edge.valid_at), day(edge.invalid_at)];
  const span = from && to ? `${from} to ${to}` : from ? `since ${from}` : to && `until ${to}`;
  const name = (text) => html("a", { href: toEntity(text) }, text);
  const item = html(
    "li",
    { title: edge.fact },
    html("div", {}, name(edge.subject), ` ${words(edge.predicate)} `, name(edge.object)),
    html(
      "div",
      { class: "muted" },
      span && `${span} · `,
      button(edge.source, () => openSource(edge.source), { class: "title" }),
    ),
  );
  return date(item, [edge]);
}

function light(on) {
  const holds = ({ valid_at: from, invalid_at: to }) =>
    on === null || ((!from || dayNumber(from) <= on) && (!to || on < dayNumber(to)));
  for (const [element, facts] of dated) element.classList.toggle("ended", !facts.some(holds));
  $("date-shown").value = on === null ? "Slide to a day" : day(new Date(on * DAY_MS).toISOString());
  slider.ariaValueText = on === null ? "All time" : $("date-shown").value;
  $("all-time").ariaPressed = String(on === null);
}

slider.oninput = () => light(slider.valueAsNumber);
$("all-time").onclick = () => light(null);
form.onsubmit = (event) => {
  event.preventDefault();
  submit(toEntity(form.elements.entity.value.trim()));
};
