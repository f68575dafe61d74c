// Where the user is. A view's state lives in the address, after the #, so Back and reload keep it.

export function here() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const parameters = new URLSearchParams(query);
  const open = parameters.get("open");
  parameters.delete("open");
  return { view: view || "search", parameters, open };
}

export function link(view, parameters = {}) {
  const query = String(new URLSearchParams(parameters));
  return query ? `#${view}?${query}` : `#${view}`;
}

/** This view, with these parameters changed. An empty value removes one. */
export function amended(changes) {
  const { view, parameters } = here();
  return link(
    view,
    Object.entries({ ...Object.fromEntries(parameters), ...changes }).filter(([, value]) => value),
  );
}

export function go(href, { replace = false, state = null } = {}) {
  history[replace || href === location.hash ? "replaceState" : "pushState"](state, "", href);
  dispatchEvent(new Event("hashchange"));
}

/** `at` may hold the `passage` to show, the `query` to mark, or a `link` in the source to follow. */
export function openSource(source, at = {}) {
  const { open } = here();
  const depth = history.state?.depth;
  // Close goes back this far. A source that was opened by its address has nothing to go back to.
  history.pushState({ ...at, depth: open ? depth && depth + 1 : 1 }, "", amended({ open: source }));
  dispatchEvent(new Event("hashchange"));
}

/** A form was sent: the same address again asks the server again. */
export const submit = (href, options) => (href === location.hash ? redraw() : go(href, options));

/** Draws the view again from the server. */
export const redraw = () => dispatchEvent(new Event("redraw"));
