// Saving edits, and taking back those that this tab made.

import { inTurn, refreshSummary, request, summary } from "./api.js";
import { button, debounced, toast } from "./dom.js";
import { t } from "./strings.js";

const UNDO_DEPTH = 1000;

// If it fails, the next poll says so.
const recount = debounced(() => refreshSummary().catch(() => {}), 200);
const made = () => JSON.parse(sessionStorage.getItem(`edits ${summary.path}`)) ?? [];
const keep = (edits) => sessionStorage.setItem(`edits ${summary.path}`, JSON.stringify(edits.slice(-UNDO_DEPTH)));

export let unsaved = 0;

function count(step) {
  unsaved += step;
  dispatchEvent(new Event("unsaved"));
}

function queued(work) {
  count(1);
  return inTurn(work).finally(() => {
    count(-1);
    recount();
  });
}

/** What a person sees of an entry. The server refuses an edit if it has changed. */
export const seenOf = ({ name, categories, status, reading, variants, about }) => ({ name, categories, status, reading, variants, about });

export const isStale = (error) => error.field?.startsWith("seen");

/** Gives the server's answer. Once it is saved, and no sooner, `describe(answer)` says so. `body` may be a promise. */
export const save = (method, path, body, describe) => queued(async () => {
  const response = await request(method, path, await body), answer = await response.json();
  const edit = { id: response.headers.get("Edit-Id"), what: describe(answer) };
  keep([...made(), edit]);
  toast(edit.what, button(t.undo, () => undo(edit), { key: "U" }));
  return answer;
});

/** By default, this tab's latest edit. */
export const undo = (named) => queued(async () => {
  const edit = named ?? made().at(-1);
  if (!edit) return toast(t.did.nothing);
  const drop = () => keep(made().filter(({ id }) => id !== edit.id));
  const response = await request("POST", `undo?edit=${edit.id}`).catch((error) => {
    if (error.field === "edit") drop();
    throw new Error(t.notUndone(edit.what, error.message));
  });
  drop();
  dispatchEvent(new CustomEvent("undone", { detail: (await response.json()).entries }));
  toast(t.did.undone(edit.what));
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
