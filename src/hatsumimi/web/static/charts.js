// Posts by day, as bars.

import { summary } from "./api.js";
import { hueOf, labelOf } from "./categories.js";
import { h, svg } from "./dom.js";
import { formatDay, number, percent, t } from "./strings.js";

const DAY_MS = 86_400_000;
const SHORTEST_DAYS = 14;
const SPARE_HUES = [60, 150, 345, 195, 300, 15, 115, 255];

export const dayNumber = (day) => Date.parse(day) / DAY_MS;
const japanDayNumber = (time) => Math.floor(dayNumber(time) + 9 / 24);
export const dayOf = (count) => new Date(count * DAY_MS).toISOString().slice(0, 10);

/** The most posts in any seven days. */
export function busiestWeek(days) {
  const counts = days.map(({ day, count }) => [dayNumber(day), count]);
  const weekFrom = ([first]) => counts.reduce((sum, [day, count]) => sum + (day >= first && day < first + 7 ? count : 0), 0);
  return Math.max(0, ...counts.map(weekFrom));
}

/** From a name's first post to the knowledge base's latest day. */
function lifetime(days) {
  const last = Math.max(dayNumber(summary.latest_day ?? days.at(-1).day), dayNumber(days.at(-1).day));
  return [Math.min(dayNumber(days[0].day), last - SHORTEST_DAYS + 1), last];
}

/** At most `most` bins of whole days, the last of which ends on `last`. */
function binned(days, [first, last], most) {
  const width = Math.ceil((last - first + 1) / most);
  const length = Math.ceil((last - first + 1) / width);
  const start = last - length * width + 1;
  const bins = Array.from({ length }, (_, at) => ({ first: start + at * width, total: 0, senses: new Map() }));
  for (const { day, category, count } of days) {
    const bin = bins[Math.floor((dayNumber(day) - start) / width)];
    bin.total += count;
    bin.senses.set(category, (bin.senses.get(category) ?? 0) + count);
  }
  return { bins, width, peak: Math.max(...bins.map((bin) => bin.total)) };
}

/** `bars` are `{total, isStrong}`. */
export function sparkBars(bars, hue) {
  const step = 96 / bars.length, peak = Math.max(3, ...bars.map((bar) => bar.total));
  const rect = ({ total, isStrong }, at) => {
    const height = total ? 3 + (21 * total) / peak : 1, width = Math.max(step - 1.4, step * 0.7);
    return svg("rect", { x: at * step, y: 24 - height, width, height, rx: 0.8, class: total && isStrong ? null : "pale" });
  };
  return svg("svg", { class: "sparkline", viewBox: "0 0 96 24", "--hue": hue, "aria-hidden": "true" }, bars.map(rect));
}

export function sparkline(entry, days) {
  const bins = days.length ? binned(days, lifetime(days), 20).bins : [];
  return sparkBars(bins.map(({ total }) => ({ total, isStrong: true })), hueOf(entry.category));
}

/** A report's curves, stacked. With `shareLabel`, each step shows shares in place of posts. */
export function stepChart(series, { steps, step_days, since, until }, shareLabel) {
  const totals = steps.map((_, at) => series.reduce((sum, { curve }) => sum + curve[at], 0));
  const peak = Math.max(...totals), top = Math.max(2, peak + (peak % 2));
  const column = (day, at) => {
    const parts = series.filter(({ curve }) => curve[at]);
    const title = [formatDay(day), ...parts.map(({ label, curve }) => `${label} ${number(curve[at])}`)].join("\n");
    return h(2 * at < steps.length ? "div.column.pale" : "div.column", { title },
      parts.map(({ hue, curve }) => h("i", { "--hue": hue, "--share": curve[at] / (shareLabel ? totals[at] : top) })));
  };
  return h("figure.chart", null,
    h("div.scale", null, [1, 0.5, 0].map((part) => h("span", null, shareLabel ? percent(part) : number(part * top)))),
    h("div.columns", { role: "img", "aria-label": shareLabel ?? t.overTime }, steps.map(column)),
    h("div.ticks", null, [steps[0], since, until].map((day) => h("span", null, formatDay(day)))),
    h("figcaption", null, h("span", null, shareLabel ?? t.per(step_days)), h("span.muted", null, t.trends.paler)));
}

/** Each sense with its posts, the commonest first. */
export function sensesOf(entry) {
  const totals = new Map();
  for (const { category, count } of entry.days) totals.set(category, (totals.get(category) ?? 0) + count);
  return [...totals].sort((a, b) => b[1] - a[1]);
}

export function senseChart(entry) {
  const { bins, width, peak } = binned(entry.days, lifetime(entry.days), innerWidth < 700 ? 36 : 72);
  const senses = sensesOf(entry);
  // Categories of one group share a colour elsewhere, but here they must be told apart.
  const hues = new Map();
  for (const [key] of senses) {
    hues.set(key, [hueOf(key), ...SPARE_HUES].find((hue) => ![...hues.values()].includes(hue)) ?? 90);
  }
  const top = Math.max(2, peak + (peak % 2));
  const reported = entry.detected_at && japanDayNumber(entry.detected_at);
  const column = (bin, at) => {
    const parts = senses.filter(([key]) => bin.senses.has(key)).map(([key]) => [key, bin.senses.get(key)]);
    const title = [formatDay(dayOf(bin.first)), ...parts.map(([key, count]) => `${labelOf(key)} ${number(count)}`)];
    const flag = reported >= bin.first && reported < bin.first + width;
    return h("div.column", { title: title.join("\n") },
      parts.map(([key, count]) => h("i", { "--hue": hues.get(key), "--share": count / top })),
      flag && h(at > bins.length / 2 ? "b.flag.leftward" : "b.flag", null, t.detected));
  };
  const ticks = [bins[0].first, (bins[0].first + bins.at(-1).first + width - 1) >> 1, bins.at(-1).first + width - 1];
  return h("figure.chart", null,
    h("div.scale", null, [top, top / 2, 0].map((value) => h("span", null, number(value)))),
    h("div.columns", { role: "img", "aria-label": t.overTime }, bins.map(column)),
    h("div.ticks", null, ticks.map((day) => h("span", null, formatDay(dayOf(day))))),
    h("figcaption", null,
      senses.map(([key, count]) => h("span.key", { "--hue": hues.get(key) }, `${labelOf(key)} ${number(count)}`)),
      h("span.muted", null, t.per(width))));
}
