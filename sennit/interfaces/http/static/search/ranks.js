// A chart of each hit's rank, from the stores to the final list.

import { svg } from "../shared/dom.js";
import { stage, STORES } from "./signals.js";

const [WIDTH, HEIGHT] = [420, 200];
const [LEFT, RIGHT, TOP, BOTTOM] = [30, 24, 16, 26];
const TICKS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500];
const FUSIONS = ["rrf", "weighted", "cascade"];
const MAX_LINES = 20;

/** The stores come first, side by side; then each node that ranked in the last round. */
function columnsOf(trace) {
  const whys = Object.values(trace.hits);
  const ranking = (node) => whys.some((why) => rankAt(why, node));
  const lastFusion = trace.nodes.findLastIndex(
    (node) => FUSIONS.includes(node.node) && ranking(node),
  );
  const ranked = trace.nodes
    .slice(Math.max(lastFusion, 0))
    .filter((node) => ranking(node) && !["grade", "pack"].includes(node.node));
  return [
    { name: "found" },
    ...ranked.map((node) => ({ name: stage(node.node), node })),
    { name: "final" },
  ];
}

const rankAt = (why, { node, round }) =>
  why.nodes.find((n) => n.node === node && n.round === round)?.rank;

function routeOf(why, columns, final) {
  const stores = new Map();
  for (const { store, rank } of Object.values(why.lists))
    stores.set(store, Math.min(rank, stores.get(store) ?? rank));
  const ranks = columns.map(({ node }, i) => [i, node ? rankAt(why, node) : i && final]);
  return { stores: [...stores], stops: ranks.filter(([, rank]) => rank) };
}

export function chart({ trace, hits }, index, select) {
  const columns = columnsOf(trace);
  const routes = hits
    .map((hit, i) => trace.hits[hit.id] && { i, ...routeOf(trace.hits[hit.id], columns, i + 1) })
    .filter((route) => route && (route.i < MAX_LINES || route.i === index));
  const deepest = Math.max(
    5,
    ...routes.flatMap((r) => [...r.stores, ...r.stops].map(([, rank]) => rank)),
  );
  const x = (column) => LEFT + 26 + (column * (WIDTH - LEFT - RIGHT - 26)) / (columns.length - 1);
  const y = (rank) => TOP + (Math.log(rank) / Math.log(deepest)) * (HEIGHT - TOP - BOTTOM - 8);
  const curve = (points) =>
    points
      .map(([px, py], i) => {
        if (!i) return `M${px} ${py}`;
        const [qx, qy] = points[i - 1];
        return `C${(px + qx) / 2} ${qy} ${(px + qx) / 2} ${py} ${px} ${py}`;
      })
      .join("");
  const placed = (stops) => stops.map(([column, rank]) => [x(column), y(rank)]);
  const dot = (cx, rank, store) =>
    svg(
      "g",
      { class: "stop", "data-store": store },
      svg("circle", { cx, cy: y(rank), r: 9.5 }),
      svg("text", { x: cx, y: y(rank) }, rank),
      svg("title", {}, `${STORES[store] ?? store ?? "Rank"}: #${rank}`),
    );

  const other = ({ i, stores, stops }) => {
    const best = stores.length ? [[0, Math.min(...stores.map(([, rank]) => rank))]] : [];
    return svg(
      "g",
      { class: "other", onclick: () => select(i) },
      svg("path", { d: curve(placed([...best, ...stops])) }),
      svg("circle", { cx: x(columns.length - 1), cy: y(i + 1), r: 3 }),
      svg("title", {}, `#${i + 1} ${hits[i].source}`),
    );
  };
  const { stores, stops } = routes.find((route) => route.i === index);
  const storeX = (n) => x(0) + (n - (stores.length - 1) / 2) * 20;
  const story = [...stores, ...stops.map(([column, rank]) => [columns[column].name, rank])];
  return svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      class: "ranks",
      role: "img",
      "aria-label": story.map(([name, rank]) => `${name} rank ${rank}`).join(", "),
    },
    TICKS.filter((rank) => rank <= deepest).map((rank) => [
      svg("line", { x1: LEFT, x2: WIDTH - 8, y1: y(rank), y2: y(rank) }),
      svg("text", { x: LEFT - 16, y: y(rank), class: "faint" }, `#${rank}`),
    ]),
    columns.map(({ name }, i) => svg("text", { x: x(i), y: HEIGHT - 9 }, name)),
    routes.filter((route) => route.i !== index).map(other),
    stores.map(([store, rank], n) =>
      svg("path", {
        class: "chosen",
        "data-store": store,
        d: curve([[storeX(n), y(rank)], placed(stops)[0]]),
      }),
    ),
    svg("path", { class: "chosen", d: curve(placed(stops)) }),
    stores.map(([store, rank], n) => dot(storeX(n), rank, store)),
    stops.map(([column, rank]) => dot(x(column), rank)),
  );
}
