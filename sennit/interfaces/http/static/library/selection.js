// The sources that are ticked. They stay so from page to page, until the filter changes.

import { post } from "../shared/api.js";
import { button, fill, html } from "../shared/dom.js";
import { count } from "../shared/words.js";

const [MAX_PAGE, MAX_ITEMS] = [1000, 10_000]; // The server's limits.

export class Selection {
  #names = new Set();
  #boxes = new Map();
  #request;
  #drawBar;

  constructor(request) {
    this.#request = request;
  }

  isFor(request) {
    return JSON.stringify(request) === JSON.stringify(this.#request);
  }

  box(name) {
    const onchange = ({ target }) => this.#tick([name], target.checked);
    const input = html("input", {
      type: "checkbox",
      "aria-label": `Select ${name}`,
      checked: this.#names.has(name),
      onchange,
    });
    this.#boxes.set(name, input);
    return html("label", { class: "tick" }, input);
  }

  /** For one page of names, out of `total`. */
  bar(page, total, forget) {
    const onchange = ({ target }) => this.#tick(page, target.checked);
    const all = html("input", { type: "checkbox", "aria-label": "Select this page", onchange });
    const rest = html("div", {});
    this.#drawBar = () => {
      const [n, here] = [this.#names.size, page.filter((name) => this.#names.has(name)).length];
      all.checked = here === page.length;
      all.indeterminate = here > 0 && !all.checked;
      fill(
        rest,
        html(
          "span",
          { class: "muted" },
          n ? `${n.toLocaleString()} selected` : count(total, "source"),
        ),
        n > 0 &&
          n < total &&
          total <= MAX_ITEMS &&
          button(`All ${total.toLocaleString()}`, () => this.#tickAll(total)),
        n > 0 &&
          button("Forget…", () => forget([...this.#names]), {
            class: "danger",
          }),
      );
    };
    this.#drawBar();
    return html("div", { class: "selection" }, html("label", { class: "tick" }, all), rest);
  }

  #tick(names, ticked) {
    for (const name of names) {
      this.#names[ticked ? "add" : "delete"](name);
      if (this.#boxes.has(name)) this.#boxes.get(name).checked = ticked;
    }
    this.#drawBar();
  }

  async #tickAll(total) {
    for (let offset = 0; offset < total; offset += MAX_PAGE) {
      const { sources } = await post("browse", { ...this.#request, limit: MAX_PAGE, offset });
      this.#tick(
        sources.map(({ source }) => source),
        true,
      );
    }
  }
}
