// What a view shows before anything was asked of it.

import { link } from "./address.js";
import { post, session } from "./api.js";
import { $, button, chips, empty, html } from "./dom.js";

const SUGGESTIONS = 8;

export async function welcome(signal) {
  const sources = await post("browse", {}, signal);
  if (!sources.total) return nothingIndexed();
  return empty(
    "What are you looking for?",
    html("p", {}, "A question, a name, a date or a symbol, in English or Chinese."),
    chips(titlesOf(sources, SUGGESTIONS).map((q) => [q, link("search", { q })])),
  );
}

export function titlesOf({ sources }, most) {
  const titled = sources.filter(({ kind, title }) => kind === "document" && title);
  return [...new Set(titled.map(({ title }) => title))].slice(0, most);
}

export const nothingIndexed = () =>
  empty(
    "Nothing is indexed yet",
    html(
      "p",
      {},
      "Run ",
      html("code", {}, "sennit index PATH"),
      session.canWrite ? ", or drop files on this page." : ".",
    ),
    session.canWrite && button("Choose files", () => $("files").click(), { class: "primary" }),
  );
