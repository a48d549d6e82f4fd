// Calls to the server.

import { ask, button, field, h } from "./dom.js";
import { t } from "./strings.js";

const MOST_IN_A_PAGE = 1000;

let askingForToken;

function askForToken(wasWrong) {
  const input = h("input", { type: "password", required: true, autofocus: true, pattern: "\\s*[!-~]+\\s*" });
  return ask(t.token.title, (close) => {
    const onsubmit = (event) => {
      event.preventDefault();
      close(input.value.trim());
    };
    return h("form", { onsubmit }, field(t.token.label, input),
      h("footer", null, h("p.problem", { role: "alert" }, wasWrong && t.token.wrong), h("button.primary", null, t.token.go)));
  });
}

/** The server's own words are for programs and in English, so they are shown only where its keeper must act. */
function messageFor(status, { field, detail }) {
  if (status === 409 && !field) return t.busy;
  if ([409, 422].includes(status)) return t.refusals[field] ?? t.refusals.other;
  return status === 404 ? t.notFound : t.serverFault(detail);
}

/** The response, or an Error with a message for people, the `status`, and the `field` and `entry` at fault. */
export async function request(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error(t.unreachable);
  });
  const { ok, status } = response;
  if (ok) return response;
  if (status === 401) {
    const given = await (askingForToken ??= askForToken(token).finally(() => (askingForToken = null)));
    if (!given) throw Object.assign(new Error(t.token.missing), { status });
    sessionStorage.setItem("token", given);
    return request(method, path, body);
  }
  const problem = await response.json().catch(() => ({ detail: `${status} ${response.statusText}` }));
  throw Object.assign(new Error(messageFor(status, problem)), { status, field: problem.field, entry: problem.entry });
}

/** Empty values are left out, and a list repeats its key. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

export const post = async (path, body) => (await request("POST", path, body)).json();

export const getNow = async (path, parameters = {}) => (await request("GET", `${path}?${query(parameters)}`)).json();

let turns = Promise.resolve();

/** These go one at a time, so that edits keep their order however fast the keys come. */
export function inTurn(work) {
  const result = turns.then(work);
  turns = result.catch(() => {});
  return result;
}

/** Waits for the edits under way, so that it sees them. */
export const get = (path, parameters) => turns.then(() => getNow(path, parameters));

/** `limit` items of a list from `offset`, and its `total`. In turn with the edits, each of which shifts the offsets. */
export const getList = (path, parameters, limit, offset = 0) => inTurn(async () => {
  for (const items = []; ;) {
    const part = { offset: offset + items.length, limit: Math.min(limit - items.length, MOST_IN_A_PAGE) };
    const page = await getNow(path, { ...parameters, ...part });
    items.push(...page[path]);
    if (items.length === limit || page[path].length < part.limit) return { items, total: page.total };
  }
});

/** It shows its progress, and makes one file at a time. `file()` gives the path and the name. */
export function downloadButton(label, file, options) {
  const text = h("span", null, label);
  const element = button(text, async () => {
    if (element.ariaBusy) return;
    const [path, name] = file();
    [element.ariaBusy, text.textContent] = ["true", t.preparing];
    try {
      const href = URL.createObjectURL(await (await request("GET", path)).blob());
      h("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } finally {
      [element.ariaBusy, text.textContent] = [null, label];
    }
  }, { glyph: "export", ...options });
  return element;
}

/** The knowledge base's name, revision, latest day, counts and categories. */
export const summary = {};

let summaries = 0;

export async function refreshSummary() {
  const own = ++summaries, latest = await getNow("summary");
  if (own !== summaries && summary.revision) return;
  Object.assign(summary, latest);
  dispatchEvent(new Event("summary"));
}
