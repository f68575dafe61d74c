// The group that the page works in, and what the key may do there.

import { redraw } from "./address.js";
import { getStatus, session } from "./api.js";
import { $, fill, html } from "./dom.js";

export async function loadStatus() {
  const status = await getStatus();
  const filled = Object.keys(status.groups);
  const names = [...new Set([...status.default_groups, ...filled, session.group].filter(Boolean))];
  const saved = localStorage.getItem("group");
  session.group ??= names.includes(saved)
    ? saved
    : (names.find((name) => filled.includes(name)) ?? names[0]);
  Object.assign(session, { canWrite: status.can_write, hasLlm: status.has_llm });
  if (JSON.stringify(session.groups) !== JSON.stringify(names)) {
    fill(
      $("group"),
      names.map((value) => html("option", { value }, value)),
    ).hidden = names.length < 2;
    $("group").value = session.group;
    session.groups = names;
  }
  $("add-files").hidden = !session.canWrite;
  return status;
}

/** Sources were added, corrected or forgotten, so whatever was kept of them is stale. */
export function written() {
  dispatchEvent(new Event("written"));
  redraw();
  loadStatus();
}

export function chooseGroup(name) {
  session.group = $("group").value = name;
  localStorage.setItem("group", name);
  redraw();
}

$("group").onchange = ({ target }) => chooseGroup(target.value);
