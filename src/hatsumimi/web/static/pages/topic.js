// A name that is no entry: its posts in a period, and what stands with it.

import { addressOf } from "../address.js";
import { get, inTurn } from "../api.js";
import { chip, hueOf } from "../categories.js";
import { stepChart } from "../charts.js";
import { button, h } from "../dom.js";
import { formatDay, number, t } from "../strings.js";
import { profileParts } from "../topics.js";
import { startWatching, watchButton } from "../watch.js";

export async function topicPage({ settings }) {
  const report = await get("report/topic", settings);
  const { topic } = report.profile;
  // It has become an entry since the link was made.
  if (topic.entry) location.replace(`#/name/${topic.entry}`);
  document.title = `${topic.name} · hatsumimi`;
  const period = `${formatDay(report.since)} – ${formatDay(report.until)}`;
  const parts = profileParts(report.profile, report).filter(Boolean);
  async function watch() {
    const entry = await startWatching(topic);
    if (entry) location.replace(`#/name/${entry.id}`);
  }
  async function reject() {
    const [entry] = await inTurn("POST", "rejected", { names: [topic.name, ...topic.aliases] });
    location.replace(`#/name/${entry.id}`);
  }
  const element = h("article.name", null,
    h("a.back", { href: addressOf("trends") }, `← ${t.nav.trends}`),
    h("header", null,
      h("div.heading", null,
        h("h1", { lang: "ja" }, topic.name),
        h("p.chips", null, chip(topic.category), topic.aliases.map((name) => h("span.badge", { lang: "ja" }, name)))),
      h("div.actions", null, watchButton(watch), button(t.reject, reject, { key: "X", kind: "reject", glyph: "reject" }))),
    h("section.card.padded", null,
      h("h2", null, `${period}: ${t.posts(number(topic.count))} `, h("small", null, t.trends.before(number(topic.previous)))),
      stepChart([{ label: topic.name, curve: topic.curve, hue: hueOf(topic.category) }], report)),
    parts.length > 0 && h("section.card.padded.profile", null, parts));
  return { element, keys: { w: watch, x: reject, escape: () => (location.hash = addressOf("trends")) } };
}
