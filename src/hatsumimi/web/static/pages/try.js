// Text in, typed names out, with the senses that lost.

import { post } from "../api.js";
import { chip, hueOf, labelOf } from "../categories.js";
import { fill, h, onTyped } from "../dom.js";
import { number, percent, t } from "../strings.js";

const MOST_CHARS = 20_000, MOST_EXPLAINED = 30, LEAST_SENSE = 0.005;
const SAMPLE = "ライオンが今期の決算を発表し、株価が上がった。\n家計簿アプリ「ゼニログ」を作った霧ヶ瀬透真さんは、週末に京都の星見浜ドリームパークを訪れた。";

function marked(text, mentions, rejected, onpick) {
  const typed = mentions.map(({ start, end, name, category, score }, at) => {
    const attributes = { "--hue": hueOf(category), title: `${category} ${score.toFixed(2)}`, onclick: () => onpick(at) };
    return { start, end, element: h("mark.typed", attributes, name, h("small", null, labelOf(category))) };
  });
  const struck = rejected
    .filter((use) => !mentions.some(({ start, end }) => start < use.end && use.start < end))
    .map(({ start, end, name, entry }) =>
      ({ start, end, element: h("a.struck", { href: `#/name/${entry}` }, h("s", null, name), h("small", null, t.status.rejected)) }));
  // Offsets count code points, and JavaScript's strings do not.
  const chars = [...text], parts = [];
  let done = 0;
  for (const { start, end, element } of [...typed, ...struck].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < done) continue;
    parts.push(chars.slice(done, start).join(""), element);
    done = end;
  }
  return [parts, chars.slice(done).join("")];
}

/** The head is `tag`'s answer. The senses are `classify`'s, whose deciding words are for the sense that it chose. */
function senseCard(mention, { senses, clues }) {
  const sources = (sense) => sense.sources.map((source) => t.try.sources[source] ?? source).join(", ") || t.try.context;
  const agrees = senses[0].category === mention.category;
  return h("section.card.padded", { tabindex: -1 },
    h("header", null,
      h("h3", { lang: "ja" }, mention.name), chip(mention.category), h("b.score", { title: t.score }, mention.score.toFixed(2))),
    mention.entity && mention.entity !== mention.name && h("p.muted", { lang: "ja" }, `= ${mention.entity}`),
    h("small", null, t.try.senses),
    h("ol.senses", null, senses.filter(({ score }) => score >= LEAST_SENSE).map((sense) =>
      h("li", { "--hue": hueOf(sense.category), "--share": sense.score, title: sources(sense) },
        h("span", null, labelOf(sense.category)), h("i"), h("small", null, percent(sense.score))))),
    !agrees && h("p.clues", null, h("small", null, t.try.differs)),
    agrees && clues.length > 0 && h("p.clues", null,
      h("small", null, t.try.clues), clues.map(([word]) => h("span.variant", { lang: "ja" }, word))));
}

export function tryPage(view) {
  const input = h("textarea", { lang: "ja", rows: 4, "aria-label": t.try.label });
  const result = h("p.card.padded.tagged.loaded", { lang: "ja", "aria-live": "polite" });
  const cards = h("div.sense-cards.loaded");
  const notes = h("p.notes.loaded");
  input.value = sessionStorage.getItem("text") ?? SAMPLE;

  async function fetch() {
    const chars = [...input.value], text = chars.slice(0, MOST_CHARS).join("");
    const [{ mentions }, rejected] = await Promise.all([post("tag", { text }), post("tag/rejected", { text })]);
    const spans = mentions.slice(0, MOST_EXPLAINED).map(({ start, end }) => ({ text, start, end }));
    return { text, length: chars.length, mentions, rejected, explained: await post("classify/batch", { spans, explain: true }) };
  }

  function draw({ text, length, mentions, rejected, explained }) {
    fill(result, marked(text, mentions, rejected, (at) => cards.children[at]?.focus()));
    fill(cards, explained.map((senses, at) => senseCard(mentions[at], senses)));
    fill(notes, [
      length > MOST_CHARS && t.try.cut(number(MOST_CHARS), number(length)),
      text.trim() && !mentions.length && t.try.none,
      mentions.length > explained.length && t.try.firstOnly(explained.length),
    ].filter(Boolean).join(" "));
  }

  onTyped(input, (text) => {
    view.load();
    sessionStorage.setItem("text", text);
  });
  const element = h("section.try", null,
    h("header.intro", null, h("h1", null, t.nav.try), h("p", null, t.try.lead)),
    notes, h("div.pair", null, input, result), cards);
  return { element, fetch, draw, keys: { "/": () => (input.focus(), input.select()) } };
}
