// The names to review: a list, and beside it (on a phone, inside it) the chosen name's evidence.

import { remember } from "../address.js";
import { inTurn, query, refreshSummary, summary } from "../api.js";
import { categorySelect, chip } from "../categories.js";
import { sparkline } from "../charts.js";
import { button, debounced, fill, h, icon, select } from "../dom.js";
import {
  badges, emptyState, evidenceList, facts, heading, highlighted, noveltyOf, noveltySelect, reasonsOf, termsSelect,
} from "../entry.js";
import { reviewer } from "../review.js";
import { formatDay, number, t } from "../strings.js";

const PAGE_SIZE = 50, LOAD_AHEAD = 15, OVERLAP = 10;
const narrow = matchMedia("(max-width: 900px)");
const totalOf = (counts) => counts.found + counts.accepted + counts.rejected;

// Kept while a name's page is open, so that coming back returns to the same place.
let left = { settings: "", id: null, loaded: 0 };

export async function inboxPage({ settings: given }) {
  const settings = {
    status: "found", sort: "date", search: "", category: "", min_score: "", novelty: "", names_only: "", ...given,
  };
  const isNarrowed = () => ["search", "category", "min_score", "novelty", "names_only"].some((key) => settings[key]);
  // A decided entry keeps its row until the next search, so that nothing moves under the reader's eyes.
  let entries = [], currentId = null, hasMore = false, knownTotal = 0, loading = null, searches = 0;
  const rows = new Map();
  const list = h("ol.rows");
  const panel = h("aside.panel");
  const footer = h("div.list-end");
  const moreButton = button(t.more, loadMore);
  const tabs = h("div.segments");
  const matches = h("span.muted");
  const arrivals = h("span");
  const body = h("div.split", null, h("div.card", null, list, footer));

  const position = () => entries.findIndex((entry) => entry.id === currentId);
  const current = () => entries[position()];
  const status = () => (settings.status === "all" ? "" : settings.status);
  const stillMatches = (entry) => [entry.status, ""].includes(status())
    && ["", ...entry.categories].includes(settings.category);
  // In turn with the edits, each of which shifts the offsets.
  const fetchPage = (offset, limit) => inTurn("GET", `entries?${query({ ...settings, status: status(), offset, limit })}`);

  function drawRow(entry) {
    if (!rows.has(entry.id)) rows.set(entry.id, h("li", null, h("div")));
    const mark = { accepted: "accept", rejected: "reject" }[entry.status];
    const post = entry.evidence[0];
    rows.get(entry.id).dataset.status = entry.status;
    rows.get(entry.id).firstChild.replaceWith(h("div.row", { onclick: () => choose(entry.id) },
      h("span.state", { role: "img", "aria-label": t.status[entry.status] }, mark && icon(mark)),
      h("div.title", null, h("b", { lang: "ja" }, entry.name), chip(entry.category), badges(entry)),
      h("p.snippet", { lang: "ja" }, post && highlighted(post.text, entry, narrow.matches ? 6 : 14, 70)),
      sparkline(entry, entry.days),
      h("div.figures", null,
        h("b", { title: t.score }, entry.score.toFixed(2)), h("small", null, t.posts(number(entry.count))))));
    return rows.get(entry.id);
  }

  function drawPanel() {
    const entry = current();
    if (!entry) return panel.remove();
    fill(panel,
      h("header", null, heading(entry, "h2"), h("a", { href: `#/name/${entry.id}` }, `${t.details} →`)),
      review.buttons(),
      h("div.scroller", null,
        facts([
          [t.detected, entry.detected_at && formatDay(entry.detected_at)],
          [t.novelty, noveltyOf(entry)],
          [t.why, reasonsOf(entry).map(([label]) => label).join(" · ")],
          [t.hypernym, entry.hypernym], [t.fullForm, entry.full_form], [t.variants, entry.variants.join(" / ")],
        ]),
        evidenceList(entry, narrow.matches ? 30 : 60, narrow.matches ? 40 : 80)));
    (narrow.matches ? rows.get(entry.id) : body).append(panel);
  }

  function choose(id, { scroll = true } = {}) {
    rows.get(currentId)?.removeAttribute("aria-current");
    currentId = id;
    rows.get(id)?.setAttribute("aria-current", "true");
    left = { settings: JSON.stringify(settings), id, loaded: entries.length };
    drawPanel();
    if (scroll) rows.get(id)?.scrollIntoView({ block: narrow.matches ? "start" : "nearest" });
    if (position() >= entries.length - LOAD_AHEAD) loadMore();
  }

  function step(by) {
    const next = entries[position() + by];
    if (next) choose(next.id);
  }

  function append(page, offset) {
    const fresh = page.entries.filter((entry) => !rows.has(entry.id));
    entries.push(...fresh);
    list.append(...fresh.map(drawRow));
    hasMore = offset + page.entries.length < page.total;
    drawFooter();
  }

  function drawFooter() {
    const isDone = settings.status === "found" && !summary.counts.found;
    fill(footer, hasMore ? moreButton : (isDone || !entries.length) && whyEmpty());
  }

  function whyEmpty() {
    if (!totalOf(summary.counts)) {
      return emptyState(t.empty.none, h("pre", null, `hatsumimi discover posts.jsonl --db ${summary.name}`));
    }
    const isFiltered = isNarrowed() || settings.status !== "found";
    return emptyState(isFiltered ? t.empty.search : t.empty.done);
  }

  async function loadMore() {
    if (!hasMore || loading) return;
    // Pages overlap, in case someone else has decided on some of the loaded names.
    const offset = Math.max(0, entries.filter(stillMatches).length - OVERLAP);
    const search = searches, before = entries.length;
    const page = await (loading = fetchPage(offset, PAGE_SIZE).finally(() => (loading = null)));
    if (search !== searches) return;
    // Names that arrived since the search push the loaded ones down, perhaps by more than a page.
    append(page, offset);
    if (hasMore && entries.length === before) await load({ keep: currentId, limit: before + PAGE_SIZE });
  }

  async function load({ keep, limit = PAGE_SIZE } = {}) {
    const search = ++searches;
    remember("inbox", settings);
    const page = await fetchPage(0, Math.min(Math.max(limit, PAGE_SIZE), 1000));
    if (search !== searches) return;
    entries = [];
    rows.clear();
    fill(list);
    append(page, 0);
    knownTotal = totalOf(summary.counts);
    fill(matches, isNarrowed() && t.names(number(page.total)));
    drawCounts();
    choose(rows.has(keep) ? keep : entries[0]?.id, { scroll: rows.has(keep) });
    if (!rows.has(keep) && body.isConnected) scrollTo(0, 0);
  }

  function drawCounts() {
    const counts = { ...summary.counts, all: totalOf(summary.counts) }, news = counts.all - knownTotal;
    if (!tabs.children.length) fill(tabs, Object.keys(t.status).map((key) => button(null, () => set("status")(key))));
    Object.keys(t.status).forEach((key, at) => {
      fill(tabs.children[at], t.status[key], h("small", null, number(counts[key]))).ariaPressed = key === settings.status;
    });
    fill(arrivals, news > 0 && button(t.arrived(number(news)), () => load(), { kind: "primary" }));
    drawFooter();
    if (news > 0 && !entries.length) load();
  }

  const set = (key) => (value) => {
    settings[key] = value;
    return load();
  };

  function changed(entry) {
    const at = entries.findIndex((other) => other.id === entry.id);
    if (at < 0) return;
    entries[at] = entry;
    drawRow(entry);
    if (entry.id === currentId) drawPanel();
  }

  const review = reviewer({
    current,
    changed,
    decided(entry) {
      changed(entry);
      step(1);
    },
    merged(entry, into) {
      if (entry.id === currentId) step(entries.at(-1).id === entry.id ? -1 : 1);
      entries = entries.filter((other) => other.id !== entry.id);
      rows.get(entry.id)?.remove();
      rows.delete(entry.id);
      knownTotal -= 1;
      changed(into);
    },
    added: (entry) => (location.hash = `#/name/${entry.id}`),
    async undone(restored) {
      if (!restored.length || !restored.every((entry) => rows.has(entry.id))) {
        await refreshSummary();
        return load({ keep: restored[0]?.id, limit: entries.length });
      }
      restored.forEach(changed);
      choose(restored[0].id);
    },
  });

  const searchSoon = debounced(() => set("search")(search.value), 100);
  const search = h("input.search", {
    type: "search", value: settings.search, placeholder: t.search, "aria-label": t.search, maxlength: 255,
    oninput: searchSoon,
    onkeydown: (event) => ["Enter", "ArrowDown"].includes(event.key) && event.keyCode !== 229 && search.blur(),
  });
  const scores = [["", t.anyScore], ...["0.7", "0.8", "0.9"].map((least) => [least, `${t.score} ≥ ${least}`])];
  const element = h("section.inbox", null,
    h("div.toolbar", null, tabs, arrivals, h("span.spacer"),
      button(t.undo, review.keys.u, { key: "U", kind: "quiet", glyph: "undo" }),
      button(t.add, review.keys.n, { key: "N", kind: "quiet" })),
    h("div.toolbar.filters", null, search,
      categorySelect(settings.category, set("category")),
      noveltySelect(settings.novelty, set("novelty")),
      termsSelect(settings.names_only, set("names_only")),
      select(t.score, scores, settings.min_score, set("min_score")),
      select(t.sort, Object.entries(t.sorts), settings.sort, set("sort")),
      matches),
    body);
  narrow.onchange = drawPanel;

  const isReturn = left.settings === JSON.stringify(settings);
  await load(isReturn ? { keep: left.id, limit: left.loaded } : {});
  const open = () => current() && (location.hash = `#/name/${currentId}`);
  return {
    element,
    counted: drawCounts,
    shown: () => position() > 0 && rows.get(currentId).scrollIntoView({ block: "center" }),
    keys: {
      ...review.keys, j: () => step(1), arrowdown: () => step(1), k: () => step(-1), arrowup: () => step(-1),
      enter: open, "/": () => (search.focus(), search.select()),
    },
  };
}
