// Suggested aliases to decide on, and the links that were made without asking.

import { remember } from "../address.js";
import { aliasRow, decideAlias, didAlias } from "../aliases.js";
import { get, inTurn, refreshSummary } from "../api.js";
import { button, fill, h, toast } from "../dom.js";
import { emptyState } from "../entry.js";
import { number, t } from "../strings.js";

const PAGE_SIZE = 50;

export async function aliasesPage({ settings }) {
  const list = h("ol.aliases.card"), footer = h("div"), counted = h("span.muted");
  const status = () => (Object.hasOwn(t.aliases.status, settings.status) ? settings.status : "suggested");
  const tabs = Object.entries(t.aliases.status).map(([key, label]) =>
    button(label, () => load({ status: key }), { "data-status": key }));
  // A decided row stays in its place, so that nothing moves under the pointer.
  let rows = [], total = 0, chosen = 0, requests = 0;
  const waiting = () => rows.filter((alias) => alias.status === status()).length;

  function draw() {
    fill(list, rows.map((alias, at) => {
      const title = [h("a", { href: `#/name/${alias.entry}` }, alias.entry_name), " = ", alias.name];
      const keys = at === chosen ? { accepted: "A", rejected: "X" } : {};
      const row = aliasRow(alias, title, (decision) => decide(at, decision), keys);
      row.ariaCurrent = at === chosen || null;
      return row;
    }));
    list.hidden = !rows.length;
    fill(counted, t.names(number(total)));
    fill(footer,
      !rows.length && emptyState(t.aliases.empty),
      waiting() < total && button(t.more, more, { kind: "quiet" }));
    for (const tab of tabs) tab.ariaPressed = tab.dataset.status === status();
  }

  async function load(changes) {
    remember("aliases", Object.assign(settings, changes));
    const request = ++requests, page = await get("aliases", { status: status(), limit: PAGE_SIZE });
    if (request !== requests) return;
    [rows, total, chosen] = [page.aliases, page.total, 0];
    document.activeElement.blur();
    draw();
  }

  async function more() {
    const request = ++requests, page = await get("aliases", { status: status(), limit: PAGE_SIZE, offset: waiting() });
    if (request !== requests) return;
    const isShown = (alias) => rows.some((row) => row.name === alias.name && row.entry === alias.entry);
    [rows, total] = [[...rows, ...page.aliases.filter((alias) => !isShown(alias))], page.total];
    draw();
  }

  function choose(at) {
    chosen = Math.max(0, Math.min(at, rows.length - 1));
    draw();
    list.children[chosen]?.scrollIntoView({ block: "nearest" });
  }

  // Shown only once it is saved.
  async function decide(at, decision) {
    const alias = rows[at];
    if (!alias || alias.status === decision) return;
    choose(at + 1);
    await decideAlias(alias, decision);
    total -= alias.status === status();
    alias.status = decision;
    draw();
    toast(didAlias(alias, decision), { action: button(t.undo, undo, { key: "U" }) });
    refreshSummary();
  }

  async function undo() {
    const { action, entries } = await inTurn("POST", "undo");
    toast(action ? t.did.undone(entries[0]?.name ?? "") : t.did.nothing);
    await Promise.all([load(), refreshSummary()]);
  }

  await load();
  const element = h("section", null,
    h("header.intro", null, h("h1", null, t.nav.aliases), h("p", null, t.aliases.lead)),
    h("div.toolbar", null, h("div.segments", null, tabs), counted),
    list,
    footer);
  const next = () => choose(chosen + 1), previous = () => choose(chosen - 1);
  const keys = {
    j: next, arrowdown: next, k: previous, arrowup: previous, u: undo,
    a: () => decide(chosen, "accepted"), x: () => decide(chosen, "rejected"),
  };
  return { element, keys };
}
