// "Why this result": the parts of a hit's score in plain words, its way up the ranks, and the time.

import { html } from "../shared/dom.js";
import { capitalized, milliseconds } from "../shared/words.js";
import { chart } from "./ranks.js";
import { reason, step } from "./signals.js";

const LEAST_PART = 0.005;
const MAIN_REASONS = 2;
const NOTABLE_LOSS = 0.25; // As a share of the largest gain.
let timesOpen = false;

export function explain(result, index, select) {
  const { trace, hits } = result;
  const why = trace.hits[hits[index].id];
  const score = html(
    "span",
    { class: "muted" },
    `#${index + 1} · score ${hits[index].score.toFixed(2)}`,
  );
  const parts = Object.entries(why?.signals ?? {})
    .filter(([, part]) => Math.abs(part) >= LEAST_PART)
    .sort((a, b) => b[1] - a[1]);
  return [
    html("h2", {}, "Why this result", score),
    why && [
      html("p", { class: "gist" }, gist(parts)),
      why.path.length > 0 &&
        html("p", { class: "muted" }, `Reached by way of ${why.path.join(" → ")}`),
      html("h3", {}, "What counted"),
      scoreBars(parts, why.lists),
      html("h3", {}, "Its rank at each step"),
      chart(result, index, select),
    ],
    html(
      "details",
      { open: timesOpen, ontoggle: ({ target }) => (timesOpen = target.open) },
      html("summary", {}, `Where the time went${trace.cached ? ", when it was first run" : ""}`),
      timeBars(trace),
    ),
  ];
}

function gist(parts) {
  const gains = parts.filter(([, part]) => part > 0).slice(0, MAIN_REASONS);
  const loss = parts.findLast(([, part]) => -part > NOTABLE_LOSS * (gains[0]?.[1] ?? 0));
  return [
    gains.length > 0 && `It is here mainly because it ${gains.map(reason).join(", and ")}.`,
    loss && ` It lost ground because it ${reason(loss)}.`,
  ];
}

function bar(label, start, share, figure, attributes = {}) {
  const style = { marginLeft: `${start * 100}%`, width: `${share * 100}%` };
  return html(
    "div",
    { class: "row", ...attributes },
    html("span", {}, label),
    html("span", { class: "track" }, html("span", { style })),
    html("span", { class: "figure" }, figure),
  );
}

function scoreBars(parts, lists) {
  const most = Math.max(...parts.map(([, part]) => Math.abs(part)));
  return parts.map(([name, part]) =>
    bar(
      capitalized(reason([name, part])),
      0,
      Math.abs(part) / most,
      `${part < 0 ? "−" : "+"}${Math.abs(part).toFixed(2)}`,
      { "data-loss": part < 0, "data-store": lists[name]?.store, title: `The signal “${name}”` },
    ),
  );
}

/** Stores run at the same time, so their bars start together. */
function timeBars(trace) {
  const { stores } = trace.nodes[0];
  let [clock, end] = [0, 0];
  const spans = trace.nodes.map((node) => {
    const parallel = stores.includes(node.node);
    const start = parallel ? clock : end;
    end = Math.max(end, start + node.ms);
    if (!parallel) clock = end;
    return { node, start, store: parallel && node.node };
  });
  return spans.map(({ node, start, store }) => {
    const remark = node.failure ? "failed" : node.skipped ? "skipped" : milliseconds(node.ms);
    const label = capitalized(step(node.node)) + (node.round > 1 ? " again" : "");
    return bar(label, start / end, node.ms / end, remark, {
      "data-store": store,
      title: node.failure ?? node.skipped,
    });
  });
}
