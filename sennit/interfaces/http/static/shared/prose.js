// The server's trees of nodes as elements. Only the tags named here are ever made.

import { link, openSource } from "./address.js";
import { html } from "./dom.js";

const AS_THEY_ARE = new Set(
  "p ul ol li blockquote pre code table thead tbody tr th td hr br em strong s u mark".split(" "),
);
const HEADINGS = { h1: "h4", h2: "h5", h3: "h6", h4: "h6", h5: "h6", h6: "h6" };

/** `source` is where the text stands, and `citation` makes the element for one. */
export function prose(nodes, { source = "", citation } = {}) {
  function element(node) {
    if (typeof node === "string") return node;
    const children = node.children.map(element);
    const made = (tag, more) =>
      html(tag, { "data-found": node.found, start: node.start, ...more }, children);
    switch (node.tag) {
      case "a":
        return made("a", {
          href: node.href,
          title: node.href,
          target: "_blank",
          rel: "noopener noreferrer",
        });
      case "page":
        return made("a", { href: link("search", { q: node.link }), onclick: follow(node.link) });
      case "citation":
        return citation(node);
      case "image":
        return made("span", { class: "image", title: "Pictures are not loaded" });
      case "plain":
      case "properties":
        return made("p", { class: node.tag });
      case "table":
        return html("div", { class: "scrolls" }, made("table"));
      default:
        return made(AS_THEY_ARE.has(node.tag) ? node.tag : (HEADINGS[node.tag] ?? "span"));
    }
  }
  const follow = (page) => (event) => {
    if (!source || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    openSource(source, { link: page });
  };
  return nodes.map(element);
}

export const textOf = (node) =>
  typeof node === "string" ? node : node.children.map(textOf).join("");
