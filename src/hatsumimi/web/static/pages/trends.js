// A period's report: what was mentioned most, rose, emerged and is watched.

import { downloadButton, get, query } from "../api.js";
import { chip } from "../categories.js";
import { dayNumber, dayOf } from "../charts.js";
import { button, fill, h, select } from "../dom.js";
import { emptyState } from "../entry.js";
import { categoryOptions, dayInput, isCategory, isCount, isDay } from "../filters.js";
import { language, number, t } from "../strings.js";
import { topicRow, watchedCard } from "../topics.js";

const SHOWN = { top: 10, rising: 6, emerged: 6 }, MORE = 200;
const FOLDED = { top: "", rising: "", emerged: "" };

export function trendsPage(view) {
  // The last three say how many rows of each list are open.
  const settings = view.accept({ first: isDay, last: isDay, category: isCategory, top: isCount, rising: isCount, emerged: isCount });
  const cards = h("div.report.loaded"), lead = h("p.loaded", null, "\u00a0");
  /** The latest report, which has the period if the settings leave it open. */
  let report = {};
  const first = () => settings.first || report.since, last = () => settings.last || report.until;
  const length = () => dayNumber(last()) - dayNumber(first()) + 1;
  const shown = (key) => Number(settings[key]) || (key === "top" && settings.category ? MORE : SHOWN[key]);

  const setPeriod = (changes) => view.set({ first: first() ?? "", last: last() ?? "", ...changes });
  const endOn = (end, days) => end && days > 0 && setPeriod({ first: dayOf(end - days + 1), last: dayOf(end) });
  function shift(direction) {
    const end = dayNumber(last()), latest = Math.max(dayNumber(report.latest ?? last()), end);
    return endOn(Math.min(end + direction * length(), latest), length());
  }

  const day = (key, label) => view.bind(key, dayInput(label, settings[key], (value) => value && setPeriod({ [key]: value })));
  const from = day("first", t.trends.from), to = day("last", t.trends.to);
  const periods = Object.entries(t.trends.periods).map(([days, label]) =>
    button(label, () => endOn(dayNumber(last()), days), { "data-days": days }));
  async function setCategory(category) {
    await view.set({ category, ...FOLDED });
    scrollTo(0, 0);
  }

  const chosen = () => ({ since: settings.first, until: settings.last, category: settings.category });
  const file = (ending) => () => [`report.${ending}?${query({ ...chosen(), language })}`, `report-${first()}-${last()}.${ending}`];

  function listCard(key, total, options) {
    const topics = report[key].slice(0, shown(key));
    const row = (topic) => topicRow(topic, report, { withCategory: !settings.category, ...options });
    return h(`section.card.${key}`, null,
      h("header", null, h("h2", null, t.trends.lists[key]), h("small", null, t.names(number(total)))),
      topics.length ? h("ol", null, topics.map(row)) : h("p.muted", null, t.trends.none[key]),
      total > topics.length &&
        button(t.moreOf(number(total - topics.length)), () => view.set({ [key]: topics.length + MORE }), { kind: "quiet" }));
  }

  function categoryCard({ category: { key }, things, top, rising }) {
    const topics = [...top, ...rising.filter((topic) => !top.some(({ name }) => name === topic.name))];
    return h("section.card", null,
      h("header", null, h("h2", null, chip(key)), h("small", null, t.names(number(things)))),
      h("ol", null, topics.map((topic) => topicRow(topic, report))),
      things > topics.length && button(t.moreOf(number(things - topics.length)), () => setCategory(key), { kind: "quiet" }));
  }

  function draw(latest) {
    const { totals } = (report = latest);
    for (const [input, value] of [[from, first()], [to, last()]]) if (input !== document.activeElement) input.value = value;
    for (const period of periods) period.ariaPressed = Number(period.dataset.days) === length();
    fill(lead, `${t.posts(number(totals.posts))} · ${t.trends.before(number(totals.previous_posts))}`, totals.expired_posts > 0 && ` · ${t.trends.expired}`);
    fill(cards, !totals.things ? emptyState(t.trends.empty) : [
      report.watched.length > 0 && watchedCard(report),
      h("div.trend-cards.lists", null,
        listCard("top", totals.things),
        listCard("rising", totals.rising, { withPost: true }),
        listCard("emerged", totals.emerged, { withPost: true })),
      !settings.category && h("div.trend-cards", null, report.categories.map(categoryCard)),
    ]);
  }

  const arrow = (glyph, label, key, direction) =>
    button(glyph, () => shift(direction), { "aria-label": label, title: `${label}  ${key}`, "data-repeats": true });
  const element = h("section.trends", null,
    h("header.intro", null, h("h1", null, t.nav.trends), lead),
    h("div.toolbar", null,
      h("div.segments", null, periods),
      h("div.period", null, arrow("‹", t.trends.earlier, "[", -1), from, to, arrow("›", t.trends.later, "]", 1)),
      view.bind("category", select(t.category, categoryOptions(), settings.category, setCategory)),
      h("span.spacer"),
      downloadButton(t.trends.page, file("html")),
      downloadButton("Excel", file("xlsx"))),
    cards);
  const fetch = () => get("report", { ...chosen(), limit: Math.max(...Object.keys(SHOWN).map(shown)) });
  return { element, fetch, draw, keys: { "[": () => shift(-1), "]": () => shift(1) } };
}
