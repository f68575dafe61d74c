// What the home holds, and what the writer is doing.

import { $, fill, html, note, panel } from "../shared/dom.js";
import { loadStatus } from "../shared/groups.js";
import { failure } from "../shared/notices.js";
import { count, percent, sentence } from "../shared/words.js";

const [BUSY_POLL_MS, IDLE_POLL_MS] = [700, 3000];
const MAX_ROWS = 100;
let timer, drawn;

export async function show() {
  clearTimeout(timer);
  if ($("status").hidden) return;
  let working = false;
  try {
    const status = await loadStatus();
    working = Boolean(status.indexing);
    // Drawing it again unchanged would drop the user's selection.
    if (drawn !== (drawn = JSON.stringify(status))) fill($("status"), render(status));
  } catch (error) {
    drawn = null;
    fill($("status"), failure(error, show));
    if (error.status === 401) return;
  }
  clearTimeout(timer);
  timer = setTimeout(show, working ? BUSY_POLL_MS : IDLE_POLL_MS);
}

function render(status) {
  const tile = (name) =>
    html(
      "div",
      { class: "card" },
      html("strong", {}, status[name]?.toLocaleString() ?? "?"),
      html("span", { class: "muted" }, name),
    );
  const { calls, cost } = status.spending;
  return [
    status.warnings.map((warning) => note(sentence(warning))),
    html("div", { class: "tiles" }, ["sources", "chunks", "entities", "edges", "events"].map(tile)),
    progress(status),
    html(
      "div",
      { class: "panels" },
      table(
        "Groups",
        Object.entries(status.groups).map(([name, n]) => [name, count(n, "source")]),
      ),
      table("Models", [
        ["Embedder", status.embedder],
        ...status.vector_sets
          .filter((name) => name !== status.embedder)
          .map((name) => ["Other vectors", name]),
        ["Hosted models", calls ? `${count(calls, "call")}, $${cost.toFixed(4)}` : "no calls"],
        ["Cache hits", percent(status.cache_hit_rate)],
      ]),
      table(
        "Skipped",
        status.skipped.map(({ source, reason }) => [source, reason]),
      ),
    ),
  ];
}

function progress({ indexing, pending }) {
  const waiting = Object.entries(pending).map(
    ([step, n]) => `${step.split(":")[0]} ${n.toLocaleString()}`,
  );
  const title = indexing
    ? indexing.step
    : waiting.length
      ? "Indexing has not finished"
      : "The index is up to date";
  return html(
    "div",
    { class: "card", id: "progress" },
    html(
      "h2",
      {},
      title,
      indexing && html("span", { class: "muted" }, `${indexing.done} of ${indexing.total}`),
    ),
    indexing && html("progress", { value: indexing.done, max: indexing.total }),
    waiting.length > 0 && html("p", { class: "muted" }, `Waiting: ${waiting.join(" · ")}`),
  );
}

const table = (title, rows) =>
  rows.length > 0 &&
  panel(
    title,
    rows.length > MAX_ROWS && `${MAX_ROWS} of ${rows.length}`,
    html(
      "dl",
      { class: "pairs" },
      rows.slice(0, MAX_ROWS).map(([name, text]) => [html("dt", {}, name), html("dd", {}, text)]),
    ),
  );
