// The user's votes for the query on show. Each is on one passage, and can be taken back.

import { openSource, redraw } from "../shared/address.js";
import { post, record, session } from "../shared/api.js";
import { button, facts, html, panel } from "../shared/dom.js";
import { toast } from "../shared/notices.js";
import { clipped, placeOf } from "../shared/words.js";

const KINDS = { helpful: "Helpful", unhelpful: "Unhelpful" };
const OPENING_CHARS = 90;
let query;
let votes = []; // Latest first.

export async function loadVotes(asked, signal) {
  const found = await post(
    "activity",
    { query: asked, kinds: Object.keys(KINDS), limit: 1000 },
    signal,
  );
  signal?.throwIfAborted();
  [query, votes] = [asked, found];
}

const covers = ({ event, passage }, hit) =>
  event.chunk
    ? passage?.id === hit.id.split("#")[0]
    : (event.source ?? event.concept) === hit.source;

const same = ({ event: a }, { event: b }) =>
  a.source === b.source && a.chunk === b.chunk && a.concept === b.concept;

/** Earlier votes on the same passage go too, or the one before would stand again. */
const takeBack = (vote) =>
  post("retract", { ids: votes.filter((v) => same(v, vote)).map((v) => v.event.id) });

export function voteButtons(hit, onVote) {
  const standing = () => votes.find((vote) => covers(vote, hit));
  async function vote(kind) {
    if (buttons.ariaBusy) return;
    buttons.ariaBusy = "true";
    try {
      const undoing = standing()?.event.kind === kind;
      await (undoing ? takeBack(standing()) : record({ kind, source: hit.id, query }));
      await loadVotes(query);
      toast(
        undoing
          ? "The vote was taken back."
          : `This passage will rank ${kind === "helpful" ? "higher" : "lower"} for this search.`,
      );
      onVote();
    } finally {
      buttons.ariaBusy = null;
    }
  }
  const buttons = html(
    "span",
    { class: "votes" },
    Object.entries(KINDS).map(([kind, label]) =>
      button(label, () => vote(kind), { "data-action": kind }),
    ),
  );
  return buttons;
}

export function showVote(item, hit) {
  const kind = votes.find((vote) => covers(vote, hit))?.event.kind;
  for (const own of item.querySelectorAll(".votes button"))
    own.ariaPressed = String(own.dataset.action === kind);
}

/** What a vote has pushed off the list could otherwise never be taken back from here. */
export function votedDown(hits) {
  const fallen = votes.filter(
    (vote) =>
      vote.event.kind === "unhelpful" &&
      (vote.passage || !vote.event.chunk) &&
      votes.find((other) => same(other, vote)) === vote &&
      !hits.some((hit) => covers(vote, hit)),
  );
  const row = (vote) => {
    const { event, title, passage } = vote;
    return html(
      "li",
      {},
      html(
        "div",
        {},
        button(title, () => openSource(event.source, { passage: passage?.text }), {
          class: "title",
          disabled: !event.source,
        }),
        passage && facts(placeOf(passage), clipped(passage.text, OPENING_CHARS)),
      ),
      session.canWrite && button("Take back", () => takeBack(vote).then(redraw)),
    );
  };
  return (
    fallen.length > 0 &&
    panel(
      "You marked these unhelpful",
      "so they fell off the list",
      html("ol", { class: "rows" }, fallen.map(row)),
    )
  );
}
