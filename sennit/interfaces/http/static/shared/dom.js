// Building the page. Strings only ever become text nodes or attribute values, never markup.

export const $ = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (name === "style")
      Object.assign(node.style, value); // The CSP forbids the attribute.
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Nested lists are flattened, and `false` and `null` left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return node;
}

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", class: "quiet", onclick, ...attributes }, label);

export const note = (text, tone = "warning") => html("p", { class: `note ${tone}` }, text);

/** Small grey facts, of which the empty ones are left out. */
export const facts = (...parts) =>
  html("p", { class: "muted facts" }, parts.flat().filter(Boolean).join(" · "));

export const panel = (title, remark, ...children) =>
  html(
    "div",
    { class: "card" },
    html("h2", {}, title, html("span", { class: "muted" }, remark)),
    children,
  );

export const empty = (title, ...rest) =>
  html("div", { class: "empty" }, html("h2", {}, title), rest);

export const chips = (links) =>
  html(
    "div",
    { class: "chips" },
    links.map(([text, href]) => html("a", { href }, text)),
  );

export function badge(id, n) {
  $(id).textContent = n;
  $(id).hidden = !n;
}

/** For a key: clicks the button with this action, if there is one. */
export const press = (within, action) => () =>
  within()?.querySelector(`[data-action=${action}]`)?.click();

export const narrow = matchMedia("(max-width: 940px)");
