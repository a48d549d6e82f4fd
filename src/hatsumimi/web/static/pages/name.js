// One name: its history, its aliases, and why and when it was reported.

import { addressOf, origin } from "../address.js";
import { aliasRow } from "../aliases.js";
import { get } from "../api.js";
import { senseChart } from "../charts.js";
import { fill, h } from "../dom.js";
import { evidenceList, facts, heading, noveltyOf, reasonsOf } from "../entry.js";
import { reviewer } from "../review.js";
import { formatDay, formatTime, number, t } from "../strings.js";
import { startWatching, watchButton, watchCard } from "../watch.js";

const card = (title, ...content) => h("section.card.padded", null, h("h2", null, title), content);

function whyAndWhen(entry) {
  const reasons = reasonsOf(entry).map(([label, sentence]) => h("li", null, h("b", null, label), sentence));
  const ahead = entry.days_ahead > 0 ? ` (${t.daysAhead(entry.days_ahead)})` : "";
  return card(t.why,
    entry.evidence.length || reasons.length ? h("ul.reasons", null, reasons) : h("p.muted", null, t.addedByHand),
    facts([
      [t.firstSeen, entry.first_seen && formatTime(entry.first_seen)],
      [t.detected, entry.detected_at && formatTime(entry.detected_at)],
      [t.listed, entry.listed_on && formatDay(entry.listed_on) + ahead],
    ]));
}

function about(entry) {
  return card(t.about, facts([
    [t.score, entry.score.toFixed(2)],
    [t.novelty, noveltyOf(entry)],
    [t.postCount, number(entry.count)],
    [t.ordinary, entry.ordinary_count && t.posts(number(entry.ordinary_count))],
    [t.hypernym, entry.hypernym],
    [t.fullForm, entry.full_form],
    [t.variants, entry.variants.length ? entry.variants.map((name) => h("span.variant", { lang: "ja" }, name)) : "–"],
  ]));
}

export async function namePage({ id }) {
  const element = h("article.name");
  const fetchEntry = () => get(`entries/${Number(id)}`);
  const goTo = (other) => (location.hash = `#/name/${other.id}`);
  const goBack = () => (location.hash = addressOf(origin));
  let entry, watching;

  async function watch() {
    const watched = await startWatching(entry);
    if (watched) draw(watched);
  }

  const aliases = ({ aliases }) => aliases.length > 0 && card(t.nav.aliases, h("ol.aliases", null, aliases.map((alias) =>
    aliasRow(alias, alias.name, (status) => review.alias(alias, status)))));

  function draw(latest) {
    entry = latest;
    document.title = `${entry.name} · hatsumimi`;
    const isWatched = entry.about !== null && entry.status !== "rejected";
    watching = isWatched ? watchCard(entry, { describe: watch, changed: draw, undo: review.keys.u }) : null;
    fill(element,
      h("a.back", { href: addressOf(origin) }, `← ${t.nav[origin]}`),
      h("header", null, heading(entry, "h1"), review.buttons(!isWatched && watchButton(watch))),
      entry.days.length > 0 && card(t.overTime, senseChart(entry)),
      watching?.element,
      h("div.name-columns", null,
        h("div.stack", null, whyAndWhen(entry), about(entry)),
        h("div.stack", null, aliases(entry), card(t.evidence, evidenceList(entry)))));
  }

  const review = reviewer({
    current: () => entry,
    changed: draw,
    decided: draw,
    merged: (_, into) => draw(into),
    added: goTo,
    undone: () => fetchEntry().then(draw, goBack),
  });
  draw(await fetchEntry());
  const tick = (key) => () => watching?.keys[key]();
  return { element, keys: { ...review.keys, w: watch, y: tick("y"), o: tick("o"), escape: goBack } };
}
