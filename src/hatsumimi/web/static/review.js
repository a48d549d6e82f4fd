// A person's decisions, as keys and as buttons.

import { decideAlias, didAlias } from "./aliases.js";
import { inTurn, refreshSummary } from "./api.js";
import { button, debounced, h, toast } from "./dom.js";
import { editName } from "./editor.js";
import { pickCategory, pickMergeTarget } from "./pickers.js";
import { t } from "./strings.js";

const recount = debounced(refreshSummary, 200);

/**
 * The page gives `current()`, and hears of results through `changed(entry)`, `decided(entry)`,
 * `merged(entry, into)`, `added(entry)` and `undone(entries)`.
 */
export function reviewer(page) {
  const report = (message) => {
    toast(message, { action: button(t.undo, undo, { key: "U" }) });
    recount();
  };
  const correct = (entry, changes) => inTurn("PATCH", `entries/${entry.id}`, changes);
  const saved = (entry) => {
    if (!entry) return;
    page.changed(entry);
    report(t.did.saved(entry.name));
  };

  // Shown at once, so that the next key need not wait for the server.
  const decide = (status) => async (entry) => {
    if (entry.status === status) return page.decided(entry);
    page.decided({ ...entry, status });
    try {
      page.changed(await correct(entry, { status }));
    } catch (error) {
      page.changed(entry);
      throw error;
    }
    report(t.did[status](entry.name));
  };
  const fix = (options) => async (entry) =>
    saved(await editName(t.fixTitle, entry, (changes) => correct(entry, changes), options));

  async function recategorise(entry) {
    const key = await pickCategory(entry);
    if (key) saved(await correct(entry, { categories: [key, ...entry.categories.slice(1)] }));
  }

  async function merge(entry) {
    const target = await pickMergeTarget(entry);
    if (!target) return;
    page.merged(entry, await inTurn("POST", `entries/${entry.id}/merge`, { into: target.id }));
    report(t.did.merged(target.name));
  }

  async function alias(given, status) {
    page.changed(await decideAlias(given, status));
    report(didAlias(given, status));
  }

  async function add() {
    const category = await pickCategory();
    const blank = { name: "", category, variants: [], evidence: [] };
    const entry = category && await editName(t.add, blank, (given) => inTurn("POST", "entries", { ...given, category }));
    if (!entry) return;
    page.added(entry);
    report(t.did.saved(entry.name));
  }

  async function undo() {
    const { action, entries } = await inTurn("POST", "undo");
    toast(action ? t.did.undone(entries[0]?.name ?? "") : t.did.nothing);
    if (action) await page.undone(entries);
    recount();
  }

  const onCurrent = (action) => () => page.current() && action(page.current());
  const keys = {
    a: onCurrent(decide("accepted")), x: onCurrent(decide("rejected")), c: onCurrent(recategorise),
    e: onCurrent(fix()), r: onCurrent(fix({ atReading: true })), m: onCurrent(merge), n: add, u: undo,
  };
  const buttons = (...more) => h("div.actions", null,
    button(t.accept, keys.a, { key: "A", kind: "accept", glyph: "accept" }),
    button(t.reject, keys.x, { key: "X", kind: "reject", glyph: "reject" }),
    button(t.category, keys.c, { key: "C" }),
    button(t.fix, keys.e, { key: "E" }),
    button(t.merge, keys.m, { key: "M" }),
    more);
  return { keys, buttons, alias };
}
