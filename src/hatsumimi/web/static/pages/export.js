// Downloading a dictionary, with the lines that install it.

import { remember } from "../address.js";
import { download, get, query } from "../api.js";
import { categorySelect } from "../categories.js";
import { button, debounced, field, fill, h, select, toast } from "../dom.js";
import { noveltySelect, termsSelect } from "../entry.js";
import { number, t } from "../strings.js";

const SPLIT_INTO_PARTS = ["kuromoji", "sudachi"];

function leftOutList({ left_out, left_out_count }) {
  return left_out_count > 0 && h("details", null,
    h("summary", null, t.export.leftOut(number(left_out_count))),
    h("ul", null, left_out.map(({ name, reason, kind, example }) =>
      h("li", null, h("b", { lang: "ja" }, name), t.export.reasons[kind]?.concat(example ? `（${example}）` : "") ?? reason))),
    left_out.length < left_out_count && h("p.muted", null, t.export.andMore(number(left_out_count - left_out.length))));
}

export async function exportPage({ settings }) {
  const offers = await get("export");
  const sheet = h("div.card.padded.sheet");
  const preview = h("div.preview");
  const size = h("span.muted");
  const chosen = () => offers.find((offer) => offer.target === settings.target) ?? offers[0];
  const filters = () => ({ ...settings, target: "" });

  async function save() {
    const { target, file_name } = chosen();
    await download(`export/${target}?${query(filters())}`, file_name);
  }
  const downloadButton = button(t.export.download, save, { kind: "primary", glyph: "export" });

  const drawPreview = debounced(async (isLatest) => {
    const result = await get(`export/${chosen().target}/preview`, filters());
    if (!isLatest()) return;
    preview.ariaBusy = null;
    downloadButton.disabled = !result.lines;
    fill(size, t.export.size(number(result.lines)));
    const head = result.lines ? h("pre", { lang: "ja" }, result.head.join("\n")) : h("p.muted", null, t.export.nothing);
    fill(preview, head, leftOutList(result));
  }, 50);

  const set = (key) => (value) => {
    remember("export", Object.assign(settings, { [key]: value }));
    preview.ariaBusy = true;
    drawPreview();
  };
  const checkbox = (key, label) => h("label.check", null,
    h("input", { type: "checkbox", checked: settings[key], onchange: (event) => set(key)(event.target.checked) }), label);

  function draw(offer) {
    set("target")(offer.target);
    offers.forEach((other, at) => (choices[at].ariaPressed = other === offer));
    const install = h("pre", null, offer.install);
    // Browsers offer the clipboard only on loopback and over HTTPS.
    const copy = navigator.clipboard && button(t.export.copy, async () => {
      await navigator.clipboard.writeText(offer.install);
      toast(t.export.copied);
    }, { kind: "quiet" });
    const statuses = [["", t.export.notRejected], ["accepted", t.export.acceptedOnly]];
    const scores = [["", t.anyScore], ...["0.7", "0.8", "0.9"].map((least) => [least, `≥ ${least}`])];
    const onchange = ({ target }) => set("since")(target.value);
    fill(sheet,
      h("header", null, h("h2", null, offer.file_name), size, h("span.spacer"), downloadButton),
      h("div.fields", null,
        field(t.export.which, select(t.export.which, statuses, settings.status, set("status"))),
        field(t.category, categorySelect(settings.category, set("category"))),
        field(t.novelty, noveltySelect(settings.novelty, set("novelty"))),
        field(t.namesAndTerms, termsSelect(settings.names_only, set("names_only"))),
        field(t.score, select(t.score, scores, settings.min_score, set("min_score"))),
        field(t.export.since, h("input", { type: "date", max: "2999-12-31", value: settings.since, onchange }))),
      checkbox("keep_ordinary", t.export.keepOrdinary),
      SPLIT_INTO_PARTS.includes(offer.target) && checkbox("whole", t.export.whole),
      h("h3", null, t.export.install, copy), install,
      h("h3", null, t.export.preview), preview);
  }

  const choices = offers.map((offer) => button(
    [h("b", null, offer.target), h("small", null, t.export.consumers[offer.target] ?? offer.consumer)],
    () => draw(offer)));
  draw(chosen());
  const element = h("section.export", null,
    h("header.intro", null, h("h1", null, t.nav.export), h("p", null, t.export.lead)),
    h("div.export-columns", null, h("div.targets", null, choices), sheet));
  return { element };
}
