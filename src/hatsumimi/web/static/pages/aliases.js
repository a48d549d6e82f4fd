// Suggested aliases to decide on, and the links that were made without asking.

import { go } from "../address.js";
import { aliasRow, decideAlias } from "../aliases.js";
import { getList } from "../api.js";
import { button, fill, h } from "../dom.js";
import { emptyState } from "../entry.js";
import { isCount, oneOf } from "../filters.js";
import { number, t } from "../strings.js";

const PAGE_SIZE = 50;

export function aliasesPage(view) {
  const settings = view.accept({ status: oneOf(...Object.keys(t.aliases.status)), row: isCount });
  const list = h("ol.aliases.card", { hidden: true }), footer = h("div.list-end"), counted = h("span.muted");
  const status = () => settings.status || "suggested";
  const tabs = Object.entries(t.aliases.status).map(([key, label]) =>
    button(label, () => view.set({ status: key, row: "" }), { "data-status": key }));
  // A decided row stays in its place, so that nothing moves under the pointer.
  let rows = [], total = 0, chosen = 0, wanted = Number(settings.row || 0) + PAGE_SIZE;
  const waiting = (some) => some.filter((alias) => (alias.saving ?? alias.status) === status()).length;

  function drawRows() {
    fill(list, rows.map((alias, at) => {
      const title = [h("a", { href: `#/name/${alias.entry}`, onclick: () => keepPlace(at) }, alias.entry_name), " = ", alias.name];
      const keys = at === chosen ? { accepted: "A", rejected: "X" } : {};
      const row = aliasRow(alias, title, (decision) => decide(at, decision), keys);
      row.ariaCurrent = at === chosen || null;
      return row;
    }));
    list.hidden = !rows.length;
    fill(counted, t.names(number(total)));
    fill(footer, !rows.length && emptyState(t.aliases.empty), wanted < total && button(t.more, more));
    for (const tab of tabs) tab.ariaPressed = tab.dataset.status === status();
  }

  function draw(page, isRefresh) {
    const isShown = (alias) => rows.some((row) => row.name === alias.name && row.entry === alias.entry);
    rows = isRefresh ? [...rows, ...page.items.filter((alias) => !isShown(alias))] : page.items;
    if (!isRefresh) chosen = Math.max(0, Math.min(settings.row || 0, rows.length - 1));
    total = page.total;
    drawRows();
  }

  function more() {
    wanted += PAGE_SIZE;
    return view.load(true);
  }

  const keepPlace = (at) => view.keep({ row: waiting(rows.slice(0, at)) });
  const reveal = () => list.children[chosen]?.scrollIntoView({ block: "nearest" });

  function choose(at) {
    keepPlace((chosen = Math.max(0, Math.min(at, rows.length - 1))));
    drawRows();
    reveal();
  }

  async function decide(at, decision) {
    const alias = rows[at];
    if (view.isBehind || !alias || (alias.saving ?? alias.status) === decision) return;
    const saved = decideAlias(alias, decision);
    Object.assign(alias, { saving: decision, hasFailed: false });
    choose(at + 1);
    try {
      await saved;
      alias.status = decision;
    } catch (error) {
      alias.hasFailed = true;
      if (error.entry) view.load();
      throw error;
    } finally {
      alias.saving = null;
      drawRows();
    }
  }

  const element = h("section", null,
    h("header.intro", null, h("h1", null, t.nav.aliases), h("p", null, t.aliases.lead)),
    h("div.toolbar", null, h("div.segments", null, tabs), counted),
    h("div.loaded", null, list, footer));
  const next = () => choose(chosen + 1), previous = () => choose(chosen - 1);
  const keys = {
    j: next, arrowdown: next, k: previous, arrowup: previous,
    a: () => decide(chosen, "accepted"), x: () => decide(chosen, "rejected"),
    enter: () => rows[chosen] && go(`#/name/${rows[chosen].entry}`),
  };
  const fetch = () => getList("aliases", { status: status() }, wanted);
  return { element, fetch, draw, keys, shown: () => chosen > 0 && reveal() };
}
