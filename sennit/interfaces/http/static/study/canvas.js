// A board's nodes and edges, where its file puts them. A phone's styles stack them instead.

import { link, openSource } from "../shared/address.js";
import { button, html, svg } from "../shared/dom.js";
import { prose } from "../shared/prose.js";

const MARGIN = 40;
const [LEAST_FIT, MOST_FIT, ZOOM_STEP] = [0.5, 0.7, 1.25];
const LEAST_BEND = 70;

export function drawing({ canvas: { nodes: all, edges }, cards, rendered }) {
  const legend = all.find(({ id }) => rendered[id] && !rendered[id].name);
  const placed = all.filter((node) => node !== legend);
  const top = Math.min(...placed.map((node) => node.y)) - MARGIN; // A group's label is above it.
  const nodes = placed.map((node) => ({ ...node, y: node.y - top }));
  const width = Math.max(...nodes.map((node) => node.x + node.width)) + 2 * MARGIN;
  const height = Math.max(...nodes.map((node) => node.y + node.height)) + 2 * MARGIN;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const cardOf = (id) => cards.find(({ name }) => name === rendered[id]?.name);
  const ties = (id) =>
    edges
      .filter((edge) => edge.fromNode === id)
      .map((edge) => `${edge.label ?? ""} → ${cardOf(edge.toNode)?.title}`);
  const sheet = html(
    "div",
    { class: "sheet", style: { width: `${width}px`, height: `${height}px` } },
    nodes.map((node) => box(node, rendered[node.id], cardOf(node.id), ties(node.id))),
    svg(
      "svg",
      { viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`, "aria-hidden": "true" },
      edges.map((edge) => curve(edge, byId)),
    ),
  );
  const zoom = (scale) => (sheet.style.zoom = Math.min(2, Math.max(0.1, scale)));
  const by = (factor) => () => zoom(Number(sheet.style.zoom) * factor);
  zoom(
    Math.min(
      MOST_FIT,
      Math.max(LEAST_FIT, (document.querySelector("main").clientWidth - 2 * MARGIN) / width),
    ),
  );
  return {
    legend: legend && html("div", { class: "muted prose" }, prose(rendered[legend.id].text)),
    picture: html("div", { class: "canvas", tabindex: 0, "aria-label": "The board" }, sheet),
    controls: html(
      "span",
      { class: "wide-only" },
      button("−", by(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", by(ZOOM_STEP), { "aria-label": "Zoom in" }),
    ),
  };
}

function box(node, face, card, ties) {
  const place = {
    left: node.x + MARGIN,
    top: node.y + MARGIN,
    width: node.width,
    height: node.height,
  };
  const style = Object.fromEntries(Object.entries(place).map(([side, n]) => [side, `${n}px`]));
  if (!face) return html("div", { class: "cluster", style }, html("h3", {}, node.label));
  const { passage } = card;
  return html(
    "div",
    { class: "face", style },
    html("div", { class: "prose" }, prose(face.text)),
    ties.map((tie) => html("p", { class: "muted narrow-only" }, tie)),
    html(
      "div",
      { class: "actions" },
      passage && button("Open", () => openSource(passage.source, { passage: passage.text })),
      html("a", { class: "quiet", href: link("review", { card: card.name }) }, "Review"),
    ),
  );
}

function curve({ fromNode, fromSide, toNode, toSide, label }, byId) {
  const port = (id, side) => {
    const { x, y, width, height } = byId.get(id);
    return side === "left" ? [x, y + height / 2, -1] : [x + width, y + height / 2, 1];
  };
  const [[x1, y1, out], [x2, y2, into]] = [port(fromNode, fromSide), port(toNode, toSide)];
  const bend = Math.max(LEAST_BEND, Math.abs(x2 - x1) / 3);
  const [c1, c2] = [x1 + out * bend, x2 + into * bend];
  return [
    svg("path", { d: `M${x1} ${y1}C${c1} ${y1} ${c2} ${y2} ${x2} ${y2}` }),
    svg("path", { class: "head", d: `M${x2} ${y2}l${into * 12} -6v12z` }),
    label && svg("text", { x: (x1 + x2 + 3 * (c1 + c2)) / 8, y: (y1 + y2) / 2 - 12 }, label),
  ];
}
