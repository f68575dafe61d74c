// The search view: a result or an answer for the form's address.

import { post, session } from "../shared/api.js";
import { $, button, facts, fill, note } from "../shared/dom.js";
import { painter, toast } from "../shared/notices.js";
import { count, percent, sentence } from "../shared/words.js";
import * as answers from "./answer.js";
import * as form from "./form.js";
import * as hits from "./hits.js";
import { loadVotes } from "./votes.js";
import { welcome } from "../shared/welcome.js";

const paint = painter($("search-notes"));
let asking = false;
let context;

export const keys = { ...hits.keys, c: copyContext };

export function show(parameters) {
  form.read(parameters);
  const draw = !form.query() ? invite : !parameters.has("ask") ? search : asking ? ask : recall;
  asking = false;
  $("answer").hidden = true;
  return paint((signal) => draw(signal).catch(form.inFormsWords));
}

function invite(signal) {
  form.queryField.focus();
  $("results").hidden = true;
  context = "";
  return welcome(signal);
}

async function search(signal) {
  const started = performance.now();
  const result = await post("search", { query: form.query(), ...form.options() }, signal);
  await present(result, signal, performance.now() - started);
  return result.warnings.map((warning) => note(sentence(warning)));
}

const answerKey = () => session.group + form.address();

async function ask(signal) {
  const [started, key] = [performance.now(), answerKey()];
  fill($("search-notes"));
  fill($("summary"));
  hits.show({ hits: [] });
  $("results").hidden = false;
  const answer = await answers.stream(
    { question: form.query(), ...form.options() },
    signal,
    startAsking,
  );
  if (!answer) return;
  answers.keep(key, answer);
  return presentAnswer(answer, signal, performance.now() - started);
}

/** An address alone never calls the LLM, which may cost money. */
async function recall(signal) {
  const kept = answers.kept(answerKey());
  if (kept) return presentAnswer(kept, signal);
  answers.offer(startAsking);
  return search(signal);
}

async function presentAnswer(answer, signal, ms) {
  await present({ ...answer.result, rendered: answer.rendered }, signal, ms);
  answers.show(answer, startAsking);
}

async function present(result, signal, ms) {
  await loadVotes(result.query, signal);
  context = result.context;
  $("results").hidden = false;
  const [one, many] = result.found ? ["hit", "hits"] : ["near miss", "near misses"];
  fill(
    $("summary"),
    facts(
      result.hits.length > 0 && count(result.hits.length, one, many),
      result.found && [count(result.tokens, "token"), `confidence ${percent(result.confidence)}`],
      ms && `${Math.round(ms)} ms${result.trace.cached ? ", cached" : ""}`,
    ),
    context !== "" && button("Copy context", copyContext, { title: "As an agent gets it (c)" }),
  );
  hits.show(result);
}

function startAsking() {
  if (!form.query()) return form.queryField.focus();
  asking = true;
  form.commit(form.address({ ask: 1 }));
}

async function copyContext() {
  if (!context) return;
  if (!navigator.clipboard)
    return toast("The browser allows copying only over HTTPS or on localhost.");
  await navigator.clipboard.writeText(context);
  toast("Copied the cited context.");
}

form.queryField.onkeydown = (event) => {
  if (event.isComposing) return;
  if (event.key === "Enter" && event.shiftKey) startAsking();
  else if (event.key === "ArrowDown") hits.focus();
  else return;
  event.preventDefault();
  event.stopPropagation();
};
$("ask").onclick = startAsking;
