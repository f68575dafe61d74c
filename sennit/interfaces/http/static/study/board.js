// A preview of a review board, to download as a JSON Canvas file.

import { link, submit } from "../shared/address.js";
import { post, session } from "../shared/api.js";
import { $, button, empty, facts, html, note } from "../shared/dom.js";
import { painter } from "../shared/notices.js";
import { count, sentence } from "../shared/words.js";
import { drawing } from "./canvas.js";

const form = $("board-form");
const paint = painter($("board-preview"));
let asked = false;

export function show(parameters) {
  const fields = [...form.querySelectorAll("[name]")];
  for (const field of fields) field.value = parameters.get(field.name) ?? "";
  const wanted = asked || !session.hasLlm;
  asked = false;
  return paint(async (signal) => {
    // An address alone never calls the LLM, which may cost money.
    if (!wanted)
      return empty(
        "A board of what is weak or due",
        html("p", {}, "Preview asks the LLM for a question on each card."),
      );
    const request = Object.fromEntries(
      fields.map(({ name, value }) => [name, value.trim() || null]),
    );
    return preview(await post("board", { ...request, render: true }, signal));
  });
}

function preview(board) {
  if (!board.cards.length) {
    return empty(
      "Nothing is weak or due here",
      html("p", {}, "A board gathers the cards that are due, or that you found hard."),
    );
  }
  const { legend, picture, controls } = drawing(board);
  return [
    board.warnings.map((warning) => note(sentence(warning))),
    html(
      "div",
      { class: "toolbar" },
      facts(
        count(board.cards.length, "card"),
        count(board.canvas.edges.length, "link"),
        "save it in your vault to study it in Obsidian",
      ),
      controls,
      button("Download", () => download(board.canvas), { class: null }),
    ),
    picture,
    legend,
  ];
}

function download(canvas) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(canvas, null, "\t")]));
  html("a", { href, download: `Review ${new Date().toLocaleDateString("sv")}.canvas` }).click();
  URL.revokeObjectURL(href);
}

form.onsubmit = (event) => {
  event.preventDefault();
  const href = link(
    "board",
    [...new FormData(form)].filter(([, value]) => value.trim()),
  );
  asked = true;
  submit(href);
};
