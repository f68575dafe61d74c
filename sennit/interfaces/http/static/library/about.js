// What is known about a user: their own statements, and the facts in their group.

import { amended, link, openSource } from "../shared/address.js";
import { get, post, session } from "../shared/api.js";
import { $, button, empty, facts, html, panel } from "../shared/dom.js";
import { chooseGroup, loadStatus } from "../shared/groups.js";
import { painter } from "../shared/notices.js";
import { count, day } from "../shared/words.js";
import { actions, forgetting, PAGE } from "./rows.js";

const USER = "user:";
const [MAX_STATEMENTS, MAX_USERS] = [1000, 30];
const paint = painter($("about"));

export const show = (parameters) =>
  paint(async (signal) => {
    const [said, known] = await Promise.all([
      get("about", { limit: MAX_STATEMENTS }, signal),
      post("browse", { kinds: "fact", limit: PAGE }, signal),
      loadStatus(),
    ]);
    const speakers = [...new Set(said.map(({ speaker }) => speaker))];
    const who = speakers.includes(parameters.get("who")) && parameters.get("who");
    const theirs = said.filter(({ speaker }) => !who || speaker === who);
    return [
      users(),
      speakers.length > 1 &&
        html(
          "div",
          { class: "chips" },
          speakers.map((name) => speakerChip(name, name === who)),
        ),
      statements(
        "Tastes, constraints and instructions",
        "recalled whenever they bear on a request",
        theirs.filter((s) => s.standing),
      ),
      statements(
        "Other things they said of themselves",
        "latest first",
        theirs.filter((s) => !s.standing),
      ),
      said.length === MAX_STATEMENTS &&
        facts(`These are the first ${MAX_STATEMENTS.toLocaleString()}. Sources has every turn.`),
      !said.length &&
        empty(
          "Nobody has told of themselves here",
          html(
            "p",
            {},
            "When an agent remembers a conversation, what its user says of themselves shows up on this page.",
          ),
        ),
      factsPanel(known),
      session.canWrite &&
        button(`Forget everything in “${session.group}”…`, forgetting({ all: true }), {
          class: "quiet erase-all",
        }),
    ];
  });

/** An agent keeps each user's memory in a group of their own. */
function users() {
  const groups = session.groups.filter((name) => name.startsWith(USER)).slice(0, MAX_USERS);
  const chip = (name) =>
    button(name.slice(USER.length), () => chooseGroup(name), {
      class: null,
      "aria-current": name === session.group && "true",
    });
  return (
    groups.length > 0 &&
    html("div", { class: "chips" }, html("span", { class: "muted" }, "Users"), groups.map(chip))
  );
}

const speakerChip = (name, chosen) =>
  html("a", { href: amended({ who: !chosen && name }), "aria-current": chosen && "true" }, name);

function statements(title, remark, said) {
  const row = ({ id, source, text, speaker, time }) =>
    html(
      "li",
      {},
      html(
        "div",
        {},
        button(text, () => openSource(source, { passage: text }), { class: "title" }),
        facts(speaker, day(time), source),
      ),
      actions(id, id === source),
    );
  return said.length > 0 && panel(title, remark, html("ol", { class: "rows" }, said.map(row)));
}

function factsPanel({ sources, total }) {
  const row = ({ source, opening }) =>
    html(
      "li",
      {},
      html(
        "div",
        {},
        button(opening, () => openSource(source), { class: "title" }),
      ),
      actions(source, false),
    );
  const all =
    total > sources.length &&
    html("a", { class: "quiet", href: link("library", { kinds: "fact" }) }, "See them all");
  return (
    total > 0 &&
    panel("Facts", count(total, "fact"), html("ol", { class: "rows" }, sources.map(row)), all)
  );
}
