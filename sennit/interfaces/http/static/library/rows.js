// What the library's lists share: a row's actions, and turning pages.

import { amended } from "../shared/address.js";
import { session } from "../shared/api.js";
import { button, html } from "../shared/dom.js";
import { written } from "../shared/groups.js";
import { correct } from "./correct.js";
import { forget } from "./forget.js";

export const PAGE = 50;

export const forgetting = (request) => async () => (await forget(request)) && written();

export const actions = (name, correctable) =>
  session.canWrite &&
  html(
    "div",
    { class: "row-actions" },
    correctable && button("Correct", () => correct(name)),
    button("Forget", forgetting({ sources: [name] })),
  );

export const pageOf = (parameters) => Math.max(1, Math.trunc(Number(parameters.get("page"))) || 1);

export function pager(page, hasMore, label = `Page ${page}`) {
  const turn = (text, to, possible) =>
    html(
      "a",
      {
        class: "quiet",
        href: possible && amended({ page: to > 1 && to }),
        onclick: () => scrollTo(0, 0),
      },
      text,
    );
  return (
    (page > 1 || hasMore) &&
    html(
      "div",
      { class: "pager" },
      turn("‹ Previous", page - 1, page > 1),
      label,
      turn("Next ›", page + 1, hasMore),
    )
  );
}
