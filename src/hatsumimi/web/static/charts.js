// Posts by day, as bars.

import { summary } from "./api.js";
import { hueOf, labelOf } from "./categories.js";
import { h, svg } from "./dom.js";
import { formatDay, number, t } from "./strings.js";

const DAY_MS = 86_400_000;
const SHORTEST_DAYS = 14;
const SPARE_HUES = [60, 150, 345, 195, 300, 15, 115, 255];

export const dayNumber = (day) => Date.parse(day) / DAY_MS;
export const japanDayNumber = (time) => Math.floor(dayNumber(time) + 9 / 24);
export const dayOf = (count) => new Date(count * DAY_MS).toISOString().slice(0, 10);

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

/** Bars before `strongFrom` are paler. */
export function sparkline(entry, days, { range, strongFrom = -Infinity } = {}) {
  const attributes = { class: "sparkline", viewBox: "0 0 96 24", "--hue": hueOf(entry.category), "aria-hidden": "true" };
  if (!days.length) return svg("svg", attributes);
  const { bins, width, peak } = binned(days, range ?? lifetime(days), 20);
  const step = 96 / bins.length;
  const bars = bins.map(({ first, total }, at) => {
    const height = total ? 3 + (21 * total) / Math.max(peak, 3) : 1;
    const shade = total && first + width > strongFrom ? null : "pale";
    return svg("rect", { x: at * step, y: 24 - height, width: step - 1.4, height, rx: 0.8, class: shade });
  });
  return svg("svg", attributes, bars);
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
