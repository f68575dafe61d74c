// Numbers, times and places as a person says them.

const UNITS = { year: 31_557_600, month: 2_629_800, day: 86_400, hour: 3600, minute: 60 };
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;

export const percent = (share) => `${Math.round(share * 100)}%`;

export const milliseconds = (ms) => `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The server writes its messages as clauses. */
export const sentence = (text) => capitalized(text) + (/[.?!]$/.test(text) ? "" : ".");

export const clipped = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** The date in the home's zone, which is how the server writes times. */
export const day = (time) => time?.slice(0, 10) ?? "";

function inUnits(seconds) {
  const unit =
    Object.keys(UNITS).find((name) => Math.abs(seconds) >= UNITS[name] * 0.96) ?? "minute";
  return [Math.round(seconds / UNITS[unit]), unit];
}

export const duration = (seconds) => count(...inUnits(seconds));

export function fromNow(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [n, unit] = inUnits(seconds);
  return n ? relative.format(n, unit) : seconds > 1 ? "in a moment" : "just now";
}

/** A hit's source, with its label, page or lines. */
export function placeOf(hit) {
  const lines = hit.lines ? `:${[...new Set(hit.lines)].join("–")}` : "";
  const part = [hit.label, hit.page && `p.${hit.page}`].filter(Boolean).join(" ");
  return hit.source + (part ? ` ${part}` : lines);
}
