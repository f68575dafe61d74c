// Where a folded hit starts, so that its few lines show why it matched.

import { textOf } from "../shared/prose.js";

const LEAD_CHARS = 160;
const SENTENCE_BONUS = 1.5;
const SENTENCE_END = /[.!?](\s|$)|[。！？]/;
const LISTS = new Set(["ul", "ol", "tbody", "blockquote"]);

export function excerpt(blocks) {
  if (!blocks.length) return [];
  const worths = blocks.map(worth);
  const [best, ...rest] = blocks.slice(worths.indexOf(Math.max(...worths)));
  return [fromFirstMatch(best), ...rest];
}

const matches = (node) =>
  typeof node === "string"
    ? []
    : node.tag === "mark"
      ? [textOf(node).toLowerCase()]
      : node.children.flatMap(matches);

function worth(block) {
  // Headings and properties match well, but say little.
  if (/^h\d$|properties/.test(block.tag)) return new Set(matches(block)).size / 2;
  const isProse = block.tag !== "pre" && SENTENCE_END.test(textOf(block));
  return new Set(matches(block)).size + (isProse ? SENTENCE_BONUS : 0.25);
}

function fromFirstMatch(node) {
  const first = node.children.findIndex((child) => matches(child).length);
  if (first < 0) return node;
  if (node.tag === "table") return { ...node, children: node.children.map(fromFirstMatch) };
  const rest = node.children.slice(first);
  if (LISTS.has(node.tag)) {
    return { ...node, children: rest, start: node.tag === "ol" ? (node.start ?? 1) + first : null };
  }
  const lead = [...node.children.slice(0, first).map(textOf).join("")];
  if (node.tag === "thead" || lead.length <= LEAD_CHARS) return node;
  const kept = lead.slice(-LEAD_CHARS / 2).join("");
  const cut =
    node.tag === "pre"
      ? `…\n${lead.slice(lead.lastIndexOf("\n") + 1).join("")}`
      : `… ${kept.replace(/^\w*\s/, "")}`;
  return { ...node, children: [cut, ...rest] };
}
