// Text in, typed names out, with the senses that lost.

import { post } from "../api.js";
import { chip, hueOf, labelOf } from "../categories.js";
import { debounced, fill, h } from "../dom.js";
import { t } from "../strings.js";

const MOST_CHARS = 20_000, MOST_EXPLAINED = 30, MOST_SENSES = 4, MOST_CLUES = 4;

let text = "ライオンが今期の決算を発表し、株価が上がった。\n家計簿アプリ「ゼニログ」を作った霧ヶ瀬透真さんは、週末に京都の星見浜ドリームパークを訪れた。";

function marked({ text, mentions }, onpick) {
  // Offsets count code points, and JavaScript's strings do not.
  const chars = [...text], parts = [];
  let done = 0;
  mentions.forEach(({ start, end, name, category, score }, at) => {
    const attributes = { "--hue": hueOf(category), title: `${category} ${score.toFixed(2)}`, onclick: () => onpick(at) };
    parts.push(chars.slice(done, start).join(""), h("mark.typed", attributes, name, h("small", null, labelOf(category))));
    done = end;
  });
  return [parts, chars.slice(done).join("")];
}

function senseCard(mention, { senses, clues }) {
  const sources = (sense) => sense.sources.map((source) => t.try.sources[source] ?? source).join(", ") || t.try.context;
  return h("section.card.padded", { tabindex: -1 },
    h("header", null, h("h3", { lang: "ja" }, mention.name), chip(mention.category)),
    h("ol.senses", { "aria-label": t.try.senses }, senses.slice(0, MOST_SENSES).map((sense) =>
      h("li", { "--hue": hueOf(sense.category), "--share": sense.score, title: sources(sense) },
        h("span", null, labelOf(sense.category)), h("i"), h("small", null, sense.score.toFixed(2))))),
    senses[0].category !== mention.category && h("p.clues", null, h("small", null, t.try.differs)),
    clues.length > 0 && h("p.clues", null,
      h("small", null, t.try.clues), clues.slice(0, MOST_CLUES).map(([word]) => h("span.variant", { lang: "ja" }, word))));
}

export function tryPage() {
  const result = h("p.card.padded.tagged", { lang: "ja", "aria-live": "polite" });
  const cards = h("div.sense-cards");
  const note = h("p.muted");

  const analyse = debounced(async (isLatest) => {
    const tagged = await post("tag", { text });
    if (!isLatest()) return;
    fill(result, marked(tagged, (at) => cards.children[at]?.focus()));
    const shown = tagged.mentions.slice(0, MOST_EXPLAINED);
    const spans = shown.map(({ start, end }) => ({ text: tagged.text, start, end }));
    const explained = await post("classify/batch", { spans, explain: true });
    if (!isLatest()) return;
    fill(cards, shown.map((mention, at) => senseCard(mention, explained[at])));
    fill(note,
      tagged.text.trim() && !shown.length && t.try.none,
      tagged.mentions.length > shown.length && t.try.firstOnly(shown.length));
  }, 150);

  const oninput = () => {
    text = input.value;
    analyse();
  };
  const input = h("textarea", { lang: "ja", rows: 4, maxlength: MOST_CHARS, "aria-label": t.try.label, oninput }, text);
  analyse();
  const element = h("section.try", null,
    h("header.intro", null, h("h1", null, t.nav.try), h("p", null, t.try.lead)),
    h("div.pair", null, input, result), cards, note);
  return { element, keys: { "/": () => (input.focus(), input.select()) } };
}
