// One name: its history, its aliases, and why and when it was reported.

import { addressOf, go, origin } from "../address.js";
import { aliasRow, decideAlias } from "../aliases.js";
import { get } from "../api.js";
import { senseChart } from "../charts.js";
import { fill, h, toast } from "../dom.js";
import { evidenceList, facts, heading, noveltyOf, reasonsOf } from "../entry.js";
import { isCount } from "../filters.js";
import { reviewer } from "../review.js";
import { formatDay, formatTime, number, t } from "../strings.js";
import { startWatching, watchButton, watchCard } from "../watch.js";

const QUESTIONS = 5;

const card = (title, ...content) => h("section.card.padded", null, h("h2", null, title), content);
const isWatched = (entry) => entry.about !== null && entry.status !== "rejected";

function whyAndWhen(entry) {
  const reasons = reasonsOf(entry).map(([label, sentence]) => h("li", null, h("b", null, label), sentence));
  const ahead = entry.days_ahead > 0 ? ` (${t.daysAhead(entry.days_ahead)})` : "";
  return card(t.why,
    reasons.length ? h("ul.reasons", null, reasons) : h("p.muted.lead", null, entry.novelty || entry.detected_at ? t.byScore : t.addedByHand),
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

export function namePage(view) {
  const content = h("div.name.loaded");
  const goBack = () => go(addressOf(origin()));
  let entry, questions = [], watching;

  async function fetch(isRefresh) {
    if (!isCount(view.id)) throw Object.assign(new Error(t.notFound), { status: 404 });
    const latest = await get(`entries/${view.id}`);
    // A question stays until it is answered, so that the answer lands on the post that was read.
    const asksAgain = isWatched(latest) && !(isRefresh && questions.length);
    return [latest, asksAgain ? await get(`entries/${latest.id}/questions`, { limit: QUESTIONS }) : questions];
  }

  function draw([latest, asked]) {
    if (latest.id !== Number(view.id)) {
      if (entry) toast(t.did.merged(entry.name, latest.name));
      return location.replace(`#/name/${latest.id}`);
    }
    [entry, questions] = [latest, asked];
    document.title = `${entry.name} · hatsumimi`;
    watching = isWatched(entry) ? watchCard(entry, questions, { describe: watch, edit }) : null;
    const aliases = entry.aliases.map((alias) => aliasRow(alias, alias.name, (status) => decideAlias(alias, status).finally(reload)));
    fill(content,
      h("header", null, heading(entry, "h1"), review.buttons(entry, !watching && watchButton(watch))),
      entry.days.length > 0 && card(t.overTime, senseChart(entry)),
      watching?.element,
      h("div.name-columns", null,
        h("div.stack", null, whyAndWhen(entry), about(entry)),
        h("div.stack", null,
          aliases.length > 0 && card(t.nav.aliases, h("ol.aliases", null, aliases)),
          card(entry.count > entry.evidence.length && entry.evidence.length ? t.someEvidence(number(entry.count)) : t.evidence,
            evidenceList(entry)))));
  }

  const current = () => (view.isBehind ? null : entry);
  const reload = () => view.load();
  const review = reviewer({
    current,
    changed: (latest) => view.isOpen && latest.id === entry?.id && draw([{ ...entry, ...latest }, questions]),
    merged: (_, into) => view.isOpen && location.replace(`#/name/${into.id}`),
  });
  /** Once, however fast the keys come: the next question is not yet on show. */
  const edit = (...request) => current() && !entry.saving && review.edit(entry, ...request).then(reload);
  const watch = async () => current() && await startWatching(entry).finally(reload);

  async function undone() {
    await reload();
    if (view.error?.status === 404) goBack();
  }

  const tick = (key) => () => watching?.keys[key]();
  const element = h("article.name", null, h("a.back", { href: addressOf(origin()) }, `← ${t.nav[origin()]}`), content);
  return { element, fetch, draw, undone, keys: { ...review.keys, w: watch, y: tick("y"), o: tick("o"), escape: goBack } };
}
