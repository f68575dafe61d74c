// Calls to the server, with the key and the group that the user chose.

import { $ } from "./dom.js";

export const session = { group: null, canWrite: false, hasLlm: false, groups: [] };
const UNREACHABLE = "The server cannot be reached. Check that “sennit serve” is still running.";
let signingIn;

export const get = (path, parameters, signal) =>
  json(`${path}?${new URLSearchParams({ group: session.group, ...parameters })}`, { signal });

export const post = (path, body, signal) => json(path, request(body, signal));

export const patch = (path, body) => json(path, { ...request(body), method: "PATCH" });

/** Of every group that the key reaches. */
export const getStatus = () => json("status", {});

/** Gives the event's id, by which it can be taken back. */
export async function record(event) {
  const id = event.id ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  await post("events", { events: [{ ...event, id }] });
  return id;
}

export function upload(files, ifExists) {
  const body = new FormData();
  for (const file of files) body.append("files", file);
  body.append("group", session.group);
  body.append("if_exists", ifExists);
  return json("files", { method: "POST", body });
}

/** Yields the name and the data of each server-sent event. */
export async function* events(path, body, signal) {
  const response = await send(path, request(body, signal));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => reader.read().catch(unreachable);
  let rest = "";
  for (let part = await next(); !part.done; part = await next()) {
    const blocks = (rest + part.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      yield [name, JSON.parse(data)];
    }
  }
}

const request = (body, signal) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify({ group: session.group, ...body }),
  signal,
});

async function send(path, options) {
  const key = sessionStorage.getItem("key");
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && (await (signingIn ??= signIn(key)))) return send(path, options);
  // Only a proxy answers with no detail.
  const { detail = UNREACHABLE, names } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status, names });
}

const json = async (path, options) => (await send(path, options)).json().catch(unreachable);

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
}

function signIn(refusedKey) {
  const dialog = $("sign-in");
  const field = dialog.querySelector("input");
  field.value = "";
  field.placeholder = refusedKey ? "That key was refused" : "sennit_…";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const key = field.checkValidity() ? field.value.trim() : "";
      sessionStorage.setItem("key", key);
      signingIn = null;
      resolve(key !== "");
    };
  });
}
