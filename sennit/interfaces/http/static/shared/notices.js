// Telling the user what happened: toasts, dialogs, and failures in place of a view.

import { redraw } from "./address.js";
import { $, button, fill, html } from "./dom.js";
import { sentence } from "./words.js";

const [TOAST_MS, UNDO_MS] = [3500, 8000];
let toastTimer;

export function toast(text, undo) {
  const hide = () => $("toast").hidePopover();
  hide(); // Shown anew, it lies above any dialog.
  fill($("toast"), text, undo && button("Undo", () => (hide(), undo()))).showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, undo ? UNDO_MS : TOAST_MS);
}

export const failure = (error, retry) =>
  html(
    "div",
    { class: "note error failure", role: "alert" },
    html("span", {}, sentence(error.message)),
    retry &&
      !(error.status >= 402 && error.status < 500) &&
      button("Try again", retry, { class: null }),
  );

/** Gives a function that fills the element with what `draw` gives, in place of any earlier one. */
export function painter(element) {
  let running;
  return async (draw) => {
    running?.abort();
    const { signal } = (running = new AbortController());
    element.ariaBusy = "true";
    const drawn = await draw(signal).catch((error) => failure(error, redraw));
    if (!signal.aborted) fill(element, drawn).ariaBusy = "false";
  };
}

/**
 * Opens a dialog with a button for each of `choices`, which maps a label to what it does. The first
 * is what Enter does. Gives true once one has succeeded; a failure is shown, and the dialog stays.
 */
export async function modal(title, body, choices, tone = "primary") {
  // A double click asks twice.
  if ([...document.querySelectorAll(".modal[open]")].some((open) => open.ariaLabel === title))
    return false;
  const [problem, labels] = [html("div", {}), Object.keys(choices)];
  const fields = html(
    "fieldset",
    {},
    html("div", { class: "body" }, body),
    problem,
    html(
      "div",
      { class: "choices" },
      button("Cancel", () => dialog.close(), { class: null, autofocus: tone === "danger" }),
      labels.map((value, i) => html("button", { value, class: i ? null : tone }, value)),
    ),
  );
  async function onsubmit(event) {
    event.preventDefault();
    fields.disabled = true;
    try {
      await choices[event.submitter.value]();
      done(true);
      dialog.close();
    } catch (error) {
      fill(problem, failure(error));
    }
    fields.disabled = false;
  }
  const { promise, resolve: done } = Promise.withResolvers();
  const oncancel = (event) => fields.disabled && event.preventDefault();
  const onclose = () => (dialog.remove(), fields.disabled || done(false));
  const dialog = html(
    "dialog",
    { class: "modal", "aria-label": title, oncancel, onclose },
    html("form", { onsubmit }, html("h2", {}, title), fields),
  );
  document.body.append(dialog);
  dialog.showModal();
  return promise;
}
