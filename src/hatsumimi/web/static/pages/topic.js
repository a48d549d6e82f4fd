// A name that is no entry: its posts in a period, and what stands with it.

import { addressOf, go } from "../address.js";
import { get } from "../api.js";
import { chip, hueOf } from "../categories.js";
import { stepChart } from "../charts.js";
import { button, fill, h } from "../dom.js";
import { save } from "../edits.js";
import { isCategory, isDay } from "../filters.js";
import { formatDay, number, t } from "../strings.js";
import { profileParts } from "../topics.js";
import { startWatching, watchButton } from "../watch.js";

export function topicPage(view) {
  const settings = view.accept({ name: Boolean, category: isCategory, since: isDay, until: isDay });
  const content = h("div.name.loaded");
  let topic;

  /** Either edit makes an entry, to which the next load leads. */
  const act = (edit) => () => !view.isBehind && edit().finally(() => view.load());
  const watch = act(() => startWatching(topic));
  const reject = act(() =>
    save("POST", "rejected", { names: [topic.name, ...topic.aliases], only_new: true }, () => t.did.rejected(topic.name)));

  async function fetch() {
    if (!settings.name) throw Object.assign(new Error(t.notFound), { status: 404 });
    const [entry] = await get("named", { name: settings.name });
    return entry ? { entry } : { report: await get("report/topic", settings) };
  }

  function draw({ entry, report }) {
    topic = report?.profile.topic;
    if (entry || topic.entry) return location.replace(`#/name/${entry?.id ?? topic.entry}`);
    document.title = `${topic.name} · hatsumimi`;
    const period = `${formatDay(report.since)} – ${formatDay(report.until)}`;
    const parts = profileParts(report.profile, report).filter(Boolean);
    fill(content,
      h("header", null,
        h("div.heading", null,
          h("h1", { lang: "ja" }, topic.name),
          h("p.chips", null, chip(topic.category), topic.aliases.map((name) => h("span.badge", { lang: "ja" }, name)))),
        h("div.actions", null, watchButton(watch), button(t.reject, reject, { key: "X", kind: "reject", glyph: "reject" }))),
      h("section.card.padded", null,
        h("h2", null, period),
        h("p.muted", null, `${t.posts(number(topic.count))} · ${t.trends.before(number(topic.previous))}`),
        stepChart([{ label: topic.name, curve: topic.curve, hue: hueOf(topic.category) }], report)),
      parts.length > 0 && h("section.card.padded.profile", null, parts));
  }

  const element = h("article.name", null, h("a.back", { href: addressOf("trends") }, `← ${t.nav.trends}`), content);
  return { element, fetch, draw, keys: { w: watch, x: reject, escape: () => go(addressOf("trends")) } };
}
