// A person's decisions on an entry, as keys and as buttons.

import { go } from "./address.js";
import { getNow } from "./api.js";
import { labelOf } from "./categories.js";
import { button, h } from "./dom.js";
import { editName } from "./editor.js";
import { isStale, save, seenOf } from "./edits.js";
import { pickCategory, pickMergeTarget } from "./pickers.js";
import { t } from "./strings.js";

const statusOf = (entry) => entry.saving ?? entry.status;
const stateOf = (entry) =>
  t.quoted(entry.name, [...entry.categories.map(labelOf), entry.reading, t.status[entry.status]].filter(Boolean));

/**
 * The page gives `current()`, and hears of results through `changed(entry)`, `decided()` and `merged(entry, into)`.
 * `changed` may get only an id and the fields that differ: `saving` is the status on its way, and `hasFailed` a lost edit.
 */
export function reviewer(page) {
  const lastEdits = new Map();

  /** Sends an edit with what was seen. If that has changed, the page shows the change, and the error has it as `other`. */
  async function edit(entry, method, path, body, describe) {
    // A person's own edit that is still on its way counts as seen.
    const { id } = entry, seen = entry.saving ? entry.onceSaved : Promise.resolve(entry);
    const saved = save(method, path, body && seen.then((state) => ({ ...body, seen: seenOf(state) })), describe);
    const settled = () => lastEdits.get(id) === saved && { saving: null };
    lastEdits.set(id, saved);
    const saving = (method === "PATCH" && body.status) || statusOf(entry);
    page.changed({ id, saving, onceSaved: saved.catch(() => seen), hasFailed: false });
    try {
      const latest = await saved;
      if (latest.id === id) page.changed({ ...latest, ...settled() });
      else page.merged(entry, latest);
      return latest;
    } catch (error) {
      // A refused name or reading is mended in its dialog.
      page.changed({ id, ...settled(), hasFailed: error.status !== 422 });
      const other = (error.other = error.entry && await getNow(`entries/${error.entry}`));
      const wasMerged = error.field === "seen" && other.id !== id;
      if (wasMerged) page.merged(entry, other);
      else if (other) page.changed(other);
      if (isStale(error)) error.message = (wasMerged ? t.wasMerged : t.hasChanged)(stateOf(other));
      if (error.status !== 422) error.message = t.notSaved(entry.name, error.message);
      throw error;
    }
  }

  const correct = (entry, changes, did = t.did.saved) =>
    edit(entry, "PATCH", `entries/${entry.id}`, changes, ({ name }) => did(name));

  /** A rejected entry comes back to review, or the merged name would vanish with it. */
  function mergeInto(entry, other) {
    const body = { into: other.id, seen_into: seenOf(other), ...(other.status === "rejected" && { status: "found" }) };
    const keepsReading = (into) => entry.reading_source !== "given" || !entry.reading || into.reading_source === "given";
    return edit(entry, "POST", `entries/${entry.id}/merge`, body,
      (into) => t.did.merged(entry.name, into.name) + (keepsReading(into) ? "" : t.did.readingStays(entry.reading)));
  }

  // The next key need not wait for the server.
  const decide = (status) => (entry) => {
    const saving = status !== statusOf(entry) && correct(entry, { status }, t.did[status]);
    if (status !== "found") page.decided?.();
    return saving;
  };

  const fix = (atReading) => (entry) => editName(t.fixTitle, entry, {
    atReading,
    save: (changes) => correct(entry, changes).catch((error) => {
      // The dialog has now said what changed, so saving again is meant.
      if (error.other?.id === entry.id) entry = error.other;
      throw error;
    }),
    waysOn: ({ field, other }) => field === "name" && other && [t.taken(stateOf(other)), {
      [t.ways.reject(entry.name)]: () => correct(entry, { status: "rejected" }, t.did.rejected),
      [t.ways[other.status === "rejected" ? "restore" : "merge"](other.name)]: () => mergeInto(entry, other),
    }],
  });

  async function recategorise(entry) {
    const key = await pickCategory(entry);
    if (key) await correct(entry, { categories: [key, ...entry.categories.slice(1)] });
  }

  async function merge(entry) {
    const other = await pickMergeTarget(entry);
    if (other) await mergeInto(entry, other);
  }

  async function add() {
    const category = await pickCategory();
    const accept = (other) =>
      correct(other, { categories: [...new Set([...other.categories, category])], status: "accepted" }, t.did.accepted);
    const entry = category && await editName(t.add, { name: "", category, variants: [], evidence: [] }, {
      save: (given) => save("POST", "entries", { ...given, category, only_new: true }, ({ name }) => t.did.added(name))
        .catch(async (error) => {
          throw Object.assign(error, { other: error.entry && await getNow(`entries/${error.entry}`) });
        }),
      waysOn: ({ other }) => other && [t.taken(stateOf(other)), {
        [t.ways.open]: () => other,
        [other.categories.includes(category) ? t.accept : t.ways.alsoAs(labelOf(category))]: () => accept(other),
      }],
    });
    if (entry) go(`#/name/${entry.id}`);
  }

  const onCurrent = (action) => () => page.current() && action(page.current());
  const keys = {
    a: onCurrent(decide("accepted")), x: onCurrent(decide("rejected")), b: onCurrent(decide("found")),
    c: onCurrent(recategorise), e: onCurrent(fix(false)), r: onCurrent(fix(true)), m: onCurrent(merge), n: add,
  };
  const putBack = () => button(t.putBack, keys.b, { key: "B", kind: "put-back" });
  const buttons = (entry, ...more) => h("div.actions", null,
    entry.status === "accepted" ? putBack() : button(t.accept, keys.a, { key: "A", kind: "accept", glyph: "accept" }),
    entry.status === "rejected" ? putBack() : button(t.reject, keys.x, { key: "X", kind: "reject", glyph: "reject" }),
    button(t.category, keys.c, { key: "C" }),
    button(t.fix, keys.e, { key: "E" }),
    button(t.merge, keys.m, { key: "M" }),
    more);
  return { keys, buttons, edit };
}
