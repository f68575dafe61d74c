// An entity between two columns of its neighbours. Each has a row to itself, so no labels overlap.

import { link } from "../shared/address.js";
import { html, svg } from "../shared/dom.js";

// Edges that indexing draws from how notes are written. Stated facts matter more, so they lead.
const STRUCTURAL = new Set(["links to", "mentions", "tagged", "embeds"]);

export const toEntity = (entity) => link("graph", { entity });
export const words = (predicate) => predicate.replaceAll("_", " ").toLowerCase();
export const stated = (edge) => !STRUCTURAL.has(words(edge.predicate));

/** `date` is told of each element, with the facts of which one must hold for it to be lit. */
export function picture(center, neighbours, between, date) {
  const spokes = neighbours.map((node) => {
    const facts = between(node.id);
    const main = facts.find(stated) ?? facts[0];
    return { node, facts, main, inward: main.subject_id === node.id };
  });
  // Those that point at the centre come first, so that a row reads from left to right.
  spokes.sort(
    (a, b) =>
      b.inward - a.inward ||
      stated(b.main) - stated(a.main) ||
      a.main.predicate.localeCompare(b.main.predicate),
  );
  const half = Math.floor(spokes.length / 2);
  const side = (own, name) => {
    const rows = html(
      "div",
      { class: `side ${name}` },
      own.map((spoke) => row(spoke, date)),
    );
    const lines = fan(own, name, date);
    return name === "left" ? [rows, lines] : [lines, rows];
  };
  return html(
    "div",
    { class: "web", role: "group", "aria-label": `Around ${center.name}` },
    side(spokes.slice(0, half), "left"),
    html("strong", { class: "center" }, center.name),
    side(spokes.slice(half), "right"),
  );
}

function row({ node, facts, main, inward }, date) {
  const name = html("span", { class: "name" }, node.name);
  const relation = html(
    "span",
    { class: "relation" },
    inward ? `${words(main.predicate)} it` : words(main.predicate),
  );
  const attributes = {
    class: "node",
    href: toEntity(node.name),
    title: `${node.name} (${node.label})`,
    "data-stated": stated(main),
  };
  return date(html("a", attributes, inward ? [name, relation] : [relation, name]), facts);
}

function fan(spokes, side, date) {
  const [outer, inner] = side === "left" ? [0, 1] : [1, 0];
  const line = ({ facts, main }, i) =>
    date(
      svg("path", {
        "data-stated": stated(main),
        d: `M${outer} ${i + 0.5}C0.5 ${i + 0.5} 0.5 ${spokes.length / 2} ${inner} ${spokes.length / 2}`,
      }),
      facts.filter((edge) => edge.predicate === main.predicate),
    );
  return svg(
    "svg",
    {
      viewBox: `0 0 1 ${spokes.length}`,
      preserveAspectRatio: "none",
      style: { height: `calc(${spokes.length} * var(--row))` },
    },
    spokes.map(line),
  );
}
