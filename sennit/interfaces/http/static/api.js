// Calls to the server, with the key and the group that the user chose.

import { $ } from "./dom.js";

export const session = { group: null, canWrite: false };
let signingIn;

export async function get(path, parameters = {}) {
  return (await send(`${path}?${new URLSearchParams(parameters)}`, {})).json();
}

export async function post(path, body, signal) {
  return (await send(path, request(body, signal))).json();
}

export async function upload(files, ifExists) {
  const body = new FormData();
  for (const file of files) body.append("files", file);
  body.append("group", session.group);
  body.append("if_exists", ifExists);
  return (await send("files", { method: "POST", body })).json();
}

export const read = (source, group = session.group) =>
  get(`records/${encodeURIComponent(source)}`, { group });

/** Yields the name and the data of each server-sent event. */
export async function* events(path, body, signal) {
  const response = await send(path, request(body, signal));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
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
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await (signingIn ??= signIn(key)))) return send(path, options);
  const { detail = response.statusText } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status });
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
