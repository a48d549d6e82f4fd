// A period's report: what was mentioned most, rose, emerged and is watched.

import { remember } from "../address.js";
import { download, get, query } from "../api.js";
import { categorySelect, chip } from "../categories.js";
import { dayNumber, dayOf } from "../charts.js";
import { button, fill, h } from "../dom.js";
import { emptyState } from "../entry.js";
import { language, number, t } from "../strings.js";
import { topicRow, watchedCard } from "../topics.js";

const FETCHED = 100, SHOWN = 10, SHOWN_WITH_POSTS = 6;

export async function trendsPage({ settings }) {
  const cards = h("div.report"), lead = h("p");
  let first, last, latest, requests = 0;

  const dateInput = (key, label) => h("input", {
    type: "date", "aria-label": label, min: "1990-01-01", max: "2999-12-31",
    onchange: ({ target }) => target.value && target.validity.valid && load({ [key]: target.value }),
  });
  const from = dateInput("first", t.trends.from), to = dateInput("last", t.trends.to);
  const periods = Object.entries(t.trends.periods).map(([days, label]) =>
    button(label, () => load({ first: dayOf(last - days + 1), last: dayOf(last) }), { "data-days": days }));
  const category = categorySelect(settings.category, (key) => load({ category: key }));

  function shift(direction) {
    const length = last - first + 1;
    const end = Math.min(last + direction * length, Math.max(latest, last));
    return load({ first: dayOf(end - length + 1), last: dayOf(end) });
  }

  const chosen = () => ({ since: settings.first, until: settings.last, category: settings.category });
  const save = (ending) => () => download(`report.${ending}?${query({ ...chosen(), language })}`, `report-${dayOf(first)}-${dayOf(last)}.${ending}`);

  function listCard(report, key, total, options) {
    const topics = report[key], list = h("ol");
    const draw = (most) => fill(list, topics.slice(0, most).map((topic) => topicRow(topic, report, { withCategory: !settings.category, ...options })));
    const more = button(t.more, () => draw(Infinity) && more.remove(), { kind: "quiet" });
    const most = options?.withPost ? SHOWN_WITH_POSTS : SHOWN;
    return h(`section.card.${key}`, null,
      h("header", null, h("h2", null, t.trends.lists[key]), h("small", null, t.names(number(total)))),
      topics.length ? draw(most) : h("p.muted", null, t.trends.none[key]),
      topics.length > most && more);
  }

  function categoryCard(report, { category: { key }, things, top, rising }) {
    const topics = [...top, ...rising.filter((topic) => !top.some(({ name }) => name === topic.name))];
    return h("section.card", null,
      h("header", null, h("h2", null, chip(key)), h("small", null, t.names(number(things)))),
      h("ol", null, topics.map((topic) => topicRow(topic, report))),
      things > topics.length && button(t.more, () => load({ category: key }), { kind: "quiet" }));
  }

  async function load(changes) {
    const request = ++requests, asked = { ...settings, ...changes };
    const report = await get("report", { since: asked.first, until: asked.last, category: asked.category, limit: FETCHED });
    if (request !== requests) return;
    remember("trends", Object.assign(settings, changes && { first: report.since, last: report.until }, changes));
    [first, last, latest] = [report.since, report.until, report.latest].map(dayNumber);
    for (const [input, day] of [[from, report.since], [to, report.until]]) if (input.value !== day) input.value = day;
    category.value = settings.category ?? "";
    for (const period of periods) period.ariaPressed = Number(period.dataset.days) === last - first + 1;
    const { totals } = report;
    fill(lead, `${t.posts(number(totals.posts))} · ${t.trends.before(number(totals.previous_posts))}`, totals.expired_posts > 0 && ` · ${t.trends.expired}`);
    fill(cards, !totals.things ? emptyState(t.trends.empty) : [
      report.watched.length > 0 && watchedCard(report),
      h("div.trend-cards.lists", null,
        listCard(report, "top", totals.things),
        listCard(report, "rising", totals.rising, { withPost: true }),
        listCard(report, "emerged", totals.emerged, { withPost: true })),
      !settings.category && h("div.trend-cards", null, report.categories.map((topics) => categoryCard(report, topics))),
    ]);
  }

  await load();
  const element = h("section.trends", null,
    h("header.intro", null, h("h1", null, t.nav.trends), lead),
    h("div.toolbar", null,
      h("div.segments", null, periods),
      h("div.period", null,
        button("‹", () => shift(-1), { "aria-label": t.trends.earlier, title: `${t.trends.earlier}  [` }), from, to,
        button("›", () => shift(1), { "aria-label": t.trends.later, title: `${t.trends.later}  ]` })),
      category,
      h("span.spacer"),
      button(t.trends.page, save("html"), { glyph: "export" }),
      button("Excel", save("xlsx"), { glyph: "export" })),
    cards);
  return { element, keys: { "[": () => shift(-1), "]": () => shift(1) } };
}
