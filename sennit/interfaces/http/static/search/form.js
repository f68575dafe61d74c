// The search form: its fields as an address and as options, and its place in the history.

import { go, here, link, submit } from "../shared/address.js";
import { $, badge } from "../shared/dom.js";
import { count } from "../shared/words.js";

const TYPING_MS = 300;
const LISTS = ["kinds", "folders", "tags", "people"];
const FILTERS = [...LISTS, "since", "until", "as_of", "fusion", "k"];
const DEFAULTS = { q: "", profile: "balanced", budget: "2000" };

const form = $("search-form");
const field = (name) => form.elements[name];
const value = (name) => field(name).value.trim();
let typing;

export const queryField = field("q");
export const query = () => value("q");

export function read(parameters) {
  clearTimeout(typing);
  for (const name of [...Object.keys(DEFAULTS), ...FILTERS]) {
    const given = parameters.get(name) ?? DEFAULTS[name] ?? "";
    if (field(name).value !== given) field(name).value = given;
  }
  describe();
}

export function address(more = {}) {
  const given = [...new FormData(form)].filter(([name, text]) => text && text !== DEFAULTS[name]);
  return link("search", [...given, ...Object.entries(more)]);
}

export function options() {
  const filter = {};
  for (const name of LISTS)
    filter[name] = value(name)
      .split(/\s*[,，]\s*/)
      .filter(Boolean);
  for (const name of ["since", "until"]) filter[name] = value(name) || null;
  return {
    profile: value("profile"),
    max_tokens: Number(value("budget")),
    k: value("k") ? Number(value("k")) : null,
    as_of: value("as_of") || null,
    fusion: value("fusion") || null,
    filter,
    neighbors: 1,
    render: true,
  };
}

/** Calls a refused field what the form calls it. */
export function inFormsWords(error) {
  const message = error.message.replace(/(?:field|option) '(?:filter\.)?(\w+)'/g, (whole, name) => {
    const label = field(name)?.closest?.("label")?.firstChild.textContent.trim();
    return label ? `“${label}”` : name === "query" || name === "question" ? "the query" : whole;
  });
  throw Object.assign(new Error(message), { status: error.status });
}

/** What was typed but never entered gives way to this. Anything else stays, for Back. */
export function commit(href) {
  const replace = isGrowing();
  settle();
  submit(href, { replace });
}

function settle() {
  if (history.state?.draft) history.replaceState(null, "");
}

/** Whether the query goes on from, or slightly corrects, one that is still being typed. */
function isGrowing() {
  const [last, now] = [here().parameters.get("q") ?? "", queryField.value];
  const shortened = last.startsWith(now) && 2 * now.length >= last.length;
  return Boolean(history.state?.draft) && (now.startsWith(last.slice(0, -1)) || shortened);
}

function onTyping({ target, isComposing }) {
  describe();
  clearTimeout(typing);
  // `precise` may call a paid model, so it waits for Enter.
  if (target !== queryField || isComposing || value("profile") === "precise") return;
  typing = setTimeout(() => {
    if (here().view === "search" && !here().open && address() !== location.hash)
      go(address(), { replace: isGrowing(), state: { draft: true } });
  }, TYPING_MS);
}

/** Another option for the same query is no new search, unless an answer would be lost. */
function onOption() {
  const { parameters } = here();
  go(address(), {
    replace: !parameters.has("ask") && (parameters.get("q") ?? "") === queryField.value,
  });
}

function describe() {
  $("budget-shown").value = count(Number(value("budget")), "token");
  badge("filter-count", FILTERS.filter(value).length);
}

form.onsubmit = (event) => {
  event.preventDefault();
  commit(address());
};
form.oninput = onTyping;
form.addEventListener("compositionend", onTyping);
form.onchange = ({ target }) => target === queryField || onOption();
$("results").addEventListener("focusin", settle);
$("show-filters").onclick = () => {
  $("filters").hidden = !$("filters").hidden;
  $("show-filters").ariaExpanded = String(!$("filters").hidden);
};
$("clear-filters").onclick = () => {
  for (const name of FILTERS) field(name).value = "";
  onOption();
};
