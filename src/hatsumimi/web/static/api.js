// Calls to the server.

import { ask, field, h } from "./dom.js";
import { t } from "./strings.js";

let askingForToken;

function askForToken() {
  const input = h("input", { type: "password", required: true, autofocus: true, pattern: "\\s*[!-~]+\\s*" });
  return ask(t.token.title, (close) => {
    const onsubmit = (event) => {
      event.preventDefault();
      close(input.value.trim());
    };
    return h("form", { onsubmit }, field(t.token.label, input), h("footer", null, h("button.primary", null, t.token.go)));
  });
}

/** The response, or an Error with the server's message and the `field` at fault. */
export async function request(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error(t.unreachable);
  });
  if (response.ok) return response;
  if (response.status === 401) {
    const given = await (askingForToken ??= askForToken().finally(() => (askingForToken = null)));
    if (!given) throw new Error(t.token.missing);
    sessionStorage.setItem("token", given);
    return request(method, path, body);
  }
  const problem = await response.json().catch(() => ({ detail: `${response.status} ${response.statusText}` }));
  const message = t.refusals[problem.field] ?? (response.status === 404 ? t.notFound : problem.detail);
  throw Object.assign(new Error(message), { field: problem.field });
}

/** Empty values are left out, and a list repeats its key. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

export const post = async (path, body) => (await request("POST", path, body)).json();

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request("GET", path)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let edits = Promise.resolve();

/** These go one at a time, so that undo takes edits back in order however fast the keys come. */
export function inTurn(method, path, body) {
  const result = edits.then(async () => (await request(method, path, body)).json());
  edits = result.catch(() => {});
  return result;
}

/** Waits for the edits under way, so that it sees them. */
export async function get(path, parameters = {}) {
  await edits;
  return (await request("GET", `${path}?${query(parameters)}`)).json();
}

/** The knowledge base's name, latest day, counts and categories. */
export const summary = {};

export async function refreshSummary() {
  Object.assign(summary, await get("summary"));
  dispatchEvent(new Event("summary"));
}
