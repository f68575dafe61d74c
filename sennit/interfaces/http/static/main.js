// Shows the view that the address names, and hands each key to it.

import * as graph from "./graph/view.js";
import * as about from "./library/about.js";
import * as activity from "./library/activity.js";
import * as reader from "./library/reader.js";
import * as library from "./library/sources.js";
import "./library/uploads.js";
import * as search from "./search/view.js";
import { go, here, link, redraw } from "./shared/address.js";
import { session } from "./shared/api.js";
import { $, fill } from "./shared/dom.js";
import { loadStatus } from "./shared/groups.js";
import { failure, toast } from "./shared/notices.js";
import { switchTheme } from "./shared/theme.js";
import { sentence } from "./shared/words.js";
import * as status from "./status/view.js";
import * as board from "./study/board.js";
import { countDue } from "./study/cards.js";
import * as review from "./study/review.js";

const VIEWS = { search, library, about, activity, graph, review, board, status };
const TABS = { about: "library", activity: "library", board: "review" };
const VIEW_KEYS = { s: "search", l: "library", g: "graph", r: "review", i: "status" };
const TYPED_IN = "textarea, select, input:not([type=checkbox], [type=radio], [type=range])";
let current = "search";
let shown;

const tab = (name) => document.querySelector(`.bar [data-view=${name}]`);

function route() {
  if (!session.group) return;
  const { view, parameters, open } = here();
  const before = current;
  current = Object.hasOwn(VIEWS, view) ? view : "search";
  if (current !== before) scrollTo(0, 0);
  const [address, section] = [link(current, parameters), TABS[current] ?? current];
  for (const name of Object.keys(VIEWS)) $(name).hidden = name !== current;
  for (const nav of document.querySelectorAll("[data-tab]"))
    nav.hidden = nav.dataset.tab !== section;
  for (const anchor of document.querySelectorAll("nav a")) {
    const wanted = anchor.closest(".bar") ? section : current;
    anchor.ariaCurrent = anchor.dataset.view === wanted ? "page" : null;
    // Coming back to a view finds it as it was left. A review goes on with what is due.
    if (anchor.dataset.view === current && current !== "review") anchor.href = address;
  }
  if (shown !== address) {
    shown = address;
    document.title = `${parameters.get("q") ?? $(current).ariaLabel} · Sennit`;
    VIEWS[current].show(parameters);
  }
  reader.show(open);
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  if (target.matches(TYPED_IN)) {
    if (key !== "Escape") return;
    event.preventDefault();
    target.blur();
    return;
  }
  if (target.matches("button, a, input, summary") && [" ", "Enter"].includes(key)) return;
  if (target.matches("input") && key.startsWith("Arrow")) return;
  const common = { "/": focusQuery, "?": () => $("keys").showModal(), t: switchTheme };
  const action =
    VIEWS[current].keys?.[key] ??
    common[key] ??
    (VIEW_KEYS[key] && (() => go(tab(VIEW_KEYS[key]).hash)));
  if (!action) return;
  event.preventDefault();
  action();
}

function focusQuery() {
  const field = () => $(current).querySelector("input[type=search]");
  if (!field()) go(tab("search").hash);
  field().focus();
  field().select();
}

async function start() {
  try {
    await loadStatus();
    fill($("trouble"));
    redraw();
  } catch (error) {
    fill($("trouble"), failure(error, start));
  }
}

$("theme").onclick = switchTheme;
$("show-keys").onclick = () => $("keys").showModal();
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
addEventListener("redraw", () => {
  shown = null;
  route();
  if (current !== "review") countDue();
});
addEventListener("unhandledrejection", ({ reason }) => toast(sentence(reason.message)));
start();
