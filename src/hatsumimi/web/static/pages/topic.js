// A name that is no entry: its posts in a period, and what stands with it.

import { addressOf } from "../address.js";
import { get } from "../api.js";
import { chip, hueOf } from "../categories.js";
import { stepChart } from "../charts.js";
import { h } from "../dom.js";
import { formatDay, number, t } from "../strings.js";
import { profileParts } from "../topics.js";

export async function topicPage({ settings }) {
  const report = await get("report/topic", settings);
  const { topic } = report.profile;
  // It has become an entry since the link was made.
  if (topic.entry) location.replace(`#/name/${topic.entry}`);
  document.title = `${topic.name} · hatsumimi`;
  const period = `${formatDay(report.since)} – ${formatDay(report.until)}`;
  const parts = profileParts(report.profile, report).filter(Boolean);
  const element = h("article.name", null,
    h("a.back", { href: addressOf("trends") }, `← ${t.nav.trends}`),
    h("header", null,
      h("div.heading", null,
        h("h1", { lang: "ja" }, topic.name),
        h("p.chips", null, chip(topic.category), topic.aliases.map((name) => h("span.badge", { lang: "ja" }, name))))),
    h("section.card.padded", null,
      h("h2", null, `${period}: ${t.posts(number(topic.count))} `, h("small", null, t.trends.before(number(topic.previous)))),
      stepChart([{ label: topic.name, curve: topic.curve, hue: hueOf(topic.category) }], report)),
    parts.length > 0 && h("section.card.padded.profile", null, parts));
  return { element, keys: { escape: () => (location.hash = addressOf("trends")) } };
}
