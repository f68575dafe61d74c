// What the home holds, what the writer is doing, and adding files.

import { get, session, upload } from "./api.js";
import { $, button, count, fill, html, note } from "./dom.js";

const [BUSY_POLL_MS, IDLE_POLL_MS] = [700, 5000];
const MAX_ROWS = 100;
let timer, drawn;
let uploads = 0;

export async function load() {
  const status = await get("status");
  session.canWrite = status.can_write;
  return status;
}

export async function show() {
  clearTimeout(timer);
  if ($("status").hidden) return;
  let working = uploads > 0;
  try {
    const status = await load();
    working ||= Boolean(status.indexing);
    $("drop").hidden = !status.can_write;
    // Drawing it again unchanged would drop the user's selection.
    if (drawn !== (drawn = JSON.stringify(status))) fill($("status-body"), render(status));
  } catch (error) {
    drawn = null;
    fill($("status-body"), note(error.message, "error"));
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
    status.warnings.map((warning) => note(warning)),
    html("div", { class: "tiles" }, ["sources", "chunks", "entities", "edges", "events"].map(tile)),
    progress(status),
    html(
      "div",
      { class: "panels" },
      panel(
        "Groups",
        Object.entries(status.groups).map(([name, n]) => [name, count(n, "source")]),
      ),
      panel("Models", [
        ["Embedder", status.embedder],
        ...status.vector_sets
          .filter((name) => name !== status.embedder)
          .map((name) => ["Other vectors", name]),
        ["Hosted models", calls ? `${count(calls, "call")}, $${cost.toFixed(4)}` : "no calls"],
        ["Cache hits", `${Math.round(status.cache_hit_rate * 100)}%`],
      ]),
      panel(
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

const panel = (title, rows) =>
  rows.length > 0 &&
  html(
    "div",
    { class: "card" },
    html(
      "h2",
      {},
      title,
      rows.length > MAX_ROWS && html("span", { class: "muted" }, `${MAX_ROWS} of ${rows.length}`),
    ),
    html(
      "dl",
      { class: "pairs" },
      rows.slice(0, MAX_ROWS).map(([name, text]) => [html("dt", {}, name), html("dd", {}, text)]),
    ),
  );

const choice = (files) => [
  note("A different file of the same name is stored already. Nothing has been added yet."),
  button("Replace", () => add(files, "replace")),
  button("Keep both", () => add(files, "keep_both")),
];

async function add(files, ifExists = "refuse") {
  if (!files.length) return;
  uploads += 1;
  fill($("upload-notes"), note(`Indexing ${count(files.length, "file")}…`, "plain"));
  show();
  try {
    const { added, updated, unchanged, skipped, warnings } = await upload(files, ifExists);
    fill(
      $("upload-notes"),
      note(`${added} added, ${updated} updated, ${unchanged} unchanged.`, "plain"),
      [...skipped.map(({ source, reason }) => `Skipped ${source}: ${reason}`), ...warnings].map(
        (text) => note(text),
      ),
    );
  } catch (error) {
    fill($("upload-notes"), error.status === 409 ? choice(files) : note(error.message, "error"));
  }
  uploads -= 1;
  show();
}

$("files").onchange = ({ target }) => {
  add([...target.files]);
  target.value = "";
};
$("drop").ondragover = (event) => event.preventDefault();
$("drop").ondrop = (event) => {
  event.preventDefault();
  add([...event.dataTransfer.files]);
};
