// Correcting a source that was added. One that comes from an indexed file is corrected there.

import { get, patch } from "../shared/api.js";
import { facts, html } from "../shared/dom.js";
import { written } from "../shared/groups.js";
import { modal, toast } from "../shared/notices.js";

const MINUTE_MS = 60_000;

const asText = { shown: (value) => value ?? "", sent: (text) => text.trim() || null };
const asList = {
  shown: (tags) => tags.join(", "),
  sent: (text) =>
    text
      .split(/[,，]/)
      .map((tag) => tag.trim())
      .filter(Boolean),
};
const asTime = {
  type: "datetime-local",
  shown: localTime,
  sent: (text) => (text ? new Date(text).toISOString() : null),
};
const FIELDS = {
  text: { label: "Text", ofRecord: true, ...asText },
  title: { label: "Title", ...asText },
  tags: { label: "Tags", ...asList },
  speaker: { label: "Said by", ofRecord: true, ...asText },
  time: { label: "Said at", ofRecord: true, ...asTime },
  expires: { label: "Erase it at", ...asTime },
};

export const isCorrectable = ({ path }) => !path;

export async function correct(source) {
  const path = `records/${encodeURIComponent(source)}`;
  const stored = await get(path);
  const isRecord = stored.kind === "record";
  const inputs = Object.entries(FIELDS)
    .filter(([, { ofRecord }]) => isRecord || !ofRecord)
    .map(([name, { type, shown }]) => {
      const input =
        name === "text"
          ? html("textarea", { name, rows: 6, required: true })
          : html("input", { name, type });
      input.value = shown(stored[name]);
      return { name, input, before: input.value };
    });
  async function save() {
    const edited = inputs.filter(({ input, before }) => input.value !== before);
    if (!edited.length) return;
    await patch(
      path,
      Object.fromEntries(edited.map(({ name, input }) => [name, FIELDS[name].sent(input.value)])),
    );
    toast("Corrected.");
    written();
  }
  const body = [
    facts(source, !isRecord && "To change what it says, add it again."),
    html(
      "div",
      { class: "fields" },
      inputs.map(({ name, input }) => html("label", {}, FIELDS[name].label, input)),
    ),
  ];
  return modal(`Correct this ${stored.kind}`, body, { Save: save });
}

function localTime(time) {
  if (!time) return "";
  const date = new Date(time);
  return new Date(date - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}
