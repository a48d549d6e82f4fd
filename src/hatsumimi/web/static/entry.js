// The parts in which an entry is shown, in the inbox and on its own page.

import { chip } from "./categories.js";
import { busiestWeek } from "./charts.js";
import { h } from "./dom.js";
import { formatTime, t } from "./strings.js";

const LEAST_BURST = 3;

/** The [start, end] of each use of the entry's spellings, in UTF-16 units. */
export function usesIn(text, entry) {
  const spellings = [entry.name, ...entry.variants].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(spellings.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|"), "gi");
  const uses = [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
  const cutsWord = (at) => at > 0 && /^[a-z]{2}$/i.test(text.slice(at - 1, at + 1));
  const whole = uses.filter((use) => !use.some(cutsWord));
  return whole.length ? whole : uses;
}

/** The text with the name marked, from `before` characters ahead of its first use to `after` past it. */
export function highlighted(text, entry, before = Infinity, after = Infinity) {
  const uses = usesIn(text, entry);
  const [start, end] = uses[0] ?? [0, 0];
  const from = start - [...text.slice(0, start)].slice(-before).join("").length;
  const to = end + [...text.slice(end)].slice(0, after).join("").length;
  const parts = [from > 0 && "…"];
  let done = from;
  for (const [left, right] of uses.filter(([, right]) => right <= to)) {
    parts.push(text.slice(done, left), h("mark", null, text.slice(left, right)));
    done = right;
  }
  return [...parts, text.slice(done, to), to < text.length && "…"];
}

function sourceLink(address) {
  const url = address && URL.parse(address);
  if (!url || !["http:", "https:"].includes(url.protocol)) return null;
  return h("a", { href: url.href, target: "_blank", rel: "noopener noreferrer", title: t.source }, `${url.host} ↗`);
}

export function evidenceList(entry, before, after) {
  if (!entry.evidence.length) return h("p.muted", null, t.noEvidence);
  return h("ol.evidence", null, entry.evidence.map((post) =>
    h("li", null,
      h("p", { lang: "ja" }, highlighted(post.text, entry, before, after)),
      h("footer", null,
        post.time ? h("time", { datetime: post.time }, formatTime(post.time)) : h("span", null, `#${post.id}`),
        post.author && h("bdi", null, post.author),
        sourceLink(post.url)))));
}

export function badges(entry) {
  return [
    entry.novelty === "emerging" && h("span.badge.emerging", { title: noveltyOf(entry) }, t.novelties.emerging),
    entry.is_term && h("span.badge", null, t.term),
    entry.new_sense && h("span.badge", null, t.newSense),
    entry.about !== null && h("span.badge", { title: entry.about }, t.watch.on),
  ];
}

/** For an entry or alias with an edit that is on its way, or was lost. */
export const savingBadge = ({ saving, hasFailed }) =>
  (saving ? h("span.badge.unsaved", null, t.saving) : hasFailed && h("span.badge.unsaved.rejected", null, t.failed));

export const noveltyOf = ({ novelty, novelty_score }) =>
  novelty && `${t.novelties[novelty]} (${t.chanceOfNew(Math.round(100 * novelty_score))})`;

export function heading(entry, tag) {
  const reading = entry.reading && h("p.reading", null,
    h("span", { lang: "ja" }, entry.reading), h("small", null, t.readingSources[entry.reading_source]));
  return h("div.heading", null,
    h(tag, { lang: "ja" }, entry.name),
    reading,
    h("p.chips", null,
      entry.categories.map(chip),
      badges(entry),
      h(`span.badge.${entry.status}`, null, t.status[entry.status]),
      savingBadge(entry)));
}

/** Each reason as a label and a sentence. Discovery measures a burst in posts of the stream, which in a thin one is no time. */
export function reasonsOf(entry) {
  const borneOut = entry.reasons.filter((key) => key !== "burst" || busiestWeek(entry.days) >= LEAST_BURST);
  return [...borneOut, ...(entry.new_sense ? ["newSense"] : [])].map((key) => t.reasons[key] ?? [key, ""]);
}

/** `rows` are [label, value]; those without a value are left out. */
export function facts(rows) {
  const given = rows.filter(([, value]) => value);
  return h("dl.facts", null, given.map(([label, value]) => h("div", null, h("dt", null, label), h("dd", null, value))));
}

export function emptyState([title, hint], ...more) {
  return h("div.empty", null, h("h2", null, title), h("p", null, hint), more);
}
