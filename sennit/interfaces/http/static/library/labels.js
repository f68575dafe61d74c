// The labels beside the list of sources. Each narrows it, and lets go when pressed again.

import { amended } from "../shared/address.js";
import { button, facts, html } from "../shared/dom.js";

const HEADINGS = {
  kinds: "Kind",
  folders: "Folder",
  tags: "Tag",
  people: "Person",
  parents: "Part of",
};
const FIRST_SHOWN = 8;

export const labels = ({ labels: counts, counted, total }, parameters) => [
  Object.keys(HEADINGS).map((name) => section(name, counts[name] ?? [], parameters.get(name))),
  counted < total && facts(`Counted in the first ${counted.toLocaleString()}.`),
];

function section(name, counts, chosen) {
  const chip = ([value, n]) =>
    html(
      "a",
      {
        href: amended({ [name]: value !== chosen && value, page: null }),
        title: value,
        "aria-current": value === chosen && "true",
      },
      `${name === "folders" ? value.split("/").at(-1) : value} `,
      html("span", { class: "muted" }, value === chosen ? "✕" : n.toLocaleString()),
    );
  const chips = [
    ...(chosen ? [[chosen]] : []),
    ...counts.filter(([value]) => value !== chosen),
  ].map(chip);
  const rest = chips.splice(FIRST_SHOWN);
  const more = rest.length > 0 && button(`${rest.length} more`, () => more.replaceWith(...rest));
  return (
    chips.length > 0 && [
      html("h3", {}, HEADINGS[name]),
      html("div", { class: "chips" }, chips, more),
    ]
  );
}
