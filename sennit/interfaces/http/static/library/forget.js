// Forgetting, always after a preview of all that would go.

import { post } from "../shared/api.js";
import { facts, html, note } from "../shared/dom.js";
import { modal, toast } from "../shared/notices.js";
import { count, day, sentence } from "../shared/words.js";

const LISTED = 200;

/** `request` names `sources`, or asks for `all`. Gives true once they are gone. */
export async function forget(request) {
  const { forgotten, echoes, warnings } = await post("forget", { ...request, dry_run: true });
  const along = forgotten.length - (request.sources?.length ?? Infinity);
  const body = [
    html("p", {}, "This erases the text, with its votes and reviews. It cannot be undone."),
    along > 0 &&
      note(
        `That includes ${along.toLocaleString()} more than you chose: a reply goes with its turn, and a part with its whole.`,
      ),
    forgotten.some(({ path }) => path) &&
      facts(
        "Your files are left as they are, and stay out of the index until you index them by name.",
      ),
    html("ol", { class: "rows" }, forgotten.slice(0, LISTED).map(row)),
    forgotten.length > LISTED && facts(`and ${(forgotten.length - LISTED).toLocaleString()} more`),
    echoes.length > 0 && [
      html("h3", {}, "These turns stay, but have some of the same rare words"),
      html("ol", { class: "rows" }, echoes.map(echo)),
    ],
    warnings.map((warning) => note(sentence(warning))),
  ];
  async function erase() {
    const report = await post("forget", request);
    toast(
      [`Forgot ${count(report.forgotten.length, "item")}.`, ...report.warnings.map(sentence)].join(
        " ",
      ),
    );
  }
  let widened = false;
  const choices = { Forget: erase };
  if (echoes.length) choices["Include those"] = () => (widened = true);
  const chosen = await modal(`Forget ${count(forgotten.length, "item")}?`, body, choices, "danger");
  return widened
    ? forget({ sources: [...request.sources, ...echoes.map(({ id }) => id)] })
    : chosen;
}

const row = ({ source, title, opening, speaker, time }) =>
  html(
    "li",
    {},
    html("div", {}, [title, opening].filter(Boolean).join(": "), facts(speaker, day(time), source)),
  );

const echo = ({ source, speaker, time, words }) =>
  html("li", {}, html("div", {}, words.join(", "), facts(speaker, day(time), source)));
