// The answer above the hits: as it streams, with its citations, and kept for Back and reload.

import { openSource } from "../shared/address.js";
import { events } from "../shared/api.js";
import { $, button, fill, html, note } from "../shared/dom.js";
import { failure } from "../shared/notices.js";
import { prose } from "../shared/prose.js";
import { placeOf, sentence } from "../shared/words.js";
import { reveal } from "./hits.js";

const KEPT = 10;
const heading = (...actions) => html("h2", {}, "Answer", actions);

/** Gives the whole answer. One that breaks off stays on show with the cause, and gives nothing. */
export async function stream(body, signal, askAgain) {
  const text = html("div", { class: "prose plain writing" });
  fill($("answer"), heading(), text).hidden = false;
  try {
    for await (const [name, data] of events("ask", body, signal)) {
      if (name === "answer") return data;
      if (name === "error") throw new Error(data.detail);
      text.append(data.text);
    }
    throw new Error("the server stopped answering");
  } catch (error) {
    if (signal.aborted || error.status < 500) throw error;
    if (text.hasChildNodes()) error.message = `The answer broke off. ${sentence(error.message)}`;
    text.classList.remove("writing");
    text.after(failure(error, askAgain));
  }
}

export function show(answer, askAgain) {
  function citation({ number, hit: id }) {
    const hit = answer.citations.find((cited) => cited.id === id);
    const open = () => reveal(id) || openSource(hit.source, { passage: hit.text });
    return button(number, open, { class: "citation", title: placeOf(hit) });
  }
  fill(
    $("answer"),
    heading(button("Ask again", askAgain)),
    html(
      "div",
      { class: "prose" },
      prose(answer.rendered_text, { source: answer.citations[0]?.source, citation }),
    ),
    answer.warnings.map((warning) => note(sentence(warning))),
  ).hidden = false;
}

export function offer(askAgain) {
  const why = "Answers are kept in the tab that asked, until the sources change.";
  fill(
    $("answer"),
    heading(button("Ask again", askAgain)),
    html("p", { class: "muted" }, why),
  ).hidden = false;
}

const stored = () => JSON.parse(sessionStorage.getItem("answers") ?? "[]");

export const kept = (key) => new Map(stored()).get(key);

export function keep(key, answer) {
  const latest = [...stored().filter(([other]) => other !== key), [key, answer]].slice(-KEPT);
  for (; latest.length; latest.shift()) {
    try {
      return sessionStorage.setItem("answers", JSON.stringify(latest));
    } catch (error) {
      if (error.name !== "QuotaExceededError") throw error;
    }
  }
}

// An answer may quote what has just been forgotten.
addEventListener("written", () => sessionStorage.removeItem("answers"));
