// What is bursting in a period, by category.

import { remember } from "../address.js";
import { get, summary } from "../api.js";
import { categorySelect, chip } from "../categories.js";
import { dayNumber, dayOf, japanDayNumber, sparkline } from "../charts.js";
import { button, fill, h } from "../dom.js";
import { emptyState } from "../entry.js";
import { number, t } from "../strings.js";

const FETCHED = 1000, SHOWN_IN_A_CARD = 8, SHOWN_ALONE = 100;

export async function trendsPage({ settings }) {
  const cards = h("div.trend-cards");
  let first, last, requests = 0;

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
    const end = Math.min(last + direction * length, summary.latest_day ? dayNumber(summary.latest_day) : last);
    return load({ first: dayOf(end - length + 1), last: dayOf(end) });
  }

  function row({ entry, count, before }, days) {
    const isNew = entry.first_seen && japanDayNumber(entry.first_seen) >= first;
    return h("li", null, h("a", { href: `#/name/${entry.id}` },
      h("b", { lang: "ja" }, entry.name),
      sparkline(entry, days, { range: [2 * first - last - 1, last], strongFrom: first }),
      h("span.total", null, number(count)),
      h("small.rise", null, isNew ? t.trends.isNew : `+${number(count - before)}`)));
  }

  async function load(changes) {
    const request = ++requests;
    const result = await get("trends", { ...settings, ...changes, limit: FETCHED });
    if (request !== requests) return;
    remember("trends", Object.assign(settings, changes && { first: result.first, last: result.last }, changes));
    [first, last] = [result.first, result.last].map(dayNumber);
    for (const [input, day] of [[from, result.first], [to, result.last]]) if (input.value !== day) input.value = day;
    category.value = settings.category ?? "";
    for (const period of periods) period.ariaPressed = Number(period.dataset.days) === last - first + 1;
    const most = settings.category ? SHOWN_ALONE : SHOWN_IN_A_CARD;
    const groups = [...Map.groupBy(result.trends, (trend) => settings.category || trend.entry.category)];
    const rise = ([, trends]) => trends.reduce((sum, { count, before }) => sum + count - before, 0);
    groups.sort((a, b) => rise(b) - rise(a));
    const isWhole = result.trends.length < FETCHED;
    fill(cards, !groups.length ? emptyState(t.trends.empty) : groups.map(([key, trends]) =>
      h("section.card", null,
        h("header", null, h("h2", null, chip(key)), isWhole && h("small", null, t.names(number(trends.length)))),
        h("ol", null, trends.slice(0, most).map((trend) => row(trend, result.days[trend.entry.id]))),
        trends.length > most && !settings.category && button(t.more, () => load({ category: key }), { kind: "quiet" }))));
  }

  await load();
  const element = h("section.trends", null,
    h("header.intro", null, h("h1", null, t.nav.trends), h("p", null, t.trends.lead)),
    h("div.toolbar", null,
      h("div.segments", null, periods),
      h("div.period", null,
        button("‹", () => shift(-1), { "aria-label": t.trends.earlier, title: `${t.trends.earlier}  [` }), from, to,
        button("›", () => shift(1), { "aria-label": t.trends.later, title: `${t.trends.later}  ]` })),
      category),
    cards);
  return { element, keys: { "[": () => shift(-1), "]": () => shift(1) } };
}
