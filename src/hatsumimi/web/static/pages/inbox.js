// The names to review: a list, and beside it (on a phone, inside it) the chosen name's evidence.

import { go } from "../address.js";
import { getList, refreshSummary, summary } from "../api.js";
import { chip } from "../categories.js";
import { sparkline } from "../charts.js";
import { button, fill, h, icon, isComposing, select } from "../dom.js";
import { undo } from "../edits.js";
import {
  badges, emptyState, evidenceList, facts, heading, highlighted, noveltyOf, reasonsOf, savingBadge,
} from "../entry.js";
import { FILTER_RULES, filterControls, filtersIn, isCount, oneOf } from "../filters.js";
import { reviewer } from "../review.js";
import { formatDay, number, t } from "../strings.js";

const PAGE_SIZE = 50, LOAD_AHEAD = 15, OVERLAP = 10;
const narrow = matchMedia("(max-width: 900px)");
const totalOf = (counts) => counts.found + counts.accepted + counts.rejected;
const forShell = (path) => (/^[\p{L}\p{N}_/\\:.-]+$/u.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

export function inboxPage(view) {
  // `at` is the chosen entry, and `row` its place, for when it has left the list.
  const settings = view.accept({
    status: oneOf(...Object.keys(t.status)), sort: oneOf(...Object.keys(t.sorts)), ...FILTER_RULES, at: isCount, row: isCount,
  });
  const set = (changes) => view.set({ ...changes, at: "", row: "" });
  // A decided entry keeps its row until the next search, so that nothing moves under the reader's eyes.
  let entries = [], currentId = null, hasMore = false, knownTotal = 0, isLoadingMore = false;
  const rows = new Map();
  const list = h("ol.rows");
  const panel = h("aside.panel");
  const footer = h("div.list-end");
  const moreButton = button(t.more, loadMore);
  const tabs = Object.keys(t.status).map((status) => button(null, () => set({ status }), { "data-status": status }));
  const matches = h("span.muted");
  const arrivals = button(null, () => set({}), { kind: "primary", hidden: true });
  const body = h("div.split.loaded", null, h("div.card", null, list, footer));

  const position = () => entries.findIndex((entry) => entry.id === currentId);
  const current = () => (view.isBehind ? null : entries[position()]);
  const isNarrowed = () => Object.keys(filtersIn(settings)).length > 0;
  /** A search looks everywhere, unless a tab was chosen. */
  const tab = () => settings.status || (settings.search || settings.watched ? "all" : "found");
  const stillMatches = (entry) => [entry.saving ?? entry.status, "all"].includes(tab())
    && (!settings.category || entry.categories.includes(settings.category));
  const fetchRows = (limit, offset) =>
    getList("entries", { ...filtersIn(settings), sort: settings.sort, status: tab() !== "all" && tab() }, limit, offset);

  function drawRow(entry) {
    if (!rows.has(entry.id)) rows.set(entry.id, h("li", null, h("div")));
    const status = entry.saving ? "saving" : entry.status, mark = { accepted: "accept", rejected: "reject" }[status];
    const post = entry.evidence[0];
    rows.get(entry.id).dataset.status = status;
    rows.get(entry.id).firstChild.replaceWith(h("div.row", { onclick: () => choose(entry.id) },
      h("span.state", { role: "img", "aria-label": t.status[status] ?? t.saving }, mark && icon(mark)),
      h("div.title", null, h("b", { lang: "ja" }, entry.name), chip(entry.category), badges(entry), savingBadge(entry)),
      h("p.snippet", { lang: "ja" }, post && highlighted(post.text, entry, narrow.matches ? 6 : 14, 70)),
      sparkline(entry, entry.days),
      h("div.figures", null,
        h("b", { title: t.score }, entry.score.toFixed(2)), h("small", null, t.posts(number(entry.count))))));
    return rows.get(entry.id);
  }

  function drawPanel() {
    const entry = entries[position()];
    if (!entry) return panel.remove();
    const link = (text) => h("a", { href: `#/name/${entry.id}`, onclick: keepPlace }, text);
    const suggested = entry.aliases.filter(({ status }) => status === "suggested").map(({ name }) => name).join(" / ");
    fill(panel,
      h("header", null, heading(entry, "h2"), link(`${t.details} →`)),
      review.buttons(entry),
      h("div.scroller", null,
        facts([
          [t.detected, entry.detected_at && formatDay(entry.detected_at)],
          [t.novelty, noveltyOf(entry)],
          [t.why, reasonsOf(entry).map(([label]) => label).join(" · ")],
          [t.hypernym, entry.hypernym], [t.fullForm, entry.full_form], [t.variants, entry.variants.join(" / ")],
          [t.suggested, suggested && link(suggested)], [t.watch.as, entry.about],
        ]),
        evidenceList(entry, narrow.matches ? 30 : 60, narrow.matches ? 40 : 80)));
    (narrow.matches ? rows.get(entry.id) : body).append(panel);
  }

  function keepPlace() {
    view.keep({ at: currentId, row: entries.slice(0, position()).filter(stillMatches).length });
  }

  function mark(id) {
    rows.get(currentId)?.removeAttribute("aria-current");
    rows.get((currentId = id))?.setAttribute("aria-current", "true");
    drawPanel();
  }

  const reveal = () => rows.get(currentId)?.scrollIntoView({ block: narrow.matches ? "start" : "nearest" });

  function choose(id) {
    mark(id);
    reveal();
    keepPlace();
    if (position() >= entries.length - LOAD_AHEAD) loadMore();
  }

  function step(by) {
    const next = current() && entries[position() + by];
    if (next) choose(next.id);
  }

  function append({ items, total }, offset) {
    const fresh = items.filter((entry) => !rows.has(entry.id));
    entries.push(...fresh);
    list.append(...fresh.map(drawRow));
    hasMore = offset + items.length < total;
    drawFooter();
  }

  function drawFooter() {
    const isDone = tab() === "found" && !summary.counts.found;
    fill(footer, hasMore ? moreButton : (isDone || !entries.length) && whyEmpty());
  }

  function whyEmpty() {
    if (!totalOf(summary.counts)) {
      return emptyState(t.empty.none, h("pre", null, `hatsumimi discover posts.jsonl --db ${forShell(summary.path)}`));
    }
    if (!isNarrowed() && tab() === "found") return emptyState(t.empty.done);
    return emptyState(t.empty.search, tab() !== "all" && button(t.searchAll, () => set({ status: "all" })));
  }

  async function loadMore() {
    if (!hasMore || isLoadingMore || view.isBehind) return;
    isLoadingMore = true;
    try {
      // Pages overlap, in case someone else has decided on some of the loaded names.
      let offset = Math.max(0, entries.filter(stillMatches).length - OVERLAP);
      // Names that arrived since the search push the loaded ones down, perhaps by more than a page.
      for (const [search, before] = [entries, entries.length]; hasMore && entries.length === before; offset += PAGE_SIZE) {
        const page = await fetchRows(PAGE_SIZE, offset);
        if (entries !== search || view.isBehind) return;
        append(page, offset);
      }
    } finally {
      isLoadingMore = false;
    }
  }

  async function fetch() {
    const page = await fetchRows(Number(settings.row || 0) + PAGE_SIZE);
    await refreshSummary();
    return page;
  }

  function draw(page) {
    entries = [];
    rows.clear();
    fill(list);
    append(page, 0);
    knownTotal = totalOf(summary.counts);
    fill(matches, isNarrowed() && t.names(number(page.total)));
    drawCounts();
    const at = Number(settings.at);
    mark(rows.has(at) ? at : (entries[settings.row || 0] ?? entries.at(-1))?.id);
    if (at) reveal();
    else scrollTo(0, 0);
  }

  function drawCounts() {
    const counts = { ...summary.counts, all: totalOf(summary.counts) }, news = counts.all - knownTotal;
    for (const each of tabs) {
      const { status } = each.dataset;
      fill(each, t.status[status], h("small", null, number(counts[status]))).ariaPressed = status === tab();
    }
    fill(arrivals, t.arrived(number(news))).hidden = news <= 0;
  }

  /** Rows stay as they are, and new names are offered. Only an empty list loads by itself. */
  function follow() {
    drawCounts();
    drawFooter();
    return entries.length > 0;
  }

  function changed(latest) {
    const entry = entries.find(({ id }) => id === latest.id);
    if (!entry) return;
    entries[entries.indexOf(entry)] = { ...entry, ...latest };
    drawRow({ ...entry, ...latest });
    if (entry.id === currentId) drawPanel();
  }

  const review = reviewer({
    current,
    changed,
    decided: () => step(1),
    merged({ id }, into) {
      if (!rows.has(id)) return;
      if (id === currentId) step(entries.at(-1).id === id ? -1 : 1);
      entries.splice(entries.findIndex((entry) => entry.id === id), 1);
      rows.get(id).remove();
      rows.delete(id);
      knownTotal -= 1;
      changed(into);
      drawPanel();
    },
  });

  function undone(restored) {
    const missing = restored.find((entry) => !rows.has(entry.id));
    if (missing || !restored.length) return view.set({ at: missing?.id ?? currentId });
    restored.forEach(changed);
    choose(restored[0].id);
  }

  const { search, ...others } = filterControls(view, set);
  search.addEventListener("keydown", (event) => {
    if (!["Enter", "ArrowDown"].includes(event.key) || isComposing(event)) return;
    event.preventDefault();
    search.blur();
  });
  // On a phone they fold away, unless one is in use.
  const filters = h("div.toolbar.filters", null, search,
    button(t.filters.title, () => filters.classList.toggle("open"), { kind: "quiet.opener" }),
    Object.values(others),
    matches);
  filters.classList.toggle("open", Object.keys(others).some((key) => settings[key]));
  const element = h("section.inbox", null,
    h("div.toolbar", null, h("div.segments", null, tabs),
      select(t.sort, Object.entries(t.sorts), settings.sort, (sort) => set({ sort })),
      arrivals, h("span.spacer"),
      button(t.undo, () => undo(), { key: "U", kind: "quiet", glyph: "undo" }),
      button(t.add, review.keys.n, { key: "N", kind: "quiet" })),
    filters,
    body);
  narrow.onchange = drawPanel;

  function open() {
    if (!current()) return;
    keepPlace();
    go(`#/name/${currentId}`);
  }

  const keys = {
    ...review.keys, j: () => step(1), arrowdown: () => step(1), k: () => step(-1), arrowup: () => step(-1),
    enter: open, "/": () => (search.focus(), search.select()),
  };
  return { element, fetch, draw, undone, keys, follow, shown: () => settings.at && reveal() };
}
