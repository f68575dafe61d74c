// All that is stored: narrowed by words, labels and dates, and chosen to be forgotten.

import { amended, go, here, link, openSource } from "../shared/address.js";
import { post, session } from "../shared/api.js";
import { $, button, empty, facts, fill, html, narrow } from "../shared/dom.js";
import { painter } from "../shared/notices.js";
import { nothingIndexed } from "../shared/welcome.js";
import { count, day } from "../shared/words.js";
import { isCorrectable } from "./correct.js";
import { labels } from "./labels.js";
import { actions, forgetting, PAGE, pageOf, pager } from "./rows.js";
import { Selection } from "./selection.js";

const TYPING_MS = 300;
const form = $("library-form");
const paint = painter($("sources"));
let selection, typing;

export function show(parameters) {
  for (const field of form.elements) {
    const given = parameters.get(field.name) ?? "";
    if (field.value !== given) field.value = given;
  }
  const [request, page] = [requestOf(parameters), pageOf(parameters)];
  if (!selection?.isFor(request)) selection = new Selection(request);
  return paint(async (signal) => {
    const order = { oldest_first: parameters.has("order"), limit: PAGE, offset: (page - 1) * PAGE };
    const listing = await post("browse", { ...request, ...order }, signal);
    const pages = Math.ceil(listing.total / PAGE);
    if (page > Math.max(pages, 1))
      return go(amended({ page: pages > 1 && pages }), { replace: true });
    fill($("labels"), labels(listing, parameters));
    if (!listing.total) return nothingFound(parameters);
    return [list(listing), pager(page, page < pages, `Page ${page} of ${pages}`)];
  });
}

function requestOf(parameters) {
  const given = (name) => parameters.get(name) ?? undefined;
  const filtered = ["folders", "tags", "people", "parents", "since", "until"];
  const filter = Object.fromEntries(filtered.map((name) => [name, given(name)]));
  return { group: session.group, words: given("words"), kinds: given("kinds"), filter };
}

const nothingFound = (parameters) =>
  [...parameters.keys()].some((name) => name !== "order")
    ? empty(
        "Nothing matches",
        html("a", { class: "quiet", href: link("library") }, "Show everything"),
      )
    : nothingIndexed();

function list({ sources, total }) {
  const heading = session.canWrite
    ? selection.bar(
        sources.map(({ source }) => source),
        total,
        (names) => forgetting({ sources: names })(),
      )
    : facts(count(total, "source"));
  return html("div", { class: "card" }, heading, html("ol", { class: "rows" }, sources.map(row)));
}

function row(info) {
  const { source, title, opening, kind, speaker, time, expires } = info;
  const words = form.elements.words.value;
  return html(
    "li",
    { class: "source" },
    session.canWrite && selection.box(source),
    html(
      "div",
      {},
      button(title || opening || source, () => openSource(source, { query: words }), {
        class: title ? "title named" : "title",
      }),
      title !== "" && html("p", { class: "opening" }, opening),
      facts(kind, speaker, day(time), expires && `expires ${day(expires)}`, source),
    ),
    actions(source, isCorrectable(info)),
  );
}

function narrowDown() {
  clearTimeout(typing);
  if (here().view === "library" && !here().open)
    go(amended({ ...Object.fromEntries(new FormData(form)), page: null }), { replace: true });
}

form.onsubmit = (event) => {
  event.preventDefault();
  narrowDown();
};
$("library").oninput = ({ target }) => {
  if (target.form !== form) return;
  clearTimeout(typing);
  typing = setTimeout(narrowDown, TYPING_MS);
};
$("narrowing").open = !narrow.matches;
addEventListener("written", () => (selection = null));
