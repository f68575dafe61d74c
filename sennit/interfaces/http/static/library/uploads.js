// Adding files, from any view: by the button, or by dropping them on the page.

import { session, upload } from "../shared/api.js";
import { $, button, fill, html, note } from "../shared/dom.js";
import { written } from "../shared/groups.js";
import { failure, modal } from "../shared/notices.js";
import { count, sentence } from "../shared/words.js";

const tell = (...notes) => fill($("upload-notes"), notes);
const dismiss = () => button("Dismiss", () => tell());

async function add(files, ifExists = "refuse") {
  if (!files.length) return;
  tell(note([`Indexing ${count(files.length, "file")}…`, html("progress", {})], "plain"));
  try {
    report(await upload(files, ifExists));
    written();
  } catch (error) {
    if (error.status === 409) return choose(files, error.names);
    tell(failure(error, () => add(files, ifExists)));
  }
}

function report({ skipped, warnings, ...counts }) {
  const done = ["added", "updated", "unchanged"]
    .filter((what) => counts[what])
    .map((what) => `${counts[what]} ${what}`);
  tell(
    note([done.length ? `${done.join(", ")}.` : "Nothing was added.", dismiss()], "plain"),
    [...skipped.map(({ source, reason }) => `Skipped ${source}: ${reason}`), ...warnings].map(
      (text) => note(sentence(text)),
    ),
  );
}

function choose(files, names) {
  tell();
  const body = [
    html(
      "p",
      {},
      `Something different is already stored under ${names.length > 1 ? "these names" : "this name"}. Nothing has been added yet.`,
    ),
    html(
      "ol",
      { class: "rows" },
      names.map((name) => html("li", {}, name)),
    ),
  ];
  const choices = {
    "Keep both": () => void add(files, "keep_both"),
    Replace: () => void add(files, "replace"),
  };
  return modal("Replace, or keep both?", body, choices);
}

const carriesFiles = (event) => session.canWrite && event.dataTransfer.types.includes("Files");

$("add-files").onclick = () => $("files").click();
$("files").onchange = ({ target }) => {
  add([...target.files]);
  target.value = "";
};
addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  $("drop").hidden = false;
});
$("drop").ondragleave = () => ($("drop").hidden = true);
addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  $("drop").hidden = true;
  add([...event.dataTransfer.files]);
});
