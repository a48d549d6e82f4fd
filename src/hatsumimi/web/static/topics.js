// The parts in which a report's topics are shown, in Trends and on a topic's own page.

import { query } from "./api.js";
import { chip, hueOf } from "./categories.js";
import { sparkBars, stepChart } from "./charts.js";
import { h } from "./dom.js";
import { evidenceList, highlighted } from "./entry.js";
import { number, percent, t } from "./strings.js";

const SHARE_HUES = [255, 60, 165, 345, 215, 300, 115, 15];

/** The watched things whose profiles are open, which a redrawing must not close. */
const opened = new Set();

/** An entry has its page; any other name has one for the period. */
export const addressOfTopic = ({ entry, name, category }, { since, until }) =>
  entry ? `#/name/${entry}` : `#/topic?${query({ name, category, since, until })}`;

const asEntry = (topic, evidence) => ({ name: topic.name, variants: topic.aliases, evidence });

function change({ count, previous, rising, emerged }) {
  const difference = count === previous ? "±0" : `${count > previous ? "+" : "−"}${number(Math.abs(count - previous))}`;
  const text = emerged && !previous ? t.trends.isNew : `${rising ? "▲" : ""}${difference}`;
  return h((rising || emerged) && count > previous ? "small.rise.up" : "small.rise", { title: t.trends.before(number(previous)) }, text);
}

/** Each period's steps, joined from its end until they fit a sparkline. */
function barsOf(curve) {
  const half = curve.length / 2, width = Math.ceil(half / 10), length = Math.ceil(half / width);
  return [curve.slice(0, half), curve.slice(half)].flatMap((steps, period) => Array.from({ length }, (_, at) => {
    const stop = half - (length - 1 - at) * width;
    return { total: steps.slice(Math.max(stop - width, 0), stop).reduce((a, b) => a + b), isStrong: period > 0 };
  }));
}

export function topicRow(topic, report, { withPost, withCategory } = {}) {
  return h("li", null, h("a", { href: addressOfTopic(topic, report) },
    h("b", { lang: "ja", title: [topic.name, ...topic.aliases].join(" / ") }, topic.name),
    withCategory && chip(topic.category),
    topic.curve?.length > 0 && sparkBars(barsOf(topic.curve), hueOf(topic.category)),
    h("span.total", null, number(topic.count)),
    change(topic),
    withPost && topic.post && h("span.snippet", { lang: "ja" }, highlighted(topic.post.text, asEntry(topic), 16, 80))));
}

/** What stands with a topic, and its typical posts. */
export function profileParts({ topic, things, words, posts }, report) {
  const tag = (other) => h(other.category ? "a.variant" : "span.variant",
    { lang: "ja", href: other.category && addressOfTopic(other, report) }, other.name, " ", h("small", null, number(other.count)));
  const tags = (title, others) => others.length > 0 && h("div", null, h("h3", null, title), others.map(tag));
  return [
    tags(t.trends.withThings, things),
    tags(t.trends.withWords, words),
    posts.length > 0 && h("div", null, h("h3", null, t.trends.typical), evidenceList(asEntry(topic, posts))),
  ];
}

export function watchedCard(report) {
  const series = report.watched.map(({ topic }, at) => ({ label: topic.name, curve: topic.curve, hue: SHARE_HUES[at % SHARE_HUES.length] }));
  const isShared = series.length > 1;
  const toggled = (name) => ({ target }) => (target.open ? opened.add(name) : opened.delete(name));
  const row = (profile, at) => h("details", { open: !isShared || opened.has(profile.topic.name), ontoggle: toggled(profile.topic.name) },
    h("summary", null,
      h("a.key", { href: addressOfTopic(profile.topic, report), lang: "ja", "--hue": series[at].hue }, profile.topic.name),
      h("span.spacer"),
      isShared && profile.share !== null && h("span.share", null, percent(profile.share)),
      h("span.total", null, number(profile.topic.count)),
      change(profile.topic)),
    h("div.profile", null, profileParts(profile, report)));
  return h("section.card.padded.watched", null,
    h("h2", null, t.trends.watched),
    h("div.pair", null,
      h("div", null, report.watched.map(row)),
      stepChart(series, report, isShared ? t.trends.share : null)));
}
